//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipe hands over the pipe as descriptors 3 and 4, and gives the browser a process group to be killed by.
func passPipe(cmd *exec.Cmd, commands, replies *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func kill(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // fails only if all are gone already
}

func isRunning(pid int) bool { return syscall.Kill(pid, 0) == nil }

func isOwn(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
