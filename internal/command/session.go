package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"sync"
	"time"

	"github.com/pagelens/pagelens"
)

// Session is a browser and the flags that it was launched with.
type Session struct {
	// file keeps the launch flags from the first open until close, across a crash or an idle end.
	file string
	// launching is held while a browser starts.
	launching sync.Mutex
	recorder

	mu      sync.Mutex
	record  *record
	early   Launch
	browser *pagelens.Browser
	closed  bool
}

type record struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Launch  Launch `json:"launch"`
	Idled   bool   `json:"idled,omitzero"`
}

// NewSession returns a session without a browser. With no file, it remembers nothing.
func NewSession(file string) *Session {
	s := &Session{file: file}
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &s.record) != nil {
		s.record = nil
	}
	return s
}

func (s *Session) save() error {
	if s.file == "" {
		return nil
	}
	data, err := json.Marshal(s.record)
	return errors.Join(err, WriteFile(s.file, data))
}

// Name is the one that it was started under.
func (s *Session) Name() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.record, &record{}).Name
}

// admit refuses a call whose launch flags differ from the session's, and readies the browser for it.
func (s *Session) admit(ctx context.Context, c *Call) error {
	if c.onlyManages() {
		return nil
	}
	s.mu.Lock()
	_, err := s.flagsFor(c)
	fresh, browser := s.record == nil, s.browser
	s.mu.Unlock()
	if browser != nil {
		c.Access.limit(browser)
	}
	if err == nil && fresh && c.Connects() && c.Place() != Starts {
		return s.connect(ctx, c)
	}
	return err
}

// flagsFor returns the session's launch flags, unless a call gives others. Until a browser has started, a call adds to
// those of a `record start` before it.
func (s *Session) flagsFor(c *Call) (Launch, error) {
	flags := cmp.Or(s.record, &record{Launch: s.early}).Launch
	asked, held := reflect.ValueOf(c.launchFlags()), reflect.ValueOf(&flags).Elem()
	for index := range asked.NumField() {
		name := asked.Type().Field(index).Tag.Get("flag")
		if s.record == nil && held.Field(index).IsZero() {
			held.Field(index).Set(asked.Field(index))
		} else if c.given[name] && !reflect.DeepEqual(asked.Field(index).Interface(), held.Field(index).Interface()) {
			return flags, usage(fmt.Sprintf("session %s was started with another --%s", c.SessionName, name), "`close` it first, or use another --session")
		}
	}
	return flags, nil
}

// keepFlags holds a call's launch flags for the browser that a later one starts.
func (s *Session) keepFlags(c *Call) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.early, err = s.flagsFor(c)
	return err
}

// connect begins a session on a running browser. If that has just one tab, there is no doubt which is meant.
func (s *Session) connect(ctx context.Context, c *Call) error {
	browser, err := s.start(ctx, c)
	if err != nil {
		return err
	}
	tabs, err := browser.HostTabs(ctx)
	if err == nil && len(tabs) == 1 && c.Command.Name != "tabs" {
		_, err = browser.Borrow(ctx, tabs[0].Number)
	}
	return err
}

// start returns a browser that answers, and launches one if need be.
func (s *Session) start(ctx context.Context, c *Call) (*pagelens.Browser, error) {
	s.launching.Lock()
	defer s.launching.Unlock()
	s.mu.Lock()
	flags, err := s.flagsFor(c) // again, as another call may have started it meanwhile
	browser := s.browser
	if s.mu.Unlock(); err != nil {
		return nil, err
	}
	var options []pagelens.LaunchOption
	if browser != nil {
		asking, cancel := context.WithTimeout(ctx, min(max(c.Deadline()/2, 2*time.Second), 5*time.Second))
		defer cancel()
		if err := browser.Ping(asking); err == nil || ctx.Err() != nil {
			return browser, err
		}
		_ = browser.Close() // it has crashed or hangs
		options = append(options, pagelens.Succeeding(browser))
	}
	browser, err = flags.start(ctx, options...)
	if err != nil {
		return nil, err
	}
	c.Access.limit(browser)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.Join(&pagelens.GoneError{Reason: "the session was closed meanwhile"}, browser.Close())
	}
	s.browser, s.record = browser, &record{Version: 1, Name: c.SessionName, Launch: flags}
	return browser, s.save()
}

// browserFor returns the browser for a command that needs no page, and starts it if the command may.
func (s *Session) browserFor(ctx context.Context, c *Call) (*pagelens.Browser, error) {
	if c.Place() == Starts {
		return s.start(ctx, c)
	}
	return s.Browser()
}

// blankOrCurrent returns the tab that `open` loads a page in.
func (s *Session) blankOrCurrent(ctx context.Context, c *Call) (*pagelens.Page, error) {
	browser, err := s.start(ctx, c)
	if err != nil {
		return nil, err
	}
	s.launching.Lock()
	defer s.launching.Unlock()
	if current := browser.Current(); current != nil && !current.Borrowed() {
		return current, nil
	}
	return browser.NewPage(ctx)
}

// Browser returns the running browser, or the reason why there is none.
func (s *Session) Browser() (*pagelens.Browser, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reason := "no page is open in this session"
	switch {
	case s.browser != nil:
		return s.browser, nil
	case s.record != nil && s.record.Idled:
		reason = "the session ended itself after being idle"
	case s.record != nil:
		reason = "the session has crashed or was killed"
	}
	return nil, &pagelens.GoneError{Reason: reason, Advice: "start with `pagelens open URL`"}
}

// Page returns the current tab. It never makes a blank one.
func (s *Session) Page() (*pagelens.Page, error) {
	browser, err := s.Browser()
	if err != nil {
		return nil, err
	}
	if current := browser.Current(); current != nil && !current.Blank() {
		return current, nil
	}
	if browser.PID() == 0 {
		return nil, &pagelens.GoneError{Reason: "this session has no tab in the browser", Advice: "`open URL` opens one; `tabs` lists the browser's own, and `tab N` works in one of those"}
	}
	return nil, &pagelens.GoneError{Reason: "no page is open in this session", Advice: "start with `pagelens open URL`"}
}

// Needed reports whether its daemon has a reason to stay.
func (s *Session) Needed() bool { return s.Running() || s.recording() }

// Running reports whether it has a browser.
func (s *Session) Running() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.browser != nil
}

// IdleTimeout is how long it may go without a command.
func (s *Session) IdleTimeout() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(time.Duration(cmp.Or(s.record, &record{}).Launch.Idle), time.Hour)
}

// Ending is why a session ends.
type Ending int

// Only a session that is Closed forgets its launch flags.
const (
	Closed Ending = iota
	Idled
	Killed
)

// End ends the browser, and returns when it is gone.
func (s *Session) End(why Ending) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.browser != nil {
		err = s.browser.Close()
	}
	s.browser, s.closed = nil, true
	if why == Closed {
		if s.record = nil; s.file != "" {
			if removal := os.Remove(s.file); !errors.Is(removal, fs.ErrNotExist) {
				err = errors.Join(err, removal)
			}
		}
	} else if s.record != nil {
		s.record.Idled = why == Idled
		err = errors.Join(err, s.save())
	}
	return err
}

// Ended reports whether End has been called.
func (s *Session) Ended() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}
