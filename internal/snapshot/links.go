package snapshot

import "slices"

// joinLinks puts a menu's links on one line, and leaves out the [a] of links in prose or in a run.
func (a *arranger) joinLinks() {
	atoms := a.atoms
	isLink := func(index int) bool {
		return index < len(atoms) && !atoms[index].is(plain) && atoms[index].node.IsLink() && atoms[index].level == 0
	}
	alone := func(index int) bool {
		at := &atoms[index]
		return !at.is(plain) && at.node.Class == Control && !at.node.IsField() && at.level == 0 && at.end == int32(index)+1 &&
			(index+1 == len(atoms) || atoms[index+1].sep == newLine)
	}
	size := -1 // of the line of lone controls so far
	for index := range atoms {
		at := &atoms[index]
		switch {
		case at.sep != newLine || !alone(index):
			size = -1
		case size >= 0 && size+len(at.node.Name) < linksLine && at.parent == atoms[index-1].parent && listOf(at.node) == listOf(atoms[index-1].node):
			at.sep = space
			size += len(at.node.Name)
		default:
			size = len(at.node.Name)
		}
	}
	for index := range atoms {
		if at := &atoms[index]; int(at.end) > index+1 && atoms[index+1].end == int32(index)+2 && at.node.Class == Region &&
			!slices.ContainsFunc(atoms[index+2:at.end], func(inner atom) bool { return inner.sep == newLine }) {
			atoms[index+1].sep = space
		}
	}

	var run []int
	flush := func() {
		for _, index := range run {
			inProse := atoms[index].sep == space && atoms[index-1].is(plain) || index+1 < len(atoms) && atoms[index+1].sep == space && atoms[index+1].is(plain)
			if len(run) >= linksPerRun || inProse {
				atoms[index].form |= bare
			}
		}
		run = run[:0]
	}
	for index := range atoms {
		if isLink(index) {
			run = append(run, index)
		} else if !atoms[index].is(plain) && atoms[index].node.IsField() && !atoms[index].node.IsToggle() {
			flush()
		}
	}
	flush()
}

// listOf is the smallest block that holds a control and something else.
func listOf(n *Node) *Node { return n.Closest(func(at *Node) bool { return at.Leaves > n.Leaves }) }
