package snapshot

import (
	"hash/maphash"
	"slices"
	"sort"
)

// Diff is the difference between two captures of one page.
type Diff struct {
	old, new *layout
	// partner maps each atom to the same thing in the other layout, or to -1.
	oldPartner, newPartner []int32
	marks                  []byte // of the new atoms
	left                   []bool // of the old atoms
	// Ticked says that a clock or ticker, which is no part of the difference, has moved on.
	Ticked bool
}

func (d *Document) layout() *layout {
	if d.whole == nil {
		d.whole = arrange(d, d.Root, &Options{})
	}
	return d.whole
}

// Where the focus is, and what lies over a control, follow from other changes.
const incidental = Focused | Covered | Inert

// wording is a hash of all that an atom says.
func (l *layout) wording(index int) uint64 {
	at := &l.atoms[index]
	if at.is(plain) {
		return maphash.String(seed, at.text)
	}
	n := at.node
	states := n.States &^ incidental
	if !l.doc.Modal {
		states |= n.States & Inert
	}
	return maphash.Comparable(seed, struct {
		role, name, more, value, placeholder, kind string
		states                                     States
	}{n.Role, at.name(), moreText(n), n.Value, n.Placeholder, n.Type, states})
}

// home is the element that an atom is, or is the text of.
func (l *layout) home(index int) Key { return l.atoms[index].node.Element().Key }

// side is one layout in the course of a comparison.
type side struct {
	*layout
	partner  []int32
	wordings []uint64
}

func newSide(d *Document) *side {
	s := &side{layout: d.layout()}
	s.partner, s.wordings = make([]int32, len(s.atoms)), make([]uint64, len(s.atoms))
	for index := range s.atoms {
		s.partner[index], s.wordings[index] = -1, s.wording(index)
	}
	return s
}

// lineEnd is the index after the last atom of the line that an atom is on.
func (l *layout) lineEnd(index int) int {
	for index++; index < len(l.atoms) && l.atoms[index].sep != newLine; index++ {
	}
	return index
}

// Compare finds what appeared, changed and left.
func Compare(before, after *Document) *Diff {
	old, now := newSide(before), newSide(after)
	pairLines(old, now, true)
	pairLines(old, now, false)
	type identity struct {
		key     Key
		wording uint64
		plain   bool
	}
	for _, identify := range []func(s *side, index int) (identity, bool){
		func(s *side, i int) (identity, bool) { return identity{key: s.home(i)}, !s.atoms[i].is(plain) },
		func(s *side, i int) (identity, bool) {
			return identity{s.home(i), s.wordings[i], true}, s.atoms[i].is(plain)
		},
		// What was rendered again: a control of a row goes with its row, and not with any of its name.
		func(s *side, i int) (identity, bool) {
			return identity{wording: s.wordings[i]}, !s.atoms[i].is(inRecord)
		},
		func(s *side, i int) (identity, bool) {
			return identity{key: s.home(i), plain: true}, s.atoms[i].is(plain)
		},
		func(s *side, i int) (identity, bool) {
			n := s.atoms[i].node
			return identity{wording: maphash.Comparable(seed, n.twinKey())}, !s.atoms[i].is(plain) && n.Class == Control && len(s.doc.Twins(n)) == 1
		},
	} {
		waiting := map[identity][]int32{}
		for index, partner := range old.partner {
			if partner >= 0 {
				continue
			}
			if id, ok := identify(old, index); ok {
				waiting[id] = append(waiting[id], int32(index))
			}
		}
		for index, partner := range now.partner {
			if partner >= 0 || len(waiting) == 0 {
				continue
			}
			if id, ok := identify(now, index); ok && len(waiting[id]) > 0 {
				now.partner[index], old.partner[waiting[id][0]] = waiting[id][0], int32(index)
				waiting[id] = waiting[id][1:]
			}
		}
	}
	d := &Diff{old: old.layout, new: now.layout, oldPartner: old.partner, newPartner: now.partner}
	d.mark(old, now)
	return d
}

// pairLines pairs whole lines that say the same: first those of the same elements, then any.
func pairLines(old, now *side, sameElements bool) {
	each := func(s *side, visit func(sum uint64, from, to int)) {
		for from := 0; from < len(s.atoms); {
			to := s.lineEnd(from)
			if s.partner[from] < 0 {
				sum := uint64(to - from)
				for index := from; index < to; index++ {
					if sum = sum*31 + s.wordings[index]; sameElements {
						sum = sum*31 + uint64(s.home(index).ID)
					}
				}
				visit(sum, from, to)
			}
			from = to
		}
	}
	waiting := map[uint64][]int{}
	each(old, func(sum uint64, from, _ int) { waiting[sum] = append(waiting[sum], from) })
	each(now, func(sum uint64, from, to int) {
		if starts := waiting[sum]; len(starts) > 0 && old.lineEnd(starts[0])-starts[0] == to-from {
			for offset := range to - from {
				now.partner[from+offset], old.partner[starts[0]+offset] = int32(starts[0]+offset), int32(from+offset)
			}
			waiting[sum] = starts[1:]
		}
	})
}

