package sifr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// DefaultBudget is in tokens.
const DefaultBudget = 4000

const (
	leastElement = 30 // tokens
	leastStyled  = 70
	textLimit    = 200
	maxBlocks    = 12
)

// Options say what a document lists.
type Options struct {
	Budget            int
	All, Styles, URLs bool
	Scope             snapshot.Scope
	Now               time.Time
	// Missing says what the capture itself lacks.
	Missing string
}

// Draft is a document whose elements are chosen, but still lack what only the page can tell.
type Draft struct {
	doc     *snapshot.Document
	options Options
	all     []*candidate
	ranked  []*candidate
	// clusters names each element that holds repeated rows or cards.
	clusters map[*snapshot.Node]string
	names    map[string]int
}

// Plan chooses what a document could list.
func Plan(d *snapshot.Document, o Options) *Draft {
	o.Budget, o.Scope.Node = cmp.Or(o.Budget, DefaultBudget), cmp.Or(o.Scope.Node, d.Root)
	draft := &Draft{doc: d, options: o, all: candidates(o.Scope, o.Styles), clusters: map[*snapshot.Node]string{}, names: map[string]int{}}
	if draft.ranked = rank(d, draft.all); !o.All {
		least := leastElement
		if o.Styles {
			least = leastStyled
		}
		draft.ranked = draft.ranked[:min(len(draft.ranked), o.Budget/least)]
	}
	return draft
}

// Keys are the elements that Finish needs selectors of, and looks if styles are asked for.
func (d *Draft) Keys() []snapshot.Key {
	keys := make([]snapshot.Key, len(d.ranked))
	for index, c := range d.ranked {
		keys[index] = c.node.Key
	}
	return keys
}

// Finish lists as much as the budget holds, and gives refs to that. It returns the document and its JSON.
func (d *Draft) Finish(refs *snapshot.Refs, selectors []string, looks []Looks) (*Document, string, error) {
	for index, c := range d.ranked {
		if c.selector = selectors[index]; looks != nil {
			c.looks = looks[index]
		}
	}
	d.ranked = slices.DeleteFunc(d.ranked, func(c *candidate) bool { return c.selector == "" })
	count := len(d.ranked)
	for first := true; !d.options.All; first = false {
		text, err := encode(d.document(count, refs.Preview))
		if err != nil {
			return nil, "", err
		}
		// The first round only has to tell how far off it is, and a sample does that.
		sample := len(text)
		if first && len(text) > 5*d.options.Budget {
			sample = min(sample, 6000)
		}
		size := tokens.Count(string(text[len(text)/2-sample/2:][:sample]))*len(text)/sample + 1
		if size <= d.options.Budget && sample == len(text) {
			break
		}
		if count == 0 {
			return nil, "", &snapshot.BudgetError{Budget: d.options.Budget, Least: size}
		}
		if size > d.options.Budget {
			count = min(count-1, count*d.options.Budget/size*97/100)
		}
	}
	document := d.document(count, func(nodes []*snapshot.Node) (numbers []int) {
		for _, n := range nodes {
			numbers = append(numbers, refs.Show(d.doc, n))
		}
		return numbers
	})
	text, err := encode(document)
	return document, string(text), err
}

// document lists the first so many of the ranked elements.
func (d *Draft) document(count int, number func([]*snapshot.Node) []int) *Document {
	listed := slices.SortedFunc(slices.Values(d.ranked[:count]), func(a, b *candidate) int { return cmp.Compare(a.node.Index, b.node.Index) })
	nodes := make([]*snapshot.Node, count)
	for index, c := range listed {
		nodes[index] = c.node
	}
	ids := make(map[*snapshot.Node]string, count)
	for index, ref := range number(nodes) {
		ids[nodes[index]] = fmt.Sprintf("%s%03d", nodes[index].ShortKind(), ref)
	}
	page := d.doc
	out := &Document{
		Version: Version, URL: snapshot.BareURL(page.URL), Title: snapshot.Shorten(page.Title, 150),
		Timestamp: d.options.Now.UTC().Format(time.RFC3339), Viewport: Viewport{page.Width, page.Height},
		LayoutBlocks: d.blocks(ids, count),
	}
	if page.Status >= 400 {
		out.Status = page.Status
	}
	clusters := map[*snapshot.Node]int{} // the index of each in out.Clusters
	for index, c := range listed {
		element := d.element(c)
		if entry := c.node.Closest(isRepeated); entry != nil && d.options.Scope.Node.Holds(entry.Parent) {
			if _, known := clusters[entry.Parent]; !known {
				clusters[entry.Parent] = len(out.Clusters)
				size := len(slices.DeleteFunc(slices.Clone(entry.Parent.Children), func(n *snapshot.Node) bool { return !isRepeated(n) }))
				out.Clusters = append(out.Clusters, Entry[Cluster]{d.clusterName(entry), Cluster{Size: size}})
			}
			cluster := &out.Clusters[clusters[entry.Parent]]
			if element.Cluster = cluster.Key; entry == c.node {
				cluster.Value.Listed++
			}
		}
		out.Elements = append(out.Elements, Entry[Element]{ids[c.node], element})
		if relations := relate(c, listed[max(0, index-12):index], ids); relations != (Relations{}) {
			out.Relations = append(out.Relations, Entry[Relations]{ids[c.node], relations})
		}
	}
	d.count(out, ids)
	return out
}

