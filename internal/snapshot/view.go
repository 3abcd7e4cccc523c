package snapshot

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/tokens"
)

// Options say what a view shows.
type Options struct {
	// Budget is the most tokens to use. Zero asks for the default view, which uses up to DefaultBudget.
	Budget int
	// Spent is what the rest of the reply has taken from the budget.
	Spent                             int
	All, Interactive, URLs, Positions bool
	Scope                             Scope
	// LastPage is the page before a navigation. A header, menu or footer that is the same as there is folded.
	LastPage *Document
	// Onward says that an action has led to the page, whose footer and formatting buttons are then unlikely to be needed.
	Onward bool
}

// BudgetError says that a budget does not hold even the header and one fold.
type BudgetError struct{ Budget, Least int }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a budget of %d is too small: the header alone needs %d tokens", e.Budget, e.Least)
}

// View is a document as the caller is shown it.
type View struct {
	Text string

	layout  *layout
	parts   []part
	options *Options
}

// Render makes a view of a document, and gives refs to what it shows.
func Render(d *Document, refs *Refs, o Options) (*View, error) {
	head, top := d.Header()+"\n", d.Root
	if o.Scope.Node != nil {
		head, top = "", o.Scope.Node
	}
	l := arrange(d, top, &o)
	if run := o.Scope.run; run != nil {
		keep := make([]bool, len(l.atoms))
		for index, at := range l.atoms {
			place := position{at.node.Index, max(at.piece, 0)}
			keep[index] = !place.before(run.first) && !run.last.before(place)
		}
		l = l.filtered(keep)
	}
	if len(l.atoms) == 0 {
		head += "(nothing to see)"
		if o.Interactive {
			head = strings.Replace(head, "nothing to see", "no controls", 1)
		}
	}
	return l.render(head, refs, &o)
}

// Header is the lines that say which page this is.
func (d *Document) Header() string {
	header := fmt.Sprintf("Page: %s\nURL: %s\n", Quote(Shorten(d.Title, 150)), BareURL(d.URL))
	if d.Status >= 400 {
		header += fmt.Sprintf("Status: %d\n", d.Status)
	}
	if gate := d.Gate(); gate != "" {
		header += "Note: " + gate + "\n"
	}
	if d.Scroll.Y > 0 {
		header += "Scrolled: " + d.Scroll.String() + "\n"
	}
	return header
}

func (l *layout) render(head string, refs *Refs, o *Options) (*View, error) {
	refs.counter.mu.Lock()
	defer refs.counter.mu.Unlock()
	v := &View{layout: l, options: o}
	if o.All {
		v.parts = make([]part, len(l.atoms))
		for index := range v.parts {
			v.parts[index].atom = int32(index)
		}
		l.number(v.parts, refs, true)
		v.Text = string(l.print(append(make([]byte, 0, 32*len(l.atoms)), head...), v.parts, o))
		return v, nil
	}

	budget := o.Budget
	if budget == 0 {
		budget = DefaultBudget
	}
	room := budget - o.Spent - 1 // a reply ends in a line break
	aim := room - tokens.Estimate(head)
	p := newPlan(l, o)
	p.order(aim)
	// The plan goes by estimates. The exact count corrects them, once upwards and then only downwards.
	for round := 0; ; round++ {
		steps := p.fit(0, p.steps, aim)
		var estimate int
		v.parts, estimate = p.parts(steps)
		l.number(v.parts, refs, false)
		v.Text = string(l.print([]byte(head), v.parts, o))
		if steps == p.steps && tokens.Fits(v.Text, room) {
			break
		}
		count := tokens.Count(v.Text)
		if count <= room && (round > 0 || count > room*97/100) {
			break
		}
		if count > room && steps == 0 {
			return nil, &BudgetError{budget, count + o.Spent + 1}
		}
		aim = int(math.Floor(float64(estimate) * float64(room) / float64(count) * (1 - 0.01*float64(round))))
		if count > room {
			aim = min(aim, estimate-1)
		}
	}
	l.number(v.parts, refs, true)
	return v, nil
}

// number gives the parts their refs. Unless that is final, it only tells what they would be.
func (l *layout) number(parts []part, refs *Refs, final bool) {
	next := refs.counter.last
	for index := range parts {
		p := &parts[index]
		at := &l.atoms[p.atom]
		var known *meaning
		switch {
		case p.to != 0 && !l.foldsOne(*p):
			if final {
				p.number = refs.showRun(l.runOf(*p))
				continue
			}
			known = refs.byRun[l.runOf(*p)]
		case at.is(plain):
			continue
		case final:
			p.number = refs.show(l.doc, at.node)
			continue
		default:
			known = refs.current(l.doc, at.node)
		}
		if known != nil {
			p.number = known.number
		} else {
			next++
			p.number = next
		}
	}
}

