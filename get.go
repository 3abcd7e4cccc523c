package pagelens

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// about runs a function on the one element that a target means, once there is one. The capture may be of that alone.
func about[R any](ctx context.Context, p *Page, target Target, s search, run func(context.Context, *located) (R, error)) (R, error) {
	return onPage(ctx, p, func(ctx context.Context) (result R, err error) {
		found := p.peek(ctx, target, s)
		if found == nil {
			if found, err = p.await(ctx, target, s); err != nil {
				return result, err
			}
		}
		return run(ctx, found)
	})
}

// peek captures only the element that a target means, or returns nil if it takes the whole page to tell which that is.
func (p *Page) peek(ctx context.Context, t Target, s search) *located {
	byKey := func(doc *snapshot.Document) bool {
		n := p.plainly(doc, t, s)
		if n == nil || n.Key.ID <= 0 {
			return false
		}
		t, s.hidden = Target{selector: &page.Query{ID: n.Key.ID, Document: n.Key.Document}}, false
		return true
	}
	if t.nth < 0 || !t.isBareSelector() && !p.tab().Presume(byKey) {
		return nil
	}
	found, err := p.locateAll(ctx, t, search{capture: page.CaptureOptions{Alone: true}})
	if err != nil {
		return nil // the long way meets it again, and explains it
	}
	if found.nodes = t.picked(s.meant(t, found)); len(found.nodes) != 1 || found.node().IsUnseen() && !s.hidden {
		return nil
	}
	return found
}

// Text returns the text that a person sees in an element, with a line for each block.
func (p *Page) Text(ctx context.Context, target Target) (string, error) {
	return about(ctx, p, target, search{}, func(_ context.Context, found *located) (string, error) {
		n := found.node()
		switch text := n.Content(); {
		case n.States.Has(snapshot.Filled):
			return "filled", nil
		case n.Value != "":
			return n.Value, nil
		case n.Tag == "select":
			return strings.Join(choicesOf(n), "\n"), nil // with none chosen, it is a box that shows them all
		case text == "" && n.Tag == "input" && n.Role == "button":
			return n.Name, nil
		default:
			return text, nil
		}
	})
}

// Value returns what a field or an editor holds. For a password, card number or one-time code that is "filled".
func (p *Page) Value(ctx context.Context, target Target) (string, error) {
	s := search{suits: (*snapshot.Node).IsField, hidden: true}
	refuse := func(ctx context.Context, reason, advice string) error {
		found, err := p.await(ctx, target, s) // a ref is given from the whole page
		if err != nil {
			return err
		}
		return &NotActionableError{Element: p.element(found.doc, found.node()), Reason: reason, Advice: advice}
	}
	return about(ctx, p, target, s, func(ctx context.Context, found *located) (string, error) {
		n := found.node()
		f, err := p.field(ctx, n.Key)
		switch {
		case err != nil:
			return "", err
		case f.Secret && f.Value != "" || p.browser.space.Secrets().In(f.Value) && f.Type == "hidden":
			return "filled", nil
		case f.Partial:
			return "", refuse(ctx, "an editor that draws only some of its lines", "`get text` gives those; for all, ask the editor's own API with `eval`")
		case isToggle(n):
			return fmt.Sprint(n.States.Has(snapshot.Checked | snapshot.Pressed)), nil
		case f.Kind != "" || f.Value != "" || f.Type != "":
			return p.masked(f.Value), nil
		case n.IsField():
			return n.Content(), nil
		}
		return "", refuse(ctx, "not a field", "use `get text`")
	})
}

// HTML returns an element's markup, with the values of secret fields replaced by "filled".
func (p *Page) HTML(ctx context.Context, target Target) (string, error) {
	return about(ctx, p, target, search{hidden: true}, func(ctx context.Context, found *located) (string, error) {
		markup, err := page.Ask[string](ctx, p.tab(), found.node().Key, "htmlOf")
		return p.masked(markup), err
	})
}

// Attribute returns an attribute of an element. It is a [NotFoundError] if the element has none of this name.
func (p *Page) Attribute(ctx context.Context, target Target, name string) (string, error) {
	return about(ctx, p, target, search{suits: isControl, hidden: true}, func(ctx context.Context, found *located) (string, error) {
		value, err := page.Ask[*string](ctx, p.tab(), found.node().Key, "attributeOf", name)
		if err != nil {
			return "", err
		}
		if value == nil {
			return "", &NotFoundError{What: fmt.Sprintf("the attribute %q on %v", name, target), Advice: "`get html` shows those it has"}
		}
		return p.masked(*value), nil
	})
}

// Box returns where an element is, in the viewport.
func (p *Page) Box(ctx context.Context, target Target) (Box, error) {
	return about(ctx, p, target, search{suits: isControl}, func(_ context.Context, found *located) (Box, error) {
		return found.node().Box, nil
	})
}

func (p *Page) matches(ctx context.Context, target Target) ([]*snapshot.Node, error) {
	return onPage(ctx, p, func(ctx context.Context) ([]*snapshot.Node, error) {
		found, err := p.locateAll(ctx, target, search{capture: page.CaptureOptions{Alone: target.isBareSelector()}})
		if stale, ok := errors.AsType[*RefError](err); ok && p.refs.Issued(stale.Ref) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		nodes := outerOrInner(found.nodes, false)
		if target.selector != nil {
			nodes = found.nodes
		}
		return target.picked(nodes), nil
	})
}

// Count returns how many elements a target matches now. A selector counts hidden ones too.
func (p *Page) Count(ctx context.Context, target Target) (int, error) {
	nodes, err := p.matches(ctx, target)
	return len(nodes), err
}

// Visible reports whether a person could see a target now, by scrolling if need be.
func (p *Page) Visible(ctx context.Context, target Target) (bool, error) {
	nodes, err := p.matches(ctx, target)
	return slices.ContainsFunc(nodes, func(n *snapshot.Node) bool { return !n.IsUnseen() }), err
}

// Eval runs a script in the page's own world, awaits a promise, and returns the whole value as JSON.
// It is the only call that can return a secret.
func (p *Page) Eval(ctx context.Context, script string) (json.RawMessage, error) {
	return onPage(ctx, p, func(ctx context.Context) (json.RawMessage, error) {
		value, err := p.tab().Eval(ctx, script)
		if thrown, ok := errors.AsType[*page.ScriptError](err); ok {
			return nil, &ScriptError{thrown.Message}
		}
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, &TimeoutError{Waiting: "the script's result"}
		}
		return value, err
	})
}
