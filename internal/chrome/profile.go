package chrome

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// profile is a browser's folder, locked for as long as it runs. The headless shell has no lock of its own.
type profile struct {
	folder    string
	temporary bool
	lock      *flock.Flock
}

const (
	temporaryPrefix = "pagelens-profile-"
	lockName        = "pagelens.lock"
)

// openProfile takes a folder, or makes a temporary one if none is named.
func openProfile(folder string) (p *profile, err error) {
	p = &profile{folder: folder, temporary: folder == ""}
	if p.temporary {
		p.folder, err = os.MkdirTemp("", temporaryPrefix)
	} else if err = os.MkdirAll(folder, 0o700); err == nil && isPersonal(folder) {
		return nil, &SetupError{folder + " is your everyday profile, which a second browser could damage", "use --attach to work in it, or name a new folder"}
	}
	locked := false
	if p.lock = flock.New(filepath.Join(p.folder, lockName)); err == nil {
		locked, err = p.lock.TryLock()
	}
	if err != nil {
		return nil, &SetupError{"the profile cannot be used: " + err.Error(), "name a folder that you may write to"}
	}
	if !locked || heldByBrowser(p.folder) {
		_ = p.lock.Close() // nothing was written
		return nil, &SetupError{fmt.Sprintf("the profile %s is in use by another session or browser", folder), "close that one (`pagelens sessions` lists ours), or name another folder"}
	}
	return p, nil
}

// heldByBrowser reads the lock that a full browser keeps on Unix: a link to "HOST-PID".
func heldByBrowser(folder string) bool {
	holder, _ := os.Readlink(filepath.Join(folder, "SingletonLock"))
	pid, err := strconv.Atoi(holder[strings.LastIndex(holder, "-")+1:])
	return err == nil && isRunning(pid)
}

func (p *profile) release() (err error) {
	// A full browser that is killed leaves the folder of its socket.
	if socket, err := os.Readlink(filepath.Join(p.folder, "SingletonSocket")); err == nil && filepath.Base(socket) == "SingletonSocket" {
		for _, name := range []string{"SingletonSocket", "SingletonCookie", ""} {
			_ = os.Remove(filepath.Join(filepath.Dir(socket), name)) // they may be gone
		}
	}
	if err = p.lock.Close(); !p.temporary {
		return err
	}
	for range 20 { // a helper that is dying may still write
		if err = os.RemoveAll(p.folder); err == nil {
			break
		}
		time.Sleep(25 * time.Millisecond)
	}
	return err
}

// Sweep removes the temporary profiles of programs that were killed.
func Sweep() {
	locks, _ := filepath.Glob(filepath.Join(os.TempDir(), temporaryPrefix+"*", lockName))
	for _, lock := range locks {
		p := &profile{folder: filepath.Dir(lock), temporary: true, lock: flock.New(lock, flock.SetFlag(os.O_RDONLY))}
		// One that holds only its lock is about to be locked.
		if entries, _ := os.ReadDir(p.folder); len(entries) > 1 && isOwn(p.folder) {
			if locked, _ := p.lock.TryLock(); locked {
				_ = p.release() // the next sweep tries again
			}
		}
	}
}

// personalProfiles are the folders in which this user's browsers keep their everyday profiles.
func personalProfiles() (folders []string) {
	root, err := os.UserConfigDir()
	names := []string{"google-chrome", "chromium", "../snap/chromium/common/chromium", "microsoft-edge", "BraveSoftware/Brave-Browser"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"}
	case "windows":
		root, err = os.UserCacheDir()
		names = []string{"Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data", "BraveSoftware/Brave-Browser/User Data"}
	}
	if err != nil {
		return nil
	}
	for _, name := range names {
		folders = append(folders, filepath.Join(root, name))
	}
	return folders
}

func isPersonal(folder string) bool {
	return slices.ContainsFunc(personalProfiles(), func(personal string) bool {
		a, errA := os.Stat(folder)
		b, errB := os.Stat(personal)
		return errors.Join(errA, errB) == nil && os.SameFile(a, b)
	})
}

// DebuggingAddresses returns where browsers that allow debugging have said they listen: the one on this profile, or
// else the user's everyday ones. A browser that has crashed leaves its address behind.
func DebuggingAddresses(profile string) (addresses []string) {
	folders := []string{profile}
	if profile == "" {
		folders = personalProfiles()
	}
	for _, folder := range folders {
		text, _ := os.ReadFile(filepath.Join(folder, "DevToolsActivePort"))
		if fields := strings.Fields(string(text)); len(fields) == 2 && strings.Trim(fields[0], "0123456789") == "" && fields[1][0] == '/' {
			addresses = append(addresses, "ws://127.0.0.1:"+fields[0]+fields[1])
		}
	}
	return addresses
}
