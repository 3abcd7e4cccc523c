package daemon

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// checkPrivate has nothing to check: the temporary folder is in the user's own profile.
func checkPrivate(string) error { return nil }

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
