package pagelens

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// The deadlines of a call whose context has none.
const (
	DefaultTimeout = 10 * time.Second
	LoadTimeout    = 30 * time.Second
)

// Browser is tabs that share cookies and storage. It is safe for concurrent use.
type Browser struct {
	tabs    *page.Browser
	space   *page.Space
	counter *snapshot.Counter
	pid     int
	close   func() error

	mu    sync.Mutex
	pages []*Page
	// numbers are those that the host's own tabs have been listed with, by their ids.
	numbers  map[string]int
	lastPage int
	current  *Page
}

func newBrowser(tabs *page.Browser, space *page.Space, counter *snapshot.Counter, end func(context.Context) error) *Browser {
	b := &Browser{tabs: tabs, space: space, counter: counter, numbers: map[string]int{}}
	b.close = sync.OnceValue(func() error {
		finishing, cancel := context.WithTimeout(context.Background(), DefaultTimeout/2)
		defer cancel()
		unfinished := space.FinishDownloads(finishing)
		ending, cancel := context.WithTimeout(context.Background(), DefaultTimeout/2)
		defer cancel()
		err := end(ending)
		for _, name := range unfinished {
			err = errors.Join(err, fmt.Errorf("the download of %s was cut off", snapshot.Quote(name)))
		}
		return err
	})
	return b
}

// Isolate returns a browser that runs in this one but shares no tab, cookie or storage with it. It ends with its own
// Close, or with this one's.
func (b *Browser) Isolate(ctx context.Context) (*Browser, error) {
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	space, err := b.tabs.NewSpace(ctx)
	if err != nil {
		return nil, explain(err)
	}
	isolated := newBrowser(b.tabs, space, &snapshot.Counter{}, func(ctx context.Context) error { return explain(space.Close(ctx)) })
	isolated.pid = b.pid
	return isolated, nil
}

func withDeadline(ctx context.Context, fallback time.Duration) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, fallback)
}

// Close ends the browser, and returns when it is gone. Of one that was already running, it closes only the tabs that
// were opened here. Downloads under way get a few seconds to finish.
func (b *Browser) Close() error { return b.close() }

// PID is the id of the browser's main process, or 0 if that was already running.
func (b *Browser) PID() int { return b.pid }

// SetViewport sets the size of its tabs, present and future, in CSS pixels. The default is 1280×720.
func (b *Browser) SetViewport(ctx context.Context, width, height int) error {
	if min(width, height) < 100 || max(width, height) > 8000 {
		return &UsageError{fmt.Sprintf("a viewport cannot be %d×%d", width, height), "give a width and a height from 100 to 8000"}
	}
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	return explain(b.space.Resize(ctx, width, height))
}

// LimitFiles says which local files its pages may load from now on, by their paths. With nil all may.
func (b *Browser) LimitFiles(allows func(path string) bool) {
	if allows == nil {
		b.tabs.LimitFiles(nil)
	} else {
		b.tabs.LimitFiles(func(address string) bool { return allows(FilePath(address)) })
	}
}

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
	tab, err := b.space.NewTab(ctx)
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
	number := b.numbers[tab.ID()]
	if number == 0 {
		b.lastPage++
		number = b.lastPage
	}
	b.pages = append(b.pages, newPage(b, tab, number))
	return b.pages[len(b.pages)-1]
}

// Pages returns the open tabs, oldest first.
func (b *Browser) Pages() []*Page {
	for _, tab := range b.space.Tabs() {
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

// Opened is how many tabs it has had, and so the number of the newest.
func (b *Browser) Opened() int {
	b.Pages() // numbers those that pages have opened
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lastPage
}
