package pagelens

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Durable is a target that finds an element again in another visit, by what a person sees wherever that is enough.
type Durable struct {
	// Target, Role, In and Nth are as the CLI takes them.
	Target, Role, In string
	Nth              int
	// Selector is set where a tool that knows only ARIA roles and names would not find the element by those.
	Selector string
	// Positional says that nothing but its place tells it from others.
	Positional bool
}

// Durable describes the element that a target means now. For a ref that is gone, it describes what was last shown.
func (p *Page) Durable(ctx context.Context, target Target) (*Durable, error) {
	return onPage(ctx, p, func(ctx context.Context) (*Durable, error) {
		s := search{suits: isControl}
		found, err := p.await(ctx, target, s)
		if _, gone := errors.AsType[*RefError](err); gone && target.ref != nil && p.viewed != nil {
			if at := slices.IndexFunc(p.viewed.Nodes, func(n *snapshot.Node) bool { return p.refs.Number(n) == *target.ref }); at >= 0 {
				return p.durable(ctx, p.viewed, p.viewed.Nodes[at], s, true)
			}
		}
		if err != nil {
			return nil, err
		}
		return p.durable(ctx, found.doc, found.node(), s, true)
	})
}

// durable tries descriptions of a node on its own capture, the most lasting first, until one means it alone.
// One that is not narrowed has nothing but its Target.
func (p *Page) durable(ctx context.Context, doc *snapshot.Document, n *snapshot.Node, s search, narrowed bool) (*Durable, error) {
	s.doc = doc
	matches := func(d Durable) []*snapshot.Node {
		t, err := ParseTarget(d.Target)
		if t = t.Role(d.Role); d.In != "" && err == nil {
			var around Target
			around, err = ParseTarget(d.In)
			t = t.Inside(around)
		}
		if err != nil {
			return nil
		}
		found, err := p.locateAll(Exactly(ctx), t, s)
		if err != nil {
			return nil
		}
		return s.meant(t, found)
	}
	isIt := func(other *snapshot.Node) bool {
		return other.SameAs(n) || other.Class == snapshot.Text && other.Parent == n
	}
	selectors, err := p.tab().Selectors(ctx, []snapshot.Key{n.Element().Key})
	if err != nil {
		return nil, err
	}
	selector := selectors[0]

	var named Durable
	if label := n.Label(); label != "" && len(label) <= 300 && !n.IsUnseen() {
		named = Durable{Target: asName(label, isControl(n)), Selector: selector}
		places := []string{""}
		if narrowed && n.Class != snapshot.Text && n.Class != snapshot.Group {
			named.Role, places = cmp.Or(n.Role, n.Kind()), placesOf(doc, n)
		}
		for _, place := range places {
			d := named
			d.In = asName(place, false)
			if nodes := matches(d); len(nodes) > 0 && !slices.ContainsFunc(nodes, func(other *snapshot.Node) bool { return !isIt(other) }) {
				if d.Role != "" && goesByARIA(doc, n, place) {
					d.Selector = ""
				}
				return &d, nil
			}
		}
	}
	positional := strings.Contains(selector, ":nth-of-type(")
	if named.Nth = slices.IndexFunc(matches(named), isIt) + 1; named.Nth > 0 && narrowed && (positional || selector == "") {
		named.Positional = true
		return &named, nil
	}
	if selector == "" {
		return nil, &NotFoundError{What: "the element any more"}
	}
	return &Durable{Target: "css=" + selector, Positional: positional}, nil
}

// asName writes a page's text as a target. It must not pass for a ref or a selector, or for the direction of
// `scroll` or the time of `wait`.
func asName(text string, control bool) string {
	text = strings.Clone(snapshot.OneLine(text))
	t, err := ParseTarget(text)
	switch {
	case text == "" || err == nil && t.seen == Name(text).seen && !Direction(strings.ToLower(text)).Valid() && (text[0] < '0' || text[0] > '9'):
		return text
	case control:
		return "label=" + text
	}
	return "text=" + text
}

// placesOf returns the texts that might tell a node from others of its name, the best first. "" stands for none.
func placesOf(doc *snapshot.Document, n *snapshot.Node) []string {
	var places []string
	if isControl(n) {
		places = append(places, doc.Context(n))
	}
	for around := range n.Parent.Lineage() {
		if around.Leaves > 40 || len(places) > 20 || len(namesakes(doc, around, n)) > 1 {
			break
		}
		for item := range doc.Items(around) {
			if item != n && (!isControl(item) || item.IsLink()) {
				places = append(places, item.Name)
			}
		}
		places = append(places, around.Name)
	}
	places = slices.DeleteFunc(append(places, doc.Section(n)), func(text string) bool {
		return !snapshot.HasWord(text) || len(text) > 200 || strings.Contains(text, "…") || text == n.Name
	})
	// The only "Delete" of a list today must not be taken for that of another row tomorrow.
	row := n.Closest(func(at *snapshot.Node) bool { return at.IsEntry() && (at.Role == "row" || at.Role == "listitem") })
	if len(namesakes(doc, doc.Root, n)) > 1 || row != nil && isControl(n) && !takesText(n) && row.Closest((*snapshot.Node).IsChrome) == nil && doc.Context(n) != "" {
		return slices.Insert(places, min(len(places), 3), "")
	}
	return slices.Insert(places, 0, "")
}

func namesakes(doc *snapshot.Document, around, n *snapshot.Node) []*snapshot.Node {
	name := snapshot.Canonical(n.Name)
	return slices.DeleteFunc(slices.Clone(doc.Within(around)), func(other *snapshot.Node) bool {
		return other.Role != n.Role || other.Class != n.Class || snapshot.Canonical(other.Name) != name
	})
}

// goesByARIA reports whether a node's role and accessible name find it alone: in the page, or in the smallest
// block that has it and the text of a place.
func goesByARIA(doc *snapshot.Document, n *snapshot.Node, place string) bool {
	// These have a role in a snapshot that ARIA does not give them.
	special := n.Tag == "summary" || n.Tag == "label" || n.Is(snapshot.Editor) || n.States.Has(snapshot.Multiple) || n.Type == "file" || pickedFormats[n.Type] != ""
	if n.Role == "" || n.Name == "" || special || n.Is(snapshot.Hinted) || n.Key.Document != doc.Root.Key.Document {
		return false
	}
	around := doc.Root
	if place != "" {
		around = n.Closest(func(at *snapshot.Node) bool {
			return slices.ContainsFunc(doc.Within(at), func(inner *snapshot.Node) bool { return inner.Name == place && inner.Content() == place })
		})
	}
	return around != nil && len(namesakes(doc, around, n)) == 1
}
