package page

import (
	"context"
	"errors"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/secret"
)

// Space is tabs that share cookies and storage: what the protocol calls a browser context.
type Space struct {
	browser *Browser
	id      protocol.BrowserContextID
	secrets secret.Typed

	// Guarded by the browser's lock.
	width, height int
	// origins are those that may have stored something.
	origins  map[string]bool
	creating int
}

func (b *Browser) newSpace(id protocol.BrowserContextID) *Space {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spaces[id] = &Space{browser: b, id: id, width: 1280, height: 720, origins: map[string]bool{}}
	return b.spaces[id]
}

func (b *Browser) spaceOf(info *target.Info) *Space {
	if space := b.spaces[info.BrowserContextID]; space != nil {
		return space
	}
	return b.spaces[""]
}

// NewSpace makes one that shares nothing with the others, and keeps nothing.
func (b *Browser) NewSpace(ctx context.Context) (*Space, error) {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	params.ProxyServer, params.ProxyBypassList = b.proxyRules()
	created, err := cdp.Call(ctx, b.root, target.CreateBrowserContext, params)
	if err != nil {
		return nil, err
	}
	s := b.newSpace(created.BrowserContextID)
	s.allowDownloads()
	return s, nil
}

// Secrets are those that have been typed into its pages, or given for them.
func (s *Space) Secrets() *secret.Typed { return &s.secrets }

// Shared reports whether it is a host's own, with tabs and cookies that are not ours.
func (s *Space) Shared() bool { return s.browser.Guest && s.id == "" }

// Close closes its tabs, but for those that are borrowed.
func (s *Space) Close(ctx context.Context) (err error) {
	b := s.browser
	if s.id != "" {
		err = cdp.Do(ctx, b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: s.id})
	}
	for _, t := range s.Tabs() {
		if !t.Borrowed() && err == nil {
			err = t.Close(ctx)
		}
	}
	if s.Shared() && err == nil {
		err = b.Ping(ctx) // a borrowed tab must first get the calls that tidy it up
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.id != "" {
		delete(b.spaces, s.id)
	}
	if errors.Is(err, cdp.ErrClosed) {
		return nil
	}
	return err
}

// Tabs returns the open tabs, oldest first.
func (s *Space) Tabs() []*Tab {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.browser.tabs), func(t *Tab) bool { return t.space != s || t.backstage })
}

// NewTab opens an empty tab.
func (s *Space) NewTab(ctx context.Context) (*Tab, error) {
	b := s.browser
	count := locked(b, func(more int) { s.creating += more })
	count(1)
	defer count(-1)
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: s.id}
	if b.Guest && b.Headed {
		params.NewWindow, params.Background = new(true), new(true) // the person's window keeps its tab, and the focus
	}
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, params)
	if err != nil {
		return nil, err
	}
	return b.tabAt(ctx, created.TargetID)
}

func (b *Browser) tabAt(ctx context.Context, id target.ID) (tab *Tab, err error) {
	if b.Guest {
		if _, err := b.attachTo(id).Wait(ctx); err != nil {
			return nil, err
		}
	}
	err = b.await(ctx, func() bool {
		at := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.id == id })
		if at >= 0 {
			tab = b.tabs[at]
		}
		return at >= 0
	})
	if err != nil {
		return nil, err
	}
	// A navigation would overtake the tab's set-up, and its events would be lost.
	return tab, cdp.Do(ctx, tab.session, page.Enable, page.EnableParams{})
}

// HostTab is a tab of the host's that has not been touched.
type HostTab struct{ ID, Title, URL string }

// HostTabs lists those that show a web page.
func (s *Space) HostTabs(ctx context.Context) (tabs []HostTab, err error) {
	if !s.Shared() {
		return nil, nil
	}
	all, err := cdp.Call(ctx, s.browser.root, target.GetTargets, target.GetTargetsParams{})
	attached := s.Tabs()
	for _, info := range all.TargetInfos {
		known := slices.ContainsFunc(attached, func(t *Tab) bool { return t.id == info.TargetID })
		if info.Type == "page" && info.Subtype == "" && strings.HasPrefix(info.URL, "http") && !known {
			tabs = append(tabs, HostTab{string(info.TargetID), info.Title, info.URL})
		}
	}
	return tabs, err
}

// Borrow starts to drive a tab of the host's, which keeps its size and is never closed.
func (s *Space) Borrow(ctx context.Context, id string) (*Tab, error) {
	b := s.browser
	b.mu.Lock()
	b.borrowed[target.ID(id)] = true
	b.mu.Unlock()
	return b.tabAt(ctx, target.ID(id))
}

// Resize sets the viewport of its tabs, present and future.
func (s *Space) Resize(ctx context.Context, width, height int) error {
	tabs := s.Tabs()
	s.browser.mu.Lock()
	s.width, s.height = width, height
	var sent []sentInput
	for _, t := range tabs {
		if !t.borrowed && t.ended == nil {
			sent = append(sent, t.fit())
		}
	}
	s.browser.mu.Unlock()
	return awaitInput(ctx, sent...)
}