func (d *Diff) mark(old, now *side) {
	d.marks, d.left = make([]byte, len(now.atoms)), make([]bool, len(old.atoms))
	steady := inOrder(now.partner)
	// The later capture knows best: a ticker is known only from its second beat, and an action may stop it.
	ticks := func(s *side, index int) bool {
		n := s.atoms[index].node
		if later := now.doc.Node(s.home(index)); s == old && later != nil {
			return later.Is(ticking) || n.Is(ticking) && slices.ContainsFunc(later.Children, func(child *Node) bool { return child.Is(ticking) })
		}
		return n.Is(ticking)
	}
	for index, partner := range now.partner {
		mark := byte(0)
		switch {
		case partner < 0:
			mark = '+'
		case now.wordings[index] != old.wordings[partner] || !steady[index]:
			mark = '~'
		case now.atoms[index].node.Class == Control && old.home(int(partner)) != now.home(index) && old.doc.Node(now.home(index)) != nil:
			mark = '~' // the element said something else before
		}
		if mark != 0 && ticks(now, index) {
			mark, d.Ticked = 0, true
		}
		d.marks[index] = mark
	}
	for index, partner := range old.partner {
		d.left[index] = partner < 0 && !ticks(old, index)
	}
}

// inOrder finds the longest run of partners that have kept their order. The others have moved.
func inOrder(partners []int32) []bool {
	var tails []int // the last index of the best run of each length
	previous := make([]int, len(partners))
	for index, partner := range partners {
		if partner < 0 {
			continue
		}
		length := len(tails)
		if length > 0 && partners[tails[length-1]] > partner {
			length = sort.Search(length, func(i int) bool { return partners[tails[i]] > partner })
		}
		previous[index] = -1
		if length > 0 {
			previous[index] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, index)
		}
		tails[length] = index
	}
	steady := make([]bool, len(partners))
	if len(tails) > 0 {
		for index := tails[len(tails)-1]; index >= 0; index = previous[index] {
			steady[index] = true
		}
	}
	return steady
}

// Empty reports whether nothing appeared, changed or left.
func (d *Diff) Empty() bool {
	return !slices.Contains(d.left, true) && !slices.ContainsFunc(d.marks, func(mark byte) bool { return mark != 0 })
}

// OnlyNumbers reports whether something has changed, and all of it is the digits in some texts.
func (d *Diff) OnlyNumbers() bool {
	for index, mark := range d.marks {
		if mark == '+' || mark == '~' && (d.new.atoms[index].node.Class == Control ||
			withoutNumbers(d.new.atoms[index].node.Name) != withoutNumbers(d.old.atoms[d.newPartner[index]].node.Name)) {
			return false
		}
	}
	return !d.Empty() && !slices.Contains(d.left, true)
}

// Sweeping reports whether so much of what is on screen is new that it is another page.
func (d *Diff) Sweeping() bool {
	var seen, added int
	for index, at := range d.new.atoms {
		if at.node.Is(OnScreen) && at.node.Closest((*Node).IsChrome) == nil {
			if seen++; d.marks[index] != 0 {
				added++
			}
		}
	}
	return added*2 > seen
}

// Reveal adds what has come onto the screen.
func (d *Diff) Reveal() {
	was, is := newPlan(d.old, &Options{}).onScreen(), newPlan(d.new, &Options{}).onScreen()
	for index, partner := range d.newPartner {
		if is[index] && d.marks[index] == 0 && partner >= 0 && !was[partner] {
			d.marks[index] = '+'
		}
	}
}

// Omit leaves out a change to one element, which the caller is told of in another way.
func (d *Diff) Omit(n *Node) {
	for index, at := range d.new.atoms {
		if at.node == n && d.marks[index] == '~' {
			d.marks[index] = 0
		}
	}
}

// Added returns the items that have appeared.
func (d *Diff) Added() (added []*Node) {
	for index, at := range d.new.atoms {
		if d.marks[index] == '+' {
			added = append(added, at.node)
		}
	}
	return added
}

// RevealUnshown adds what is on screen, if the caller has not been shown most of its controls: they were
// behind a modal from the start.
func (d *Diff) RevealUnshown(refs *Refs) {
	seen := newPlan(d.new, &Options{}).onScreen()
	balance := 0
	for index, at := range d.new.atoms {
		if seen[index] && at.node.Class == Control {
			if balance++; refs.Number(at.node) != 0 {
				balance -= 2
			}
		}
	}
	for index := range d.marks {
		if balance > 0 && seen[index] && d.marks[index] == 0 {
			d.marks[index] = '+'
		}
	}
}

// ScrolledFrom reports whether the page, or a pane in it, stands elsewhere than in another capture.
func (d *Document) ScrolledFrom(other *Document) bool {
	differs := func(a, b *Scroll) bool { return a != nil && b != nil && (a.X != b.X || a.Y != b.Y) }
	return differs(&d.Scroll, &other.Scroll) || slices.ContainsFunc(d.Nodes, func(n *Node) bool {
		return n.Scroll != nil && other.Node(n.Key) != nil && differs(n.Scroll, other.Node(n.Key).Scroll)
	})
}
