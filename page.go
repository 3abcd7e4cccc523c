package pagelens

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Page is a tab. It is safe for concurrent use; calls take turns.
type Page struct {
	browser *Browser
	number  int
	// inner is replaced when a page that hangs must be left.
	inner atomic.Pointer[page.Tab]
	turn  chan struct{}

	refs *snapshot.Refs
	// viewed is the page as the caller last saw it, and settled as it was after the last view or action.
	viewed, settled *snapshot.Document
	// roamed says that between those two it was scrolled, and not just to reach a target.
	roamed bool
	// acted says that the page was reached by an action, and not by its address.
	acted bool
	// interrupted is the action that a dialog has held up.
	interrupted *step
}

func newPage(b *Browser, tab *page.Tab, number int) *Page {
	p := &Page{browser: b, number: number, turn: make(chan struct{}, 1), refs: snapshot.NewRefs(b.counter)}
	p.inner.Store(tab)
	return p
}

func (p *Page) tab() *page.Tab { return p.inner.Load() }

// Number tells it from the browser's other tabs, and never changes.
func (p *Page) Number() int { return p.number }

// Browser returns the browser that the tab is in.
func (p *Page) Browser() *Browser { return p.browser }

// Blank reports whether no page has ever come into the tab.
func (p *Page) Blank() bool { return p.tab().Blank() }

// Activate makes it the current tab.
func (p *Page) Activate() {
	p.tab().Activate()
	p.browser.mu.Lock()
	defer p.browser.mu.Unlock()
	p.browser.current = p
}

// Close closes the tab.
func (p *Page) Close(ctx context.Context) error {
	if p.Borrowed() {
		return &DeniedError{fmt.Sprintf("tab %d is the user's own", p.number), "leave it open"}
	}
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	return explain(p.tab().Close(ctx))
}

// inTurn runs a call once the earlier ones have ended, within its deadline.
func inTurn[R any](ctx context.Context, p *Page, timeout time.Duration, run func(context.Context) (R, error)) (result R, err error) {
	ctx, cancel := withDeadline(ctx, timeout)
	defer cancel()
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return result, explain(context.Cause(ctx))
	}
	result, err = run(ctx)
	return result, explain(err)
}

// onPage runs a call that needs the page to answer. A dialog or a crash ends it at once.
func onPage[R any](ctx context.Context, p *Page, run func(context.Context) (R, error)) (R, error) {
	return inTurn(ctx, p, DefaultTimeout, func(ctx context.Context) (result R, err error) {
		ctx, leave, err := p.tab().Enter(ctx)
		if err != nil {
			return result, err
		}
		defer leave()
		return run(ctx)
	})
}

// capture returns the page as it is now, and keeps the refs in step with it.
func (p *Page) capture(ctx context.Context, options page.CaptureOptions) (*snapshot.Document, error) {
	p.refs.Forget(p.tab().TakeGoneDocuments())
	doc, err := p.tab().Capture(ctx, options)
	if err != nil {
		return nil, err
	}
	if !options.Alone {
		p.refs.Follow(doc)
	}
	doc.URL = p.withoutSecrets(doc.URL)
	return doc, nil
}

// element names a node for the caller, and so gives it a ref.
func (p *Page) element(doc *snapshot.Document, n *snapshot.Node) Element {
	if n.IsUnseen() {
		return Element{Ref: p.refs.Number(n), Kind: n.Kind(), item: "the element"}
	}
	shown := *n.Element()
	e := Element{Ref: p.refs.Show(doc, n.Element()), Kind: shown.Kind(), Name: strings.Clone(n.Label())}
	if n.Class == snapshot.Text {
		shown.Name = n.Name
	}
	e.item = snapshot.Describe(&shown, e.Ref)
	if n.Class == snapshot.Control && len(doc.Twins(n)) > 1 {
		e.Context = strings.Clone(doc.Context(n))
	}
	return e
}

func (p *Page) elements(doc *snapshot.Document, nodes []*snapshot.Node, limit int) []Element {
	var elements []Element
	for _, n := range nodes[:min(limit, len(nodes))] {
		elements = append(elements, p.element(doc, n))
	}
	return elements
}

// Tab is what a list of tabs says of one.
type Tab struct {
	Number  int    `json:"number"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
	// Host says that the tab is the attached browser's own.
	Host bool `json:"host,omitzero"`
}

// Info returns the tab's title and address. It works while a dialog is open or the page hangs.
func (p *Page) Info(ctx context.Context) (Tab, error) {
	return inTurn(ctx, p, DefaultTimeout, func(ctx context.Context) (Tab, error) {
		title, address, err := p.tab().Info(ctx)
		if masked := p.withoutSecrets(address); masked != address {
			title, address = p.withoutSecrets(title), masked // a page without a title goes by its address
		}
		return Tab{p.number, p.masked(title), address, p.browser.Current() == p, p.Borrowed()}, err
	})
}

func (t Tab) String() string {
	text := fmt.Sprintf("%d %s %s", t.Number, snapshot.Quote(snapshot.Shorten(t.Title, 100)), snapshot.BareURL(t.URL))
	if t.Host {
		text += " the user's"
	}
	if t.Current {
		text += " current"
	}
	return text
}

// Title returns the page's title.
func (p *Page) Title(ctx context.Context) (string, error) {
	return onPage(ctx, p, func(ctx context.Context) (string, error) {
		title, _, err := p.tab().Location(ctx)
		return p.masked(title), err
	})
}

// URL returns the page's address.
func (p *Page) URL(ctx context.Context) (string, error) {
	return onPage(ctx, p, func(ctx context.Context) (string, error) {
		_, address, err := p.tab().Location(ctx)
		return p.withoutSecrets(address), err
	})
}
