// Package daemon keeps a session's browser running between the calls of the CLI.
package daemon

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"

	"github.com/pagelens/pagelens"
)

// files are those of one session, in a folder that only its user can enter.
type files struct{ socket, lock, record, log string }

const longestSocketPath = 103

func filesOf(session string) (files, error) {
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), os.TempDir()), fmt.Sprint("pagelens-", os.Getuid()))
	base := filepath.Join(folder, session)
	if len(base+".sock") > longestSocketPath {
		sum := fnv.New64a()
		sum.Write([]byte(base))
		if base = filepath.Join(folder, fmt.Sprintf("%x", sum.Sum64())); len(base+".sock") > longestSocketPath {
			folder = filepath.Join("/tmp", filepath.Base(folder))
			base = filepath.Join(folder, filepath.Base(base))
		}
	}
	err := os.MkdirAll(folder, 0o700)
	if err == nil {
		err = checkPrivate(folder)
	}
	if err != nil {
		return files{}, &pagelens.GoneError{Reason: "the folder for sessions cannot be used: " + err.Error(), Advice: "remove it, or set XDG_RUNTIME_DIR to a folder of your own"}
	}
	return files{base + ".sock", base + ".lock", base + ".json", base + ".log"}, nil
}
