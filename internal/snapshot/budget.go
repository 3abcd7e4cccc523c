package snapshot

import (
	"math"
	"slices"
	"sort"
)

// The sizes of the default view, in tokens.
const (
	DefaultBudget = 2000
	smallPage     = 1200
	outlineSize   = 300
	foldCost      = 14
	fewOptions    = 12
)

const never = math.MaxInt32

// A plan orders what a view could show by salience. Each step shows an atom, or starts a new fold at one,
// which makes the outline. A view is the plan's first so many steps, with all else folded.
type plan struct {
	*layout
	options    *Options
	steps      int32
	shown, cut []int32 // the step at which an atom is shown, or starts a fold
	sums       []int32 // the cost of all atoms before this one
	shut       []bool  // it stays folded, however small
	spared     []bool  // it goes into a fold, although it is on screen
}

func newPlan(l *layout, o *Options) *plan {
	count := len(l.atoms)
	p := &plan{layout: l, options: o, shown: make([]int32, count+1), cut: make([]int32, count+1), sums: make([]int32, count+1), shut: make([]bool, count)}
	for index := range p.shown {
		p.shown[index], p.cut[index] = never, never
	}
	for index := range l.atoms {
		at := &l.atoms[index]
		manyOptions := at.node.Tag == "select" && int(at.end)-index > fewOptions+1 && at.node != o.Scope.Node
		p.shut[index] = at.parent >= 0 && p.shut[at.parent] || manyOptions || o.repeated(l.doc, at.node) || o.skipped(l.doc, at.node)
		p.sums[index+1] = p.sums[index]
		if !p.shut[index] {
			p.sums[index+1] += at.cost(o)
		} else if at.parent < 0 || !p.shut[at.parent] {
			p.sums[index+1] += at.cost(o) + foldCost/2
		}
	}
	if p.spared = make([]bool, count); o.Onward {
		p.spareFormatting()
	}
	return p
}

// spareFormatting finds the long row of buttons above an editor. A caller that fills in text seldom needs them.
func (p *plan) spareFormatting() {
	const many = 10
	buttons := 0
	for index, at := range p.atoms {
		if n := at.node; buttons >= many && (n.Tag == "textarea" || n.Is(Editor)) && p.atoms[index-1].node.Box.Bottom() > n.Box.Y-100 {
			for back := range buttons {
				p.spared[index-1-back] = true
			}
		}
		if buttons++; at.node.Role != "button" || at.node.Type == "submit" || at.is(plain) || at.node.Content() != "" {
			buttons = 0
		}
	}
}

// open shows an atom and all that hold it, in the current step.
func (p *plan) open(index int32) {
	for ; index >= 0 && p.shown[index] == never; index = p.atoms[index].parent {
		p.shown[index] = p.steps
	}
}

// showEach adds a step for each atom that is wanted and not yet shown.
func (p *plan) showEach(wanted func(index int, at *atom) bool) {
	for index := range p.atoms {
		at := &p.atoms[index]
		if p.shown[index] == never && !p.spared[index] && (at.parent < 0 || !p.shut[at.parent]) && wanted(index, at) {
			p.open(int32(index))
			p.steps++
		}
	}
}

// parts returns the view after so many steps, and an estimate of its tokens.
func (p *plan) parts(steps int32) (parts []part, cost int) {
	var walk func(from, to int32, all bool)
	walk = func(from, to int32, all bool) {
		for index := from; index < to; {
			end := p.atoms[index].end
			if !all && p.shown[index] >= steps {
				for end < to && p.shown[end] >= steps && p.cut[end] >= steps {
					end = p.atoms[end].end
				}
				if p.sums[end]-p.sums[index] <= foldCost {
					walk(index, end, true) // cheaper than its fold
				} else {
					parts = append(parts, part{atom: index, to: end})
					cost += p.foldCost(parts[len(parts)-1])
				}
				index = end
				continue
			}
			cost += int(p.sums[index+1] - p.sums[index])
			parts = append(parts, part{atom: index})
			own := len(parts) - 1
			if p.shut[index] {
				parts[own].to = end
			} else if walk(index+1, end, all); len(parts) == own+2 && parts[own+1].to == end && !p.foldsOne(parts[own+1]) && p.atoms[index].node != p.options.Scope.Node {
				parts = append(parts[:own], part{atom: index, to: end})
			}
			index = end
		}
	}
	walk(0, int32(len(p.atoms)), false)
	return parts, cost
}

func (p *plan) foldCost(fold part) int {
	_, name := p.foldLabel(fold)
	return foldCost + len(name)/4
}

// fit returns the most steps, between two numbers of them, whose view keeps to a cost.
func (p *plan) fit(least, most int32, limit int) int32 {
	if _, cost := p.parts(most); cost <= limit {
		return most
	}
	return least + int32(sort.Search(int(most-least), func(extra int) bool {
		_, cost := p.parts(least + int32(extra) + 1)
		return cost > limit
	}))
}

// onScreen returns which atoms a person sees now. A row or card is seen whole.
func (p *plan) onScreen() []bool {
	d := p.doc
	seen := make([]bool, len(p.atoms))
	for start := 0; start < len(p.atoms); {
		end, any := start, false
		for ; end == start || end < len(p.atoms) && p.atoms[end].sep != newLine; end++ {
			at := &p.atoms[end]
			n := at.node
			seen[end] = n.Is(OnScreen) && (n.Class != Region && n.Class != Group || int(at.end) == end+1) && !d.Behind(n) && p.pieceOnScreen(at)
			any = any || seen[end]
		}
		if any && p.atoms[start].is(inRecord) && p.sums[end]-p.sums[start] < 150 {
			for index := start; index < end; index++ {
				seen[index] = true
			}
		}
		start = end
	}
	return seen
}

