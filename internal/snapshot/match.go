package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// By is the part of an element that a query goes by.
type By uint8

// What a query can go by.
const (
	ByName By = iota // its name or its visible text
	ByLabel
	ByPlaceholder
	ByText
)

// Query asks for elements by what a person sees.
type Query struct {
	By      By
	Text    string // empty for any
	Role    string
	Partial bool
}

// HasRole reports whether a role, as a caller gives it, fits: an ARIA role, or the kind that views print.
func (n *Node) HasRole(role string) bool {
	role = strings.ToLower(role)
	return role == "" || n.Class != Text && (role == n.Role || role == n.Kind() || role == "textbox" && n.Role == "searchbox" ||
		role == "listbox" && n.Tag == "select" && n.States.Has(Multiple))
}

func (q Query) wordings(n *Node) []string {
	switch q.By {
	case ByLabel:
		if n.Class == Control || n.Class == Region {
			return []string{n.Name}
		}
		return nil
	case ByPlaceholder:
		return []string{n.Placeholder}
	case ByText:
		if n.Class == Control && n.Tag != "input" {
			return []string{n.Content()}
		}
	}
	if n.Class == Control && len(n.Children) > 0 && n.Tag != "select" && !n.Is(Editor) {
		return []string{n.Name, n.Content()}
	}
	if q.By == ByName && n.Placeholder != "" {
		return []string{n.Name, n.Placeholder}
	}
	return []string{n.Name}
}

// Find returns all that a query matches, in document order. Text inside a control, its label or a heading stands for that.
func (d *Document) Find(q Query) []*Node {
	wanted := Canonical(q.Text)
	matches := func(text string) bool {
		if text == "" || !q.Partial && len(text) > 4*len(wanted)+40 {
			return false
		}
		if q.Partial {
			return strings.Contains(strings.ToLower(OneLine(text)), wanted)
		}
		return Canonical(text) == wanted
	}
	// The fallbacks count only if no control has the whole text.
	var found, fallbacks []*Node
	for _, n := range d.Nodes {
		if n.Is(option) || n.Class == Group && q.Role == "" && n.Name == "" && !q.spansItems(n) {
			continue
		}
		switch {
		case q.Text == "":
		case n.Name == "" && (n.Class == Group || n.Class == Row || n.Class == Cell):
			if !matches(n.Content()) || q.Role == "" && d.anyMatches(n, matches) {
				continue
			}
		case !slices.ContainsFunc(q.wordings(n), matches):
			if n.Class == Control && q.By == ByName && n.HasRole(q.Role) && !n.Is(Redundant) && matches(withoutShortcut(n.Name)) {
				fallbacks = append(fallbacks, n)
			}
			continue
		}
		switch meant := d.standsFor(n); {
		case !meant.HasRole(q.Role) || meant.Is(Redundant):
		case meant.Holds(n) || q.Partial || Canonical(meant.Name) == wanted:
			found = append(found, meant)
		default:
			fallbacks = append(fallbacks, meant)
		}
	}
	if !slices.ContainsFunc(found, func(n *Node) bool { return n.Class == Control }) {
		found = append(found, fallbacks...)
	}
	return inDocumentOrder(found)
}

// withoutShortcut returns a name without the keys that end it, as in "Save (Ctrl+S)" or "Edit [e]", or else "".
func withoutShortcut(name string) string {
	at := strings.LastIndexByte(name, ' ')
	keys := strings.ToLower(strings.Trim(name[at+1:], "()"))
	modifier, _, chord := strings.Cut(strings.TrimPrefix(keys, "["), "+")
	if at > 0 && (len(keys) == 3 && keys[0] == '[' && keys[1] >= 'a' && keys[2] == ']' || chord && slices.Contains([]string{"ctrl", "alt", "shift", "cmd"}, modifier)) {
		return name[:at]
	}
	return ""
}

// spansItems reports whether a block's text is one line made of several items, as a sentence with a link in it is.
func (q Query) spansItems(n *Node) bool {
	return (q.By == ByName || q.By == ByText) && len(n.Children) > 1 && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.Is(Inline) })
}

func (d *Document) anyMatches(n *Node, matches func(string) bool) bool {
	return slices.ContainsFunc(d.Within(n)[1:], func(inner *Node) bool { return matches(inner.Name) })
}

func (d *Document) standsFor(n *Node) *Node {
	if control := n.Closest(func(at *Node) bool { return at.Class == Control && (!at.Is(Redundant) || at.Content() == "") }); control != nil {
		return control
	}
	if label := n.Closest(func(at *Node) bool { return at.labelOf != 0 }); label != nil {
		if field := d.Node(Key{label.Key.Document, label.labelOf}); field != nil {
			return field
		}
	}
	if heading := n.Closest(func(at *Node) bool { return at.Class == Heading }); heading != nil {
		return heading
	}
	return n
}

