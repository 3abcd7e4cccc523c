// Package page drives tabs over the DevTools protocol: their frames and worlds, captures, input and activity.
package page

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/pagelens/pagelens/internal/cdp"
)

// The size of every tab's viewport.
const (
	ViewportWidth  = 1280
	ViewportHeight = 720
)

// Browser is the tabs of one connection.
type Browser struct {
	conn      *cdp.Conn
	root      *cdp.Session
	downloads string
	headed    bool
	documents atomic.Int32

	// mu guards the state that events change, in the browser and in all its tabs.
	mu        sync.Mutex
	changed   chan struct{}
	tabs      []*Tab
	transfers map[string]*download
}

var autoAttach = target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}

// Attach takes charge of a browser's tabs, present and future. Downloads go to a folder.
func Attach(ctx context.Context, conn *cdp.Conn, downloads string, headed bool) (*Browser, error) {
	b := &Browser{conn: conn, root: conn.Session(""), downloads: downloads, headed: headed, changed: make(chan struct{}), transfers: map[string]*download{}}
	on(b, b.root, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		if e.TargetInfo.Type == "page" {
			b.tabs = append(b.tabs, newTab(b, e))
		} else {
			b.release(b.root, e.SessionID)
		}
	})
	on(b, b.root, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		session := conn.Session(string(e.SessionID))
		session.Detach()
		if at := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.session == session }); at >= 0 {
			b.tabs[at].end(ErrTabClosed)
			b.tabs = slices.Delete(b.tabs, at, at+1)
		}
	})
	b.watchDownloads()
	return b, cdp.Do(ctx, b.root, target.SetAutoAttach, autoAttach)
}

// release lets a target run that is of no interest, such as a worker.
func (b *Browser) release(parent *cdp.Session, id target.SessionID) {
	resume(b.conn.Session(string(id)))
	cdp.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
}

// on handles an event with the lock held, and then wakes whoever awaits a change.
func on[E any](b *Browser, s *cdp.Session, event protocol.Event[E], handle func(E)) {
	cdp.On(s, event, func(e E) {
		b.mu.Lock()
		defer b.mu.Unlock()
		handle(e)
		close(b.changed)
		b.changed = make(chan struct{})
	})
}

// await returns once a condition holds. It is tested with the lock held.
func (b *Browser) await(ctx context.Context, holds func() bool) error {
	for {
		b.mu.Lock()
		done, changed := holds(), b.changed
		b.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-b.conn.Closed():
			return cdp.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Tabs returns the open tabs, oldest first.
func (b *Browser) Tabs() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.tabs)
}

// NewTab opens an empty tab.
func (b *Browser) NewTab(ctx context.Context) (tab *Tab, err error) {
	created, err := cdp.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	if err != nil {
		return nil, err
	}
	err = b.await(ctx, func() bool {
		at := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.id == created.TargetID })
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

// Ping returns once the browser has answered.
func (b *Browser) Ping(ctx context.Context) error {
	return cdp.Do(ctx, b.root, target.GetTargets, target.GetTargetsParams{})
}
