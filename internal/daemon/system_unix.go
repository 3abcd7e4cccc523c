//go:build unix

package daemon

import (
	"fmt"
	"os"
	"syscall"
)

// checkPrivate refuses a folder in which another user could listen for commands, and so for passwords.
func checkPrivate(folder string) error {
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); !ok || int(owner.Uid) != os.Geteuid() || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s is not private to this user", folder)
	}
	return nil
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