// Near keeps the candidates that are in the same row, card or section as an anchor, such as a row's title.
func (d *Document) Near(candidates, anchors []*Node) []*Node {
	var kept []*Node
	for _, anchor := range anchors {
		for around := range anchor.Lineage() {
			inside := slices.DeleteFunc(slices.Clone(candidates), func(n *Node) bool { return !around.Holds(n) })
			if len(inside) > 0 {
				kept = append(kept, d.underAnchor(inside, anchor, around)...)
				break
			}
			// The entry has no such control, and that of the next one must not stand in for it.
			if around.IsEntry() && !slices.ContainsFunc(candidates, func(n *Node) bool { return d.sharesRecord(n, anchor) }) {
				break
			}
		}
	}
	return inDocumentOrder(kept)
}

func inDocumentOrder(nodes []*Node) []*Node {
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(a.Index, b.Index) })
	return slices.Compact(nodes)
}

func (d *Document) sharesRecord(n, anchor *Node) bool {
	if n.Class != Control {
		return false
	}
	s, ok := d.record(n)
	return ok && s.from <= anchor.Index && anchor.Index < s.to
}

// underAnchor picks from the candidates in the smallest block that has the anchor too.
func (d *Document) underAnchor(inside []*Node, anchor, block *Node) []*Node {
	if block == anchor || block.Is(Record) {
		return inside
	}
	if anchor.Class == Heading {
		// A heading stands for all up to the next of its level.
		end := block.End
		for _, n := range d.Nodes[anchor.End:block.End] {
			if n.Class == Heading && n.Level <= anchor.Level {
				end = n.Index
				break
			}
		}
		if under := slices.DeleteFunc(slices.Clone(inside), func(n *Node) bool { return n.Index < anchor.Index || n.Index >= end }); len(under) > 0 || end < block.End {
			return under
		}
	}
	return slices.DeleteFunc(inside, func(n *Node) bool {
		if d.sharesRecord(n, anchor) {
			return false
		}
		own := n.Closest(func(at *Node) bool { return at.IsEntry() && !at.Holds(anchor) })
		caption := anchor.Closest(func(at *Node) bool { return at.Tag == "legend" || at.Tag == "caption" })
		return caption == nil && (own != nil || len(d.Twins(n)) > 1 || block.Tag == "body" || block.Tag == "html")
	})
}

// Nearest returns the controls whose names are most like a text.
func (d *Document) Nearest(text string, suits func(*Node) bool, count int) []*Node {
	wanted := Canonical(text)
	distances := map[*Node]int{}
	var near []*Node
	for _, n := range d.Nodes {
		if n.Class != Control || n.Is(Redundant) || n.Name == "" || !suits(n) {
			continue
		}
		name := Canonical(Shorten(n.Name, listName))
		distance := 100 * levenshtein.ComputeDistance(wanted, name) / max(len([]rune(wanted)), len([]rune(name)), 1)
		if strings.Contains(name, wanted) || len(name) > 2 && strings.Contains(wanted, name) {
			distance /= 4
		}
		if distance <= 60 || d.Root.Controls <= int32(count) {
			near, distances[n] = append(near, n), distance
		}
	}
	slices.SortStableFunc(near, func(a, b *Node) int { return distances[a] - distances[b] })
	return near[:min(count, len(near))]
}

// Obstacle returns what covers a node, as a person would name it: the modal, dialog, banner or control that holds
// the element which a hit test found. The lineage is that element and all that hold it.
func (d *Document) Obstacle(n *Node, lineage []Key) (obstacle *Node) {
	if d.Behind(n) {
		for _, modal := range d.Nodes {
			if modal.Kind() == "dialog" && !d.Behind(modal) {
				obstacle = modal
			}
		}
		if obstacle != nil {
			return obstacle
		}
	}
	for _, key := range lineage {
		at := d.Node(key)
		if at == nil {
			continue
		}
		if at.Holds(n) {
			break
		}
		if obstacle == nil || at.Class == Control || at.Is(Positioned) || at.Kind() == "dialog" {
			obstacle = at
		}
		if at.Kind() == "dialog" {
			break
		}
	}
	return obstacle
}

// Only returns the node itself if it passes a test, or else the one thing in it, or the field of its label, that does.
func (d *Document) Only(n *Node, test func(*Node) bool) (only *Node) {
	if n.IsUnseen() {
		return nil
	}
	if n = d.standsFor(n); test(n) {
		return n
	}
	for _, inner := range d.Within(n) {
		if test(inner) {
			if only != nil {
				return nil
			}
			only = inner
		}
	}
	return only
}
