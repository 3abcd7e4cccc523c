package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/chrome"
)

func status(ctx context.Context, c *Call, _ *struct{}) (Result, error) {
	data := struct {
		Session string `json:"session"`
		Running bool   `json:"running"`
		Daemon  *int   `json:"daemon_pid"`
		Browser *int   `json:"browser_pid"`
		Tabs    int    `json:"tabs"`
		Reason  string `json:"reason,omitzero"`
	}{Session: c.SessionName}
	c.Session.mu.Lock()
	browser := c.Session.browser
	c.Session.mu.Unlock()
	var err error
	if browser == nil {
		_, err = c.Session.Browser()
	} else {
		asking, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		data.Daemon, err = new(os.Getpid()), browser.Ping(asking)
		if _, gone := errors.AsType[*pagelens.GoneError](err); !gone && browser.PID() != 0 {
			data.Browser = new(browser.PID())
		}
	}
	if err != nil {
		if data.Reason = err.Error(); errors.Is(err, context.DeadlineExceeded) {
			data.Reason = "its browser does not answer"
			return result(fmt.Sprintf("session %s hangs: %s", c.SessionName, data.Reason), data), nil
		}
		return result(fmt.Sprintf("session %s is not running: %v", c.SessionName, err), data), nil
	}
	data.Running, data.Tabs = true, len(browser.Pages())
	where := "connected to a running browser"
	if data.Browser != nil {
		where = fmt.Sprint("browser ", *data.Browser)
	}
	return result(fmt.Sprintf("session %s is running: daemon %d, %s, tabs %d", c.SessionName, *data.Daemon, where, data.Tabs), data), nil
}

func closeSession(_ context.Context, c *Call, _ *struct{}) (Result, error) {
	text, running := "closed", c.Session.Needed() || c.Session.Name() != ""
	if !running {
		text = "nothing was open"
	}
	if err := c.Session.End(Closed); err != nil {
		text += ", but " + err.Error()
	}
	return result(text, map[string]bool{"closed": running}), nil
}

// release is set by the build of a package.
var release string

// Version is that of the release, or else of the module that the binary was built from.
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func version(context.Context, *Call, *struct{}) (Result, error) {
	return result("pagelens "+Version(), map[string]string{"version": Version()}), nil
}

// doctor does the main job once, in a browser of its own, and says how far it got.
func doctor(ctx context.Context, c *Call, _ *struct{}) (Result, error) {
	lines := []string{fmt.Sprintf("ok  pagelens %s on %s/%s", Version(), runtime.GOOS, runtime.GOARCH)}
	ok := func(format string, values ...any) { lines = append(lines, "ok  "+fmt.Sprintf(format, values...)) }
	err := func() (err error) {
		if path, err := chrome.Find(c.launchFlags().Browser, c.Headed || c.Profile != ""); err == nil && !c.visits() {
			ok("found %s", path)
		}
		session, started := NewSession(""), time.Now()
		defer func() { err = errors.Join(err, session.End(Closed)) }()
		page, err := session.blankOrCurrent(ctx, c)
		if err != nil {
			return err
		}
		if _, err = page.Goto(ctx, `data:text/html,<button onclick="this.append(' again')">Press</button>`); err != nil {
			return err
		}
		release, err := page.Eval(ctx, `navigator.userAgent.match(/Chrome\/([\d.]+)/)?.[1]`)
		if err != nil {
			return err
		}
		ok("started Chromium %s and showed a page in %d ms", strings.Trim(string(release), `"`), time.Since(started).Milliseconds())
		change, err := page.Click(ctx, pagelens.Name("Press"))
		if err != nil {
			return err
		}
		if !strings.Contains(change.Text, "Press again") {
			return &pagelens.GoneError{Reason: "a click had no effect in this browser", Advice: "try a current Chrome or Chromium"}
		}
		ok("clicked a button and saw its effect")
		return nil
	}()
	return result(strings.Join(lines, "\n"), map[string]any{"checks": lines}), err
}

func install(ctx context.Context, c *Call, _ *struct{}) (Result, error) {
	full := c.Headed || c.Profile != ""
	path, err := chrome.Find(c.launchFlags().Browser, full)
	if c.Browser == "" && (err != nil || full && chrome.IsShell(path)) {
		if err := chrome.Install(ctx, full, os.Stderr); err != nil {
			return Result{}, &pagelens.GoneError{Reason: err.Error(), Advice: "install Chrome or Chromium yourself, and check it with `pagelens doctor`"}
		}
	}
	c.Headed = false // a window is not needed to check it
	return doctor(ctx, c, nil)
}
