package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Options say which browser to start, and how.
type Options struct {
	Path   string
	Headed bool
	Args   []string
	// Profile is the folder of a profile to keep. The default is a temporary one.
	Profile string
}

// SetupError says why a browser cannot be started as asked.
type SetupError struct{ Reason, Advice string }

func (e *SetupError) Error() string { return e.Reason }

// Process is a running browser.
type Process struct {
	// Replies and Commands are the two ends of the debugging pipe. No port is open.
	Replies, Commands *os.File

	cmd     *exec.Cmd
	profile *profile
	swept   sync.WaitGroup
	log     tail
	exited  chan struct{}
}

var flags = []string{
	"--remote-debugging-pipe",
	"--no-first-run", "--no-default-browser-check", "--no-startup-window",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
	"--disable-default-apps", "--disable-search-engine-choice-screen", "--disable-dev-shm-usage",
	"--password-store=basic", "--use-mock-keychain",
	// A tab that is not in front must keep working, and so must a page that gets input at once.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
	"--allow-pre-commit-input", "--disable-popup-blocking", "--disable-smooth-scrolling",
	// A page restored from this cache reports no load.
	"--disable-back-forward-cache",
	"--site-per-process",                         // as in a desktop browser, a frame of another site can neither hang the page nor read its memory
	"--enable-features=NetworkServiceInProcess2", // one process fewer to start
	// By default a page's queued work waits for the next frame after each input.
	"--disable-features=Translate,MediaRouter,OptimizationHints,PaintHolding,SpareRendererForSitePerProcess,DeferRendererTasksAfterInput",
}

var headlessFlags = []string{
	"--headless", "--hide-scrollbars", "--mute-audio", "--disable-gpu",
	// Without a mouse, pages switch to their touch layout.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// Start starts a browser. It exits by itself when the pipe closes, even if this process is killed.
func Start(options Options) (*Process, error) {
	path, err := Find(options.Path, options.Headed || options.Profile != "")
	if err != nil {
		return nil, err
	}
	if options.Headed {
		if err := canShowWindow(path); err != nil {
			return nil, err
		}
	}
	p := &Process{exited: make(chan struct{})}
	if p.profile, err = openProfile(options.Profile); err != nil {
		return nil, err
	}
	args := append([]string{"--user-data-dir=" + p.profile.folder}, flags...)
	if !options.Headed {
		args = append(args, headlessFlags...)
	}
	if p.profile.temporary && IsShell(path) {
		args = append(args, "--incognito") // making its databases on disk would take a seventh of a cold start
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root otherwise
	}
	p.cmd = exec.Command(path, joinFeatures(append(args, options.Args...))...)
	p.cmd.Stderr = &p.log
	p.cmd.WaitDelay = 50 * time.Millisecond // helpers inherit stderr
	if err := p.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", path, err), p.profile.release())
	}
	p.profile.noteBrowser(p.PID())
	p.swept.Go(Sweep)
	go func() {
		_ = p.cmd.Wait() // the pipe tells of the end, and the log of its reason
		close(p.exited)
	}()
	return p, nil
}

// joinFeatures gives each list of features the entries of the one before it, as the browser reads only the last.
func joinFeatures(args []string) []string {
	lists := map[string]string{}
	for index, arg := range args {
		if name, list, _ := strings.Cut(arg, "="); name == "--enable-features" || name == "--disable-features" {
			lists[name] = strings.TrimPrefix(lists[name]+","+list, ",")
			args[index] = name + "=" + lists[name]
		}
	}
	return args
}

func canShowWindow(path string) error {
	switch {
	case IsShell(path):
		return &SetupError{"only a headless shell was found, and it has no window", "install a full browser with `pagelens install --headed`"}
	case runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return &SetupError{"there is no display to show a window on", "leave out --headed, or set DISPLAY"}
	}
	return nil
}

func (p *Process) start() error {
	itsCommands, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer itsCommands.Close()
	replies, itsReplies, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer itsReplies.Close()
	if err = passPipe(p.cmd, itsCommands, itsReplies); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return errors.Join(err, commands.Close(), replies.Close())
	}
	p.Commands, p.Replies = commands, replies
	return nil
}

// PID is the id of the browser's main process.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Log returns the last lines that the browser wrote to its standard error.
func (p *Process) Log() string { return p.log.String() }

// End kills the browser and its helpers, waits until they are gone, and removes a temporary profile.
// A profile that is kept must be written first: quit asks the browser to, and it is given some seconds.
func (p *Process) End(quit func()) (err error) {
	if !p.profile.temporary && quit != nil {
		quit()
		select {
		case <-p.exited:
		case <-time.After(8 * time.Second):
			err = errors.New("the browser had to be killed, so its profile may lack the last changes")
		}
	}
	kill(p.cmd.Process)
	<-p.exited
	p.swept.Wait()
	return errors.Join(err, p.profile.release())
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-600):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