func (d *Draft) count(out *Document, ids map[*snapshot.Node]string) {
	counts := &out.Stats.SalienceCounts
	for _, c := range d.all {
		total, omitted := &counts.High, &out.Omitted.High
		if c.salience == Med {
			total, omitted = &counts.Med, &out.Omitted.Med
		} else if c.salience == Low {
			continue
		}
		if *total++; ids[c.node] == "" {
			*omitted++
		}
	}
	if out.Stats.TotalNodes = d.doc.Elements; d.options.Scope.Node != d.doc.Root {
		out.Stats.TotalNodes = len(slices.DeleteFunc(slices.Clone(d.doc.Within(d.options.Scope.Node)), func(n *snapshot.Node) bool { return n.Class == snapshot.Text }))
	}
	counts.Low = out.Stats.TotalNodes - counts.High - counts.Med
	if out.Omitted.High+out.Omitted.Med > 0 {
		out.Omitted.Hint = "give a block's id as the target, or use --all"
	}
	out.Omitted.Hint = strings.Trim(d.options.Missing+"; "+out.Omitted.Hint, "; ")
}

func (d *Draft) element(c *candidate) Element {
	n := c.node
	e := Element{Selector: c.selector, Kind: n.Kind(), Text: n.Name, Value: n.Value, Actions: actionsOf(n), Salience: c.salience}
	if n.Class != snapshot.Control && e.Text == "" && hasOwnText(n) {
		e.Text = n.Label()
	}
	if !d.options.All {
		e.Text, e.Value = snapshot.Shorten(e.Text, textLimit), snapshot.Shorten(e.Value, textLimit)
	}
	if d.options.URLs {
		e.Href = n.Href
	}
	e.States = (n.States &^ snapshot.Disabled).Names()
	e.Styles = Styles{Visible: !n.States.Has(snapshot.Covered) && !d.doc.Behind(n), Disabled: n.States.Has(snapshot.Disabled), Looks: c.looks}
	if d.options.Styles {
		e.Styles.Box = &n.Box
	}
	return e
}

func actionsOf(n *snapshot.Node) (can []Action) {
	switch {
	case n.Class != snapshot.Control:
	case n.Type == "file":
		can = []Action{Uploadable}
	case n.Role == "combobox" && n.Tag == "input":
		can = []Action{Fillable, Selectable}
	case n.Role == "combobox":
		can = []Action{Selectable}
	case n.IsToggle():
		can = []Action{Checkable}
	case n.IsField():
		can = []Action{Fillable}
	default:
		can = []Action{Clickable}
	}
	if n.IsDraggable() {
		can = append(can, Draggable)
	}
	if n.Scroll != nil {
		can = append(can, Scrollable)
	}
	return can
}

// clusterName goes by the section that the entries are in, as in "products-cards".
func (d *Draft) clusterName(entry *snapshot.Node) string {
	if d.clusters[entry.Parent] == "" {
		words := strings.FieldsFunc(strings.ToLower(d.doc.Section(entry)), func(r rune) bool { return !unicode.IsLetter(r) })
		noun := "cards"
		if entry.Role == "row" {
			noun = "rows"
		}
		name := strings.Join(append(words[:min(2, len(words))], noun), "-")
		if d.names[name]++; d.names[name] > 1 {
			name = fmt.Sprint(name, "-", d.names[name])
		}
		d.clusters[entry.Parent] = name
	}
	return d.clusters[entry.Parent]
}

// relate places an element by the nearest of the few before it that share its holder.
func relate(c *candidate, before []*candidate, ids map[*snapshot.Node]string) (r Relations) {
	if c.holder != nil {
		r.Inside = ids[c.holder.node]
	}
	const slack = 4 // pixels
	box := c.node.Box
	var above, left *snapshot.Node
	for _, other := range before {
		o := other.node
		switch {
		case other.holder != c.holder || o.Holds(c.node):
		case o.Box.Bottom() <= box.Y+slack && o.Box.X < box.Right() && box.X < o.Box.Right():
			if above == nil || o.Box.Bottom() > above.Box.Bottom() {
				above = o
			}
		case o.Box.Right() <= box.X+slack && o.Box.Y < box.Bottom() && box.Y < o.Box.Bottom():
			if left == nil || o.Box.Right() > left.Box.Right() {
				left = o
			}
		}
	}
	r.Below, r.RightOf = ids[above], ids[left]
	return r
}

// blocks sums up the outermost regions of the scope. A small budget gets only as many as it gets elements.
func (d *Draft) blocks(ids map[*snapshot.Node]string, listed int) []Block {
	blocks := []Block{}
	for _, c := range d.all {
		n := c.node
		if n.Class != snapshot.Region || c.holder != nil && c.holder.node.Role != "main" && c.holder.node != d.options.Scope.Node || len(blocks) >= min(maxBlocks, listed) {
			continue
		}
		block := Block{Role: n.Kind(), ID: ids[n], Contains: []string{}}
		for index := n.Index + 1; index < n.End && len(block.Contains) < 8; index++ {
			inner := d.doc.Nodes[index]
			kind := inner.Kind()
			switch {
			case inner.Class == snapshot.Region:
				index = inner.End - 1
			case inner.Class == snapshot.Text:
				kind = "text"
			case inner.Class == snapshot.Heading:
				kind = "heading"
			case inner.IsLink():
				kind, index = "link", inner.End-1
			case inner.Class != snapshot.Control && inner.Class != snapshot.Image:
				continue
			}
			if !slices.Contains(block.Contains, kind) {
				block.Contains = append(block.Contains, kind)
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}