// pieceOnScreen takes the pieces of a long text to be spread evenly over its height.
func (p *plan) pieceOnScreen(at *atom) bool {
	n := at.node
	if n.Class != Text || len(at.text) == len(n.Name) {
		return true
	}
	perPiece := float64(n.Box.Height) * pieceSize * 0.9 / float64(len(n.Name))
	top := float64(n.Box.Y) + perPiece*float64(at.piece)
	return top < float64(p.doc.Height) && top+2*perPiece > 0
}

// showScreen adds what is on screen, the controls before the prose, and then the rest of a modal or of a form begun there.
func (p *plan) showScreen() {
	seen := p.onScreen()
	p.showEach(func(_ int, at *atom) bool {
		return !p.doc.Behind(at.node) && at.node.Closest((*Node).IsNotice) != nil && at.node.Box.Y > -p.doc.Height && at.node.Box.Y < 3*p.doc.Height
	})
	p.showEach(func(index int, at *atom) bool {
		return seen[index] && (at.piece < 0 || !at.is(plain) && at.node.Class != Image)
	})
	p.showEach(func(index int, at *atom) bool { return seen[index] && len(at.text) < 60 && at.sep != glue })
	p.showEach(func(index int, _ *atom) bool { return seen[index] })

	var begun []*Node
	for index := range p.atoms {
		if n := p.atoms[index].node; seen[index] && n.IsField() {
			form := n.Closest(func(at *Node) bool { return at.Tag == "form" || at.Role == "form" })
			if form != nil && !slices.Contains(begun, form) {
				begun = append(begun, form)
			}
		}
	}
	// A form around a table, or around a whole page, is not one to fill in.
	begun = slices.DeleteFunc(begun, func(form *Node) bool {
		fields := 0
		for _, n := range p.doc.Within(form) {
			if n.IsField() && n.Closest(func(at *Node) bool { return at.Class == Row && at.Controls > 1 }) == nil {
				fields++
			}
		}
		return int32(fields)*4 < form.Controls
	})
	inForm := func(n *Node) bool {
		return p.doc.Modal && !p.doc.Behind(n) || slices.ContainsFunc(begun, func(form *Node) bool { return form.Holds(n) })
	}
	p.showEach(func(_ int, at *atom) bool { return inForm(at.node) && !at.is(plain) })
	p.showEach(func(_ int, at *atom) bool { return inForm(at.node) && (len(at.node.Name) < 120 || at.node.Is(option)) })
}

// addOutline gives folds of their own to the landmarks and sections that are not shown, the highest first,
// until they have cost so much.
func (p *plan) addOutline(size int) {
	rank := func(index int32) int {
		at := &p.atoms[index]
		chrome := at.parent >= 0 && at.node.Parent.Closest((*Node).IsChrome) != nil
		switch level := at.headingLevel(); {
		case p.shown[index] != never || p.doc.Behind(at.node) || at.parent >= 0 && p.shut[at.parent] || chrome && p.options.Scope.Node == nil:
			return 0
		case level > 0:
			return level + 1
		case at.node.Class != Region || p.sums[at.end]-p.sums[index] < 2*foldCost:
			return 0
		case at.parent < 0:
			return 1
		}
		return 4
	}
	var ranked [8][]int32
	for index := range int32(len(p.atoms)) {
		if own := rank(index); own > 0 {
			ranked[own] = append(ranked[own], index)
		}
	}
	start := p.steps
	_, cost := p.parts(start)
	for _, index := range slices.Concat(ranked[:]...) {
		if p.steps > start+int32(size)/4 {
			break
		}
		at := &p.atoms[index]
		p.open(at.parent)
		p.cut[index] = min(p.cut[index], p.steps)
		if at.node.Class == Region {
			p.cut[at.end] = min(p.cut[at.end], p.steps)
		}
		p.steps++
	}
	p.undoAfter(p.fit(start, p.steps, cost+size))
}

func (p *plan) undoAfter(steps int32) {
	p.steps = steps
	for index := range p.shown {
		if p.shown[index] >= steps {
			p.shown[index] = never
		}
		if p.cut[index] >= steps {
			p.cut[index] = never
		}
	}
}

// order fills the plan for a view of so many tokens.
func (p *plan) order(budget int) {
	everything := func(int, *atom) bool { return true }
	total, o := int(p.sums[len(p.atoms)]), p.options
	switch {
	case o.Scope.Node != nil:
		// An opened fold is read from its start.
		if p.showEach(everything); total > budget {
			p.undoAfter(max(1, p.fit(0, p.steps, budget-min(outlineSize, budget/5))))
			p.addOutline(min(outlineSize, budget/5))
			p.showEach(everything)
		}
	case !p.doc.Modal && (total <= smallPage && total <= budget || o.Budget > 0 && total <= budget):
		p.showScreen()
		p.showEach(everything)
	default:
		p.showScreen()
		p.addOutline(min(outlineSize, budget/5))
		if o.Budget > 0 {
			p.showEach(func(_ int, at *atom) bool {
				return at.node.Box.Y >= 0 && at.node.Closest((*Node).IsChrome) == nil && !p.doc.Behind(at.node)
			})
			p.showEach(func(_ int, at *atom) bool { return !p.doc.Behind(at.node) })
		}
	}
}
