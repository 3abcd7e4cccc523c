// Package page drives tabs over the DevTools protocol: their frames and worlds, captures, input and activity.
package page

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pagelens/pagelens/internal/cdp"
)

// Browser is the tabs of one connection.
type Browser struct {
	Settings
	conn      *cdp.Conn
	root      *cdp.Session
	documents atomic.Int32
	// Main is the space that the browser starts with.
	Main *Space

	// mu guards the state that events change, in the browser and in all its tabs.
	mu        sync.Mutex
	changed   chan struct{}
	tabs      []*Tab
	spaces    map[protocol.BrowserContextID]*Space
	transfers map[string]*download
	// borrowed are the host's own tabs that a guest has chosen.
	borrowed map[target.ID]bool
	interception
}

var autoAttach = target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}

// Attach takes charge of a browser's tabs, present and future, or as a guest of those that it opens.
func Attach(ctx context.Context, conn *cdp.Conn, settings Settings) (b *Browser, err error) {
	b = &Browser{
		Settings: settings, conn: conn, root: conn.Session(""), changed: make(chan struct{}),
		spaces: map[protocol.BrowserContextID]*Space{}, transfers: map[string]*download{}, borrowed: map[target.ID]bool{},
		interception: interception{logins: map[string]*url.Userinfo{}, answered: map[string]bool{}},
	}
	go apiScript() // while the browser starts
	b.Main = b.newSpace("")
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
	for _, login := range b.Logins {
		b.logins[Origin(login)] = login.User
	}
	if b.Guest {
		return b, b.visit(ctx)
	}
	b.Main.allowDownloads()
	b.intercept(b.root)
	return b, cdp.Do(ctx, b.root, target.SetAutoAttach, autoAttach)
}

// visit sets a guest up. Attaching to every new tab would hold up the host's, so it follows only its own pop-ups.
func (b *Browser) visit(ctx context.Context) error {
	on(b, b.root, target.TargetCreated, func(e target.EventTargetCreated) {
		if info := e.TargetInfo; info.Type == "page" && b.openerOf(info) != nil {
			b.attachTo(info.TargetID)
		}
	})
	cdp.Send(b.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true})
	version, err := cdp.Call(ctx, b.root, browser.GetVersion, protocol.Empty{})
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.Headed = !strings.Contains(version.UserAgent+version.Product, "Headless")
	b.mu.Unlock()
	if server, _ := b.proxyRules(); server != "" {
		b.Main, err = b.NewSpace(ctx) // only a new one can be given a proxy
		return err
	}
	b.Main.allowDownloads()
	return nil
}

func (b *Browser) attachTo(id target.ID) cdp.Reply[target.AttachToTargetResult] {
	return cdp.Send(b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
}

// openerOf returns the tab that has opened a new one, or nil.
func (b *Browser) openerOf(opened *target.Info) *Tab {
	at := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.id == opened.OpenerID })
	if at < 0 {
		// A click with a modifier key names no opener.
		at = slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.opening() && t.space == b.spaceOf(opened) && t.space.creating == 0 })
	}
	if at < 0 {
		return nil
	}
	return b.tabs[at]
}

// release lets a target run that is of no interest, such as a worker.
func (b *Browser) release(parent *cdp.Session, id target.SessionID) {
	// A service worker that is left before it has answered waits for ever.
	cdp.SendThen(b.conn.Session(string(id)), runtime.RunIfWaitingForDebugger, protocol.Empty{}, func(protocol.Empty) {
		cdp.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
	})
}

// on handles an event with the lock held, and then wakes whoever awaits a change.
func on[E any](b *Browser, s *cdp.Session, event protocol.Event[E], handle func(E)) {
	cdp.On(s, event, locked(b, handle))
}

func locked[E any](b *Browser, handle func(E)) func(E) {
	return func(e E) {
		b.mu.Lock()
		defer b.mu.Unlock()
		handle(e)
		close(b.changed)
		b.changed = make(chan struct{})
	}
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

// Ping returns once the browser has answered.
func (b *Browser) Ping(ctx context.Context) error {
	return cdp.Do(ctx, b.root, browser.GetVersion, protocol.Empty{})
}

// Quit asks the browser to write its profile and exit.
func (b *Browser) Quit() { cdp.Send(b.root, browser.Close, protocol.Empty{}) }
