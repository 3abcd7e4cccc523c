// Package daemon keeps a session's browser running between the calls of the CLI.
package daemon

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/pagelens/pagelens"
)

// files are those of one session, in a folder that only its user can enter. Its daemon holds the lock.
type files struct{ socket, lock, pid, record, log string }

const longestSocketPath = 103

// folders returns the usual one, and the one for when its path is too long for a socket.
func folders() []string {
	name := fmt.Sprint("pagelens-", os.Getuid())
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), os.TempDir()), name)
	return []string{usual, filepath.Join("/tmp", name+"-"+digest(usual))}
}

func digest(text string) string {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return strconv.FormatUint(sum.Sum64(), 36)
}

func filesOf(session string) (files, error) {
	both := folders()
	var base string
	for _, base = range []string{filepath.Join(both[0], session), filepath.Join(both[0], digest(session)), filepath.Join(both[1], digest(session))} {
		if len(base+".sock") <= longestSocketPath {
			break
		}
	}
	err := os.MkdirAll(filepath.Dir(base), 0o700)
	if err == nil {
		err = checkPrivate(filepath.Dir(base))
	}
	if err != nil {
		return files{}, &pagelens.GoneError{Reason: "the folder for sessions cannot be used: " + err.Error(), Advice: "remove it, or set XDG_RUNTIME_DIR to a folder of your own"}
	}
	return files{base + ".sock", base + ".lock", base + ".pid", base + ".json", base + ".log"}, nil
}

// claim takes the lock, unless a daemon has it, and removes what one that was killed has left.
func (f files) claim() (release func(), err error) {
	lock := flock.New(f.lock)
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	tidy := func() {
		_, _ = os.Remove(f.socket), os.Remove(f.pid) // there may be none
	}
	tidy()
	return func() {
		if info, err := os.Stat(f.log); err == nil && info.Size() == 0 {
			_ = os.Remove(f.log)
		}
		tidy()
		_ = lock.Close() // nothing was written
	}, nil
}
