package snapshot

import "slices"

// dropIdleHeadings keeps only the headings that lead to a control.
func (a *arranger) dropIdleHeadings() {
	keep := make([]bool, len(a.atoms))
	var next *Node
	needed := 0 // headings of a lower level than this have a control under them
	for index, at := range slices.Backward(a.atoms) {
		level := at.headingLevel()
		keep[index] = level == 0 || level < needed || level == 1
		if card := at.node.Closest((*Node).IsEntry); level > 1 && card != nil && (next == nil || !card.Holds(next)) && card.Leaves < 40 {
			keep[index] = false // the next control is another card's
		}
		if at.node.Class == Control {
			next = at.node
		}
		// A link whose name is its own needs none.
		if at.node.Class == Control && (!at.node.IsLink() || a.doc.hasLookalike(at.node)) {
			needed = 7
		} else if level > 0 {
			needed = min(needed, level)
		}
	}
	a.atoms = a.filtered(keep).atoms
}

// addContexts says which row or card a control is in, where its name and its line do not.
func (a *arranger) addContexts() {
	d := a.doc
	placed := make([]int32, len(a.atoms)+1)
	atoms := make([]atom, 0, len(a.atoms))
	var told *Node // the last item whose name is its own
	for index, at := range a.atoms {
		n := at.node
		if at.is(plain) || d.isTelling(n) {
			told = n
		} else if s, ok := d.record(n); ok && d.hasLookalike(n) && !a.identifies(s, told, index) {
			if context := d.Context(n); context != "" && context != n.Name {
				atoms = append(atoms, atom{node: n, text: context, piece: -1, form: plain, sep: newLine, parent: at.parent, end: -1})
				at.sep, told = space, n
			}
		}
		placed[index] = int32(len(atoms))
		atoms = append(atoms, at)
	}
	for index := range atoms {
		at := &atoms[index]
		if at.parent >= 0 {
			at.parent = placed[at.parent]
		}
		if at.end < 0 {
			at.end = int32(index) + 1
		} else {
			at.end = placed[at.end-1] + 1
		}
	}
	a.atoms = atoms
}

// identifies reports whether a record is already told by an item before the atom, or by one later on its line.
func (a *arranger) identifies(record span, told *Node, index int) bool {
	holds := func(n *Node) bool { return record.from <= n.Index && n.Index < record.to }
	if told != nil && holds(told) {
		return true
	}
	for _, later := range a.atoms[index+1:] {
		if later.sep == newLine || !holds(later.node) {
			break
		}
		if a.doc.isTelling(later.node) {
			return true
		}
	}
	return false
}