func (l *layout) runOf(fold part) run {
	first, last := &l.atoms[fold.atom], &l.atoms[fold.to-1]
	within := l.doc.Root
	if first.parent >= 0 && l.atoms[first.parent].node.Class != Group {
		within = l.atoms[first.parent].node
	}
	end := anchorOf(last.node, max(last.piece, 0))
	if !last.is(plain) {
		end.piece = math.MaxInt32
	}
	return run{within.Key, anchorOf(first.node, max(first.piece, 0)), end}
}

// repeated reports whether a node is a header, menu or footer that the last page had too.
func (o *Options) repeated(d *Document, n *Node) bool {
	if o.LastPage == nil || !n.IsChrome() || n.Leaves < 4 {
		return false
	}
	return o.LastPage.chromeDigests()[d.digest(n)]
}

// skipped reports whether a node is a footer of links that the caller is not after.
func (o *Options) skipped(d *Document, n *Node) bool {
	return o.Onward && n.IsChrome() && n.Role == "contentinfo" && n.Leaves >= 4 &&
		!slices.ContainsFunc(d.Within(n), func(inner *Node) bool {
			return inner.Type == "submit" || inner.IsNotice() || inner.Role == "button" && inner.Is(OnScreen)
		})
}

func (d *Document) chromeDigests() map[uint64]bool {
	if d.chrome == nil {
		d.chrome = map[uint64]bool{}
		for _, n := range d.Nodes {
			if n.IsChrome() {
				d.chrome[d.digest(n)] = true
			}
		}
	}
	return d.chrome
}

// Memento returns an empty document that can still serve as a LastPage, so that a large tree need not be kept
// while the next page is captured.
func (d *Document) Memento() *Document {
	return &Document{Root: Unseen(Key{}), chrome: d.chromeDigests()}
}

func (d *Document) digest(region *Node) (sum uint64) {
	for n := range d.Items(region) {
		sum = sum*31 + maphash.String(seed, n.Name) + maphash.String(seed, n.Value)
	}
	return sum
}

// Shown returns the elements that have a ref in the view, by ref. Folded runs are left out.
func (v *View) Shown() map[int]*Node {
	shown := map[int]*Node{}
	for _, p := range v.parts {
		if p.number != 0 && (p.to == 0 || v.layout.foldsOne(p)) {
			shown[p.number] = v.layout.atoms[p.atom].node
		}
	}
	return shown
}

// Item is an entry of a view, as data.
type Item struct {
	// Ref is 0 for plain text.
	Ref int `json:"ref,omitzero"`
	// Kind is a tag, the role of a widget, "clickable", "text", or "section" or "more" for a folded run.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Text is what a control shows, where that says more than its name.
	Text        string   `json:"text,omitzero"`
	Type        string   `json:"type,omitzero"`
	Value       string   `json:"value,omitzero"`
	Placeholder string   `json:"placeholder,omitzero"`
	Href        string   `json:"href,omitzero"`
	States      []string `json:"states"`
	// Folded says how much is left out here. A view of the ref opens it.
	Folded string `json:"folded,omitzero"`
	// Change is "added" or "changed", in a diff.
	Change   string  `json:"change,omitzero"`
	Box      Box     `json:"box"`
	Children []*Item `json:"children"`
}

// Items returns the view as a tree.
func (v *View) Items() []*Item {
	l := v.layout
	root := &Item{Children: []*Item{}}
	made := map[int32]*Item{-1: root}
	var last *Item
	for _, p := range v.parts {
		at := &l.atoms[p.atom]
		n := at.node
		if at.sep == glue && p.to == 0 && last != nil && last.Kind == "text" {
			last.Name += at.text
			continue
		}
		last = &Item{Ref: p.number, Box: n.Box, States: []string{}, Children: []*Item{}, Change: map[byte]string{'+': "added", '~': "changed"}[at.mark]}
		switch {
		case p.to != 0 && !l.foldsOne(p):
			last.Kind, last.Name = l.foldLabel(p)
		case at.is(plain):
			if last.Kind, last.Name = "text", at.text; n.Is(Struck) {
				last.States = []string{"struck"}
			}
		default:
			last.Kind, last.Name, last.Text = n.Kind(), at.name(), moreText(n)
			last.Type, last.Placeholder = n.Type, n.Placeholder
			last.States = append(last.States, n.States.Names()...)
			if !at.is(valueBelow) {
				last.Value = n.Value
			}
			if v.options.URLs {
				last.Href = n.Href
			}
		}
		if p.to != 0 {
			last.Folded = l.foldSummary(p, v.options)
		}
		made[p.atom] = last
		made[at.parent].Children = append(made[at.parent].Children, last)
	}
	return root.Children
}

// Line prints all that is in a node on one line, and gives refs to it.
func Line(d *Document, refs *Refs, n *Node, o Options) string {
	a := &arranger{layout: layout{doc: d}, options: &o, whole: true, parent: -1, oneLine: 1}
	a.node(n)
	o.All = true
	view, _ := a.render("", refs, &o) // only a budget can fail
	return view.Text
}
