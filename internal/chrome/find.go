// Package chrome finds, starts and ends a Chromium-based browser.
package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// NotFoundError says that there is no browser to start.
type NotFoundError struct {
	// Path is the executable that was asked for, if any.
	Path string
}

func (e *NotFoundError) Error() string {
	if e.Path != "" {
		return fmt.Sprintf("there is no browser at %q", e.Path)
	}
	return "no Chrome, Chromium, Edge or Brave was found"
}

// Find returns the executable to start: the one asked for, else PAGELENS_BROWSER, else the first one installed.
// A full browser can show a window, and so is also the one for a profile that a person may sign in to.
func Find(asked string, full bool) (string, error) {
	if asked == "" {
		asked = os.Getenv("PAGELENS_BROWSER")
	}
	candidates := []string{asked}
	if asked == "" {
		// The headless shell starts four times as fast.
		if candidates = slices.Concat(headlessShells(), browsers()); full {
			candidates = slices.Concat(browsers(), headlessShells())
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", &NotFoundError{Path: asked}
}

// IsShell reports whether a browser is the headless shell.
func IsShell(path string) bool { return strings.Contains(filepath.Base(path), "headless") }

func headlessShells() []string {
	shells := []string{"/usr/lib/chromium/chromium-headless-shell", "chromium-headless-shell", "chrome-headless-shell"}
	if cache, err := os.UserCacheDir(); err == nil {
		downloaded, _ := filepath.Glob(filepath.Join(cache, "ms-playwright", "chromium_headless_shell-*", "*", "chrome-headless-shell*"))
		slices.Reverse(downloaded)
		shells = append(shells, downloaded...)
	}
	return shells
}

func browsers() []string {
	switch runtime.GOOS {
	case "darwin":
		var paths []string
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			app := filepath.Join("/Applications", name+".app", "Contents", "MacOS", name)
			paths = append(paths, app, filepath.Join(os.Getenv("HOME"), app))
		}
		return paths
	case "windows":
		var paths []string
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(root), program))
			}
		}
		return paths
	}
	return []string{
		"google-chrome-stable", "google-chrome", "/opt/google/chrome/chrome", "chromium", "chromium-browser",
		"/snap/bin/chromium", "microsoft-edge-stable", "microsoft-edge", "brave-browser", "brave",
	}
}
