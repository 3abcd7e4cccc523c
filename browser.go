package pagelens

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// The deadlines of a call whose context has none.
const (
	DefaultTimeout = 10 * time.Second
	LoadTimeout    = 30 * time.Second
)

// Browser is a running browser with a temporary profile. It is safe for concurrent use.
type Browser struct {
	process *chrome.Process
	conn    *cdp.Conn
	tabs    *page.Browser
	counter *snapshot.Counter
	close   func() error

	mu       sync.Mutex
	pages    []*Page
	lastPage int
	current  *Page
}

type launchOptions struct {
	chrome.Options
	downloads string
	counter   *snapshot.Counter
}

// LaunchOption changes how [Launch] starts a browser.
type LaunchOption func(*launchOptions)

// Executable names the browser to start. The default is PAGELENS_BROWSER, or else the first one installed.
func Executable(path string) LaunchOption { return func(o *launchOptions) { o.Path = path } }

// Headed shows the browser's window.
func Headed() LaunchOption { return func(o *launchOptions) { o.Headed = true } }

// BrowserArgs adds to the browser's command line.
func BrowserArgs(args ...string) LaunchOption {
	return func(o *launchOptions) { o.Args = append(o.Args, args...) }
}

// Downloads names the folder for downloads. The default is Downloads/pagelens in the home folder.
func Downloads(folder string) LaunchOption { return func(o *launchOptions) { o.downloads = folder } }

// Succeeding carries on the refs of a browser that has ended, so that none of its numbers gets a new meaning.
func Succeeding(ended *Browser) LaunchOption {
	return func(o *launchOptions) { o.counter = ended.counter }
}

// Launch starts a browser. The context bounds only the start; the browser runs until [Browser.Close],
// or until this program ends.
func Launch(ctx context.Context, options ...LaunchOption) (*Browser, error) {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	o := launchOptions{counter: &snapshot.Counter{}}
	if home, err := os.UserHomeDir(); err == nil {
		o.downloads = filepath.Join(home, "Downloads", "pagelens")
	} else {
		o.downloads = filepath.Join(os.TempDir(), "pagelens-downloads")
	}
	for _, option := range options {
		option(&o)
	}
	downloads, err := filepath.Abs(o.downloads)
	if err != nil {
		return nil, err
	}
	process, err := chrome.Start(o.Options)
	if _, missing := errors.AsType[*chrome.NotFoundError](err); missing {
		return nil, explain(err)
	} else if err != nil {
		return nil, &GoneError{err.Error(), "set PAGELENS_BROWSER to a Chromium-based browser, and check it with `pagelens doctor`"}
	}
	go tokens.Preload()

	b := &Browser{process: process, conn: cdp.New(process.Replies, process.Commands), counter: o.counter}
	b.close = sync.OnceValue(b.end)
	if b.tabs, err = page.Attach(ctx, b.conn, downloads, o.Headed); err != nil {
		_ = process.End() // the reason is in its log, which is whole once it has ended
		reason := "the browser did not start"
		if log := process.Log(); log != "" {
			reason += ": " + log
		}
		return nil, &GoneError{reason, "set PAGELENS_BROWSER to a Chromium-based browser, and check it with `pagelens doctor`"}
	}
	return b, nil
}

func withDeadline(ctx context.Context, fallback time.Duration) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, fallback)
}

// Close ends the browser, and returns when it is gone. Downloads under way get a few seconds to finish.
func (b *Browser) Close() error { return b.close() }

func (b *Browser) end() error {
	ctx, cancel := context.WithTimeout(context.Background(), DefaultTimeout/2)
	defer cancel()
	unfinished := b.tabs.FinishDownloads(ctx)
	err := b.process.End()
	for _, name := range unfinished {
		err = errors.Join(err, fmt.Errorf("the download of %s was cut off", snapshot.Quote(name)))
	}
	return err
}

// PID is the id of the browser's main process.
func (b *Browser) PID() int { return b.process.PID() }

// Ping returns nil if the browser is running and answers.
func (b *Browser) Ping(ctx context.Context) error {
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	return explain(b.tabs.Ping(ctx))
}

// NewPage opens an empty tab, which becomes the current one.
func (b *Browser) NewPage(ctx context.Context) (*Page, error) {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	tab, err := b.tabs.NewTab(ctx)
	if err != nil {
		return nil, explain(err)
	}
	p := b.pageOf(tab)
	p.Activate()
	return p, nil
}

// Open loads an address in a new tab, which becomes the current one.
func (b *Browser) Open(ctx context.Context, url string) (*Page, error) {
	if _, err := NormalizeURL(url); err != nil {
		return nil, err
	}
	p, err := b.NewPage(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := p.Goto(ctx, url, Quiet()); err != nil {
		_ = p.Close(context.WithoutCancel(ctx)) // the failure to load is the one to tell
		return nil, err
	}
	return p, nil
}

func (b *Browser) pageOf(tab *page.Tab) *Page {
	b.mu.Lock()
	defer b.mu.Unlock()
	if at := slices.IndexFunc(b.pages, func(p *Page) bool { return p.tab() == tab }); at >= 0 {
		return b.pages[at]
	}
	b.lastPage++
	b.pages = append(b.pages, newPage(b, tab, b.lastPage))
	return b.pages[len(b.pages)-1]
}

// Pages returns the open tabs, oldest first.
func (b *Browser) Pages() []*Page {
	for _, tab := range b.tabs.Tabs() {
		b.pageOf(tab)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pages = slices.DeleteFunc(b.pages, func(p *Page) bool { return errors.Is(p.tab().Ended(), page.ErrTabClosed) })
	return slices.Clone(b.pages)
}

// Current returns the tab that was last opened or activated, or nil if there is none. A tab that an action
// opens becomes the current one, and when it closes its opener does.
func (b *Browser) Current() *Page {
	pages := b.Pages()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil && !slices.Contains(pages, b.current) {
		opener := b.current.tab().Opener()
		b.current = nil
		for _, p := range pages {
			if b.current = p; p.tab() == opener {
				break
			}
		}
	}
	if b.current == nil && len(pages) > 0 {
		b.current = pages[0]
	}
	return b.current
}
