package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipe hands over the pipe as inherited handles, since Windows has no descriptors 3 and 4.
func passPipe(cmd *exec.Cmd, commands, replies *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return nil
}

// kill ends the main process; its helpers follow.
func kill(process *os.Process) {
	_ = process.Kill() // fails only if it is gone already
}

func isRunning(pid int) bool {
	_, err := os.FindProcess(pid)
	return err == nil
}

// isOwn has nothing to check: the temporary folder is in the user's own profile.
func isOwn(string) bool { return true }
