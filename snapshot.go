package pagelens

import (
	"context"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Item is an entry of a snapshot, as data.
type Item = snapshot.Item

// Box is a rectangle in CSS pixels, from the top left of the viewport.
type Box = snapshot.Box

// Snapshot is a view of a page.
type Snapshot struct {
	Title, URL string
	// Status is that of the page's HTTP response, or 0.
	Status int
	// Text is the view as a model reads it.
	Text string

	view *snapshot.View
}

func (s *Snapshot) String() string { return s.Text }

// Items returns what Text shows, as a tree.
func (s *Snapshot) Items() []*Item { return s.view.Items() }

func newSnapshot(doc *snapshot.Document, view *snapshot.View) *Snapshot {
	return &Snapshot{doc.Title, doc.URL, doc.Status, view.Text, view}
}

// Snapshot shows the page. By default that is a small page whole, or else what is on screen and an outline of
// the rest, in at most 2,000 tokens. All that is left out is in a fold, which [Within] opens.
func (p *Page) Snapshot(ctx context.Context, options ...Option) (*Snapshot, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Snapshot, error) {
		if o.within == nil {
			p.viewed, p.settled = nil, nil // two trees of a large page would double the memory
		}
		doc, view, err := p.render(ctx, o)
		if err != nil {
			return nil, err
		}
		p.saw(doc, o)
		return newSnapshot(doc, view), p.stamp(ctx, o, view.Shown)
	})
}

// List shows only the controls, flat and numbered by their refs, with the targets of links. It has no budget.
func (p *Page) List(ctx context.Context, options ...Option) (*Snapshot, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Snapshot, error) {
		doc, err := p.look(ctx, o, page.CaptureOptions{URLs: true})
		if err != nil {
			return nil, err
		}
		view := snapshot.RenderList(doc, p.refs, o.Options)
		p.saw(doc, o)
		return newSnapshot(doc, view), p.stamp(ctx, o, view.Shown)
	})
}

// saw makes a view of the whole page the one that later changes are told against.
func (p *Page) saw(doc *snapshot.Document, o *options) {
	if o.Scope.Node == nil {
		p.viewed, p.settled, p.roamed = doc, doc, false
	}
}

// scrolledUnseen reports whether the page may have been scrolled since the last view or action.
func (p *Page) scrolledUnseen(doc *snapshot.Document) bool {
	return p.settled == nil || doc.ScrolledFrom(p.settled)
}

// look captures the page for a view, and sets the view's scope.
func (p *Page) look(ctx context.Context, o *options, capture page.CaptureOptions) (*snapshot.Document, error) {
	if o.Budget < 0 {
		return nil, &UsageError{"a budget cannot be negative", "give the most tokens to use, such as 1000"}
	}
	if failed := p.tab().LoadFailure(); failed != nil {
		return nil, &NavigationError{p.withoutSecrets(failed.URL), failed.Reason}
	}
	if o.within == nil {
		return p.capture(ctx, capture)
	}
	found, err := p.await(ctx, *o.within, search{capture: capture, run: true})
	if err != nil {
		return nil, err
	}
	if o.Scope = found.scope; !o.Scope.IsRun() {
		o.Scope.Node = o.Scope.Node.Element()
	}
	return found.doc, nil
}

// render looks at the page and lays out the view that the options ask for.
func (p *Page) render(ctx context.Context, o *options) (*snapshot.Document, *snapshot.View, error) {
	doc, err := p.look(ctx, o, o.capture())
	if err != nil {
		return nil, nil, err
	}
	view, err := snapshot.Render(doc, p.refs, o.Options)
	return doc, view, err
}

func (p *Page) stamp(ctx context.Context, o *options, shown func() map[int]*snapshot.Node) error {
	if !o.stamp {
		return nil
	}
	byDocument := map[int32][][2]int{}
	for ref, n := range shown() {
		byDocument[n.Key.Document] = append(byDocument[n.Key.Document], [2]int{int(n.Key.ID), ref})
	}
	for document, refs := range byDocument {
		if err := page.Tell(ctx, p.tab(), document, "stamp", refs); err != nil {
			return err
		}
	}
	return nil
}

// Diff shows only what has changed since the caller's last view. If that was of another page, it shows the new one.
func (p *Page) Diff(ctx context.Context, options ...Option) (*Snapshot, error) {
	o := gather(options)
	if o.within != nil {
		return nil, &UsageError{"a diff is of the whole page", "leave out the target"}
	}
	return onPage(ctx, p, func(ctx context.Context) (*Snapshot, error) {
		doc, err := p.look(ctx, o, o.capture())
		if err != nil {
			return nil, err
		}
		c := compare(p.viewed, doc)
		c.revealIf(c.scrolled() && (p.roamed || p.scrolledUnseen(doc)))
		o.Onward = p.acted
		view, err := c.render(p.refs, o.Options)
		if err != nil {
			return nil, err
		}
		if view.Text == "" {
			view.Text = c.noChange()
		}
		p.saw(doc, o)
		return newSnapshot(doc, view), p.stamp(ctx, o, view.Shown)
	})
}
