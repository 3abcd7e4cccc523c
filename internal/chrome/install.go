package chrome

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// Install has the system's package manager install a browser, which so gets its updates too. Each command is
// printed before it runs.
func Install(ctx context.Context, full bool, output io.Writer) error {
	run := func(words ...string) error {
		if runtime.GOOS == "linux" && os.Geteuid() != 0 {
			words = slices.Insert(words, 0, "sudo")
		}
		fmt.Fprintln(output, "$", strings.Join(words, " "))
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, output, output
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("`%s` failed: %w", strings.Join(words, " "), err)
		}
		return nil
	}
	has := func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	}
	switch {
	case has("apt-get"):
		if err := run("apt-get", "update", "-qq"); err != nil {
			return err
		}
		name := "chromium-headless-shell"
		if full {
			name = "chromium"
		}
		if exec.CommandContext(ctx, "apt-cache", "show", "chromium-headless-shell").Run() != nil {
			name = "chromium-browser" // Ubuntu has only this, which brings a snap
		}
		return run("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y", "-qq", "--no-install-recommends", name, "fonts-liberation")
	case has("dnf"):
		return run("dnf", "install", "-y", "chromium")
	case has("pacman"):
		return run("pacman", "-S", "--needed", "--noconfirm", "chromium")
	case has("apk"):
		return run("apk", "add", "chromium")
	case runtime.GOOS == "darwin" && has("brew"):
		return run("brew", "install", "--cask", "google-chrome")
	case has("winget"):
		return run("winget", "install", "--exact", "--id", "Google.Chrome")
	}
	return errors.New("there is no apt-get, dnf, pacman, apk, brew or winget to install a browser with")
}
