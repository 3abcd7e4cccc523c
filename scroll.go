package pagelens

import (
	"context"
	"fmt"
	"math"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Direction is where to scroll.
type Direction string

// The directions.
const (
	Down   Direction = "down"
	Up     Direction = "up"
	Left   Direction = "left"
	Right  Direction = "right"
	Top    Direction = "top"
	Bottom Direction = "bottom"
)

// vector returns the direction's signs across and down, which are both 0 if it is none.
func (d Direction) vector() (across, down int) {
	switch d {
	case Down, Bottom:
		down = 1
	case Up, Top:
		down = -1
	case Right:
		across = 1
	case Left:
		across = -1
	}
	return across, down
}

// Valid reports whether it is one of the directions.
func (d Direction) Valid() bool {
	across, down := d.vector()
	return across != 0 || down != 0
}

// Scroll moves the page by so many pixels, or by most of a screen for 0, and replies with what came into view.
// If the page itself does not scroll, its largest pane does. [Within] names a pane, or anything in it.
func (p *Page) Scroll(ctx context.Context, direction Direction, pixels int, options ...Option) (*Change, error) {
	across, down := direction.vector()
	if !direction.Valid() || pixels < 0 {
		return nil, &UsageError{fmt.Sprintf("cannot scroll %q by %d", direction, pixels), "scroll down, up, left, right, top or bottom, by a positive number of pixels"}
	}
	a := action{verdict: "scrolled " + string(direction), target: gather(options).within, anyState: true, unaimed: true}
	a.input = func(ctx context.Context, s *step) error {
		pane := paneOf(s.doc, s.node, down != 0)
		s.node = nil
		distance := pixels
		if direction == Top || direction == Bottom {
			distance = math.MaxInt32 / 2
		}
		moved, err := p.scrollPane(ctx, s.doc, pane, across, down, distance)
		if err == nil && moved {
			s.stateful, s.verify = true, func(context.Context, *step) error {
				if now := s.after.Node(pane.Key); now != nil && now.Scroll != nil {
					s.verdict += fmt.Sprintf(" in %v: %v", p.element(s.after, now), now.Scroll)
				} else if down != 0 {
					s.verdict += ": " + s.after.Scroll.String()
				}
				return nil
			}
		} else if err == nil {
			s.verdict = "cannot scroll further " + map[int]string{-1: "up", 0: string(direction), 1: "down"}[down]
		}
		return err
	}
	return p.act(ctx, a, options)
}

// paneOf returns what scrolls around a node. Without a node that is the page, or else the largest pane in view.
func paneOf(doc *snapshot.Document, n *snapshot.Node, vertical bool) *snapshot.Node {
	scrolls := func(s *snapshot.Scroll) bool { return s != nil && (vertical && s.MaxY > 4 || !vertical && s.MaxX > 4) }
	candidates := doc.Nodes
	if n != nil {
		if pane := n.Closest(func(at *snapshot.Node) bool { return scrolls(at.Scroll) }); pane != nil {
			return pane
		}
		candidates = doc.Within(n)
	} else if scrolls(&doc.Scroll) && !doc.Modal && (!vertical || doc.Scroll.MaxY > 100) {
		return doc.Root
	}
	best, largest := doc.Root, int32(0)
	for _, pane := range candidates {
		if size := min(pane.Box.Width, doc.Width) * min(pane.Box.Height, doc.Height); scrolls(pane.Scroll) && (n != nil || pane.Is(snapshot.OnScreen)) && !doc.Behind(pane) && size > largest {
			best, largest = pane, size
		}
	}
	return best
}

// scrollPane scrolls a pane by a distance, or by most of its size for 0, and waits until the page has heard of it.
func (p *Page) scrollPane(ctx context.Context, doc *snapshot.Document, pane *snapshot.Node, across, down, distance int) (moved bool, err error) {
	box, key := pane.Box, pane.Key
	if pane == doc.Root {
		box = doc.Viewport()
	} else if pane.IsFrame() && len(pane.Children) > 0 {
		key = snapshot.Key{Document: pane.Children[0].Key.Document}
	}
	if distance == 0 && down != 0 {
		distance = int(min(box.Height, doc.Height)) * 85 / 100
	} else if distance == 0 {
		distance = int(min(box.Width, doc.Width)) * 85 / 100
	}
	if moved, err = page.Ask[bool](ctx, p.tab(), key, "scrollPane", across*distance, down*distance); err != nil {
		return false, err
	}
	if !moved && pane == doc.Root && doc.Scroll.MaxY <= 4 {
		// Slides and maps move by a wheel listener of their own.
		x, y := box.Center()
		distance = min(distance, int(doc.Height))
		err = p.tab().Wheel(ctx, float64(x), float64(y), float64(across*distance), float64(down*distance))
	}
	if err == nil {
		err = page.Tell(ctx, p.tab(), key.Document, "nextFrame")
	}
	return moved, err
}

// ScrollTo brings an element to the middle of the screen, and replies with what came into view.
func (p *Page) ScrollTo(ctx context.Context, target Target, options ...Option) (*Change, error) {
	return p.act(ctx, action{
		verdict: "scrolled to", target: &target, search: search{partial: true, run: true}, anyState: true, unaimed: true, stateful: true,
		input: func(ctx context.Context, s *step) error {
			alignment := "center"
			if s.node.Class == snapshot.Heading || s.node.Box.Height > s.doc.Height {
				alignment = "start"
			}
			if _, err := page.Ask[any](ctx, p.tab(), s.node.Key, "reveal", alignment); err != nil {
				return err
			}
			return page.Tell(ctx, p.tab(), s.doc.Root.Key.Document, "nextFrame")
		},
	}, options)
}
