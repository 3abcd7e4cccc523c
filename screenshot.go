package pagelens

import (
	"context"
	"fmt"
	"image"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/picture"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// MaxScreenshotSide is the most pixels that a screenshot has in either direction.
const MaxScreenshotSide = 16_000

// fieldsAlone captures all that can show a secret.
var fieldsAlone = page.CaptureOptions{Query: &page.Query{CSS: "input,textarea,select,iframe,frame"}, Alone: true}

// Screenshot is a picture of a page.
type Screenshot struct {
	PNG    []byte `json:"-"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	// Marks is the number of refs drawn on it.
	Marks int `json:"marks"`
	// Partial says what is cut off, if anything is.
	Partial string `json:"partial,omitzero"`
}

// Screenshot takes a picture of the viewport, of the [FullPage], or of the element [Within] a target.
// Secret fields are blacked out.
func (p *Page) Screenshot(ctx context.Context, options ...Option) (*Screenshot, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Screenshot, error) {
		capture := fieldsAlone
		if o.marks || o.within != nil {
			capture = page.CaptureOptions{}
		}
		doc, err := p.look(ctx, o, capture)
		if err != nil {
			return nil, err
		}
		area, partial := doc.Viewport(), ""
		if o.full {
			area = wholePage(doc)
		}
		if n := o.Scope.Node; n != nil {
			if o.Scope.IsRun() {
				return nil, &UsageError{"that is a fold, not an element", "give the ref of something in it"}
			}
			if visibleBox(n) != n.Box {
				// It is in a pane that must scroll to it.
				document := n.Key.Document
				defer func() { _ = page.Tell(ctx, p.tab(), document, "scrollBack") }() // the picture is taken by then
				if doc, n, err = p.revealed(ctx, n); err != nil {
					return nil, err
				}
			}
			if area = visibleBox(n).Within(wholePage(doc)); area.Empty() {
				return nil, &NotActionableError{Element: p.element(doc, n), Reason: "without a size of its own", Advice: "name something in it, or around it"}
			}
			if area != n.Box {
				partial = "only the part that its pane or the page shows is in it"
			}
		}
		shot, err := p.shoot(ctx, doc, area, o.marks)
		if err == nil && shot.Partial == "" {
			shot.Partial = partial
		}
		return shot, err
	})
}

func (p *Page) revealed(ctx context.Context, n *snapshot.Node) (*snapshot.Document, *snapshot.Node, error) {
	if _, err := page.Ask[any](ctx, p.tab(), n.Key, "revealAlone", "nearest"); err != nil {
		return nil, nil, err
	}
	doc, err := p.capture(ctx, page.CaptureOptions{Query: &page.Query{ID: n.Key.ID, Document: n.Key.Document}})
	if err != nil {
		return nil, nil, err
	}
	if n = doc.Node(n.Key); n == nil {
		return nil, nil, &NotFoundError{What: "the target any more, once it was scrolled to"}
	}
	return doc, n, nil
}

func wholePage(doc *snapshot.Document) Box {
	s := doc.Scroll
	return Box{X: int32(-s.X), Y: int32(-s.Y), Width: doc.Width + int32(s.MaxX), Height: doc.Height + int32(s.MaxY)}
}

// visibleBox is the part of a node that the panes and frames around it show.
func visibleBox(n *snapshot.Node) Box {
	box := n.Box
	escaped := false // a menu may stand out of the pane that it is in
	for around := range n.Lineage() {
		// A grid's pinned cell is on screen beside the pane of its row.
		pinned := n.Is(snapshot.OnScreen) && box.Within(around.Box).Empty()
		if around != n && (around.IsFrame() || around.Scroll != nil && !escaped && !pinned) {
			box = box.Within(around.Box)
		}
		escaped = escaped || around.Is(snapshot.Positioned) && n.Is(snapshot.OnScreen) && box.Within(around.Parent.Box) != box
	}
	return box
}

func (p *Page) shoot(ctx context.Context, doc *snapshot.Document, area Box, marked bool) (*Screenshot, error) {
	shot := &Screenshot{}
	if area.Width > MaxScreenshotSide || area.Height > MaxScreenshotSide {
		shot.Partial = fmt.Sprintf("it is cut to %d pixels, from %d×%d; scroll, and take the viewport or an element", MaxScreenshotSide, area.Width, area.Height)
		area.Width, area.Height = min(area.Width, MaxScreenshotSide), min(area.Height, MaxScreenshotSide)
	}
	var err error
	if shot.PNG, err = p.tab().Screenshot(ctx, doc, area); err != nil {
		return nil, err
	}
	var secrets []image.Rectangle
	var marks []picture.Mark
	for _, n := range doc.Nodes {
		if n.Class != snapshot.Control {
			continue
		}
		box := visibleBox(n).Within(area)
		if box.Empty() {
			continue
		}
		placed := image.Rect(int(box.X-area.X), int(box.Y-area.Y), int(box.Right()-area.X), int(box.Bottom()-area.Y))
		if showsSecret(n) {
			secrets = append(secrets, placed)
		}
		if marked && !n.Is(snapshot.Redundant) && !n.States.Has(snapshot.Covered|snapshot.Inert) {
			marks = append(marks, picture.Mark{Ref: p.refs.Show(doc, n), Box: placed})
		}
	}
	if shot.Width, shot.Height, shot.Marks = int(area.Width), int(area.Height), len(marks); len(secrets)+len(marks) > 0 {
		shot.PNG, err = picture.Draw(shot.PNG, secrets, marks)
	}
	return shot, err
}

// PDF prints the page, with its secret fields blank.
func (p *Page) PDF(ctx context.Context) ([]byte, error) {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	return onPage(ctx, p, func(ctx context.Context) ([]byte, error) {
		doc, err := p.look(ctx, &options{}, fieldsAlone)
		if err != nil {
			return nil, err
		}
		var secrets []snapshot.Key
		for _, n := range doc.Nodes {
			if showsSecret(n) {
				secrets = append(secrets, n.Key)
			}
		}
		return p.tab().PDF(ctx, secrets)
	})
}

// showsSecret is false for a password field, which shows only dots.
func showsSecret(n *snapshot.Node) bool { return n.States.Has(snapshot.Filled) && n.Type != "password" }
