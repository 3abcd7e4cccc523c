package snapshot

import (
	"slices"

	"github.com/pagelens/pagelens/internal/tokens"
)

// A layout is a tree flattened into the atoms that a view prints, in order and arranged in lines.
// A fold is a run of atoms.
type layout struct {
	doc   *Document
	atoms []atom
}

// separator is what stands before an atom.
type separator uint8

const (
	space separator = iota
	glue            // it continues the text before it
	cellBar
	newLine
)

type atom struct {
	node *Node
	// text is set for an atom that is only text: a piece of a text node or of a long value, or a context.
	// For an item it replaces the name.
	text   string
	piece  int32
	parent int32 // the atom that holds it, or -1
	end    int32 // the atom after the last one that it holds
	sep    separator
	form   form
	level  uint8 // of the heading that a link fills
	mark   byte  // in a diff: '+' or '~'
}

type form uint8

const (
	plain    form = 1 << iota // text, and no item
	bare                      // a link without its [a]
	nameless                  // what it holds spells its name
	cutName
	valueBelow // its long value follows as text
	inRecord   // its line is one row or card
)

func (a *atom) is(f form) bool { return a.form&f != 0 }

const (
	pieceSize   = 240 // bytes of text that fold together
	longName    = 400
	listName    = 100
	linksPerRun = 3
	linksLine   = 240 // bytes of names on a line of links
)

type arranger struct {
	layout
	interactive, whole bool
	parent             int32
	sep                separator
	line               form // inRecord while a row or card is kept on one line
	oneLine            int
}

// arrange lays out a node. With whole, nothing is split so that it could be folded.
func arrange(d *Document, n *Node, interactive, whole bool) *layout {
	a := &arranger{layout: layout{d, make([]atom, 0, n.Leaves+n.Leaves/8+8)}, interactive: interactive, whole: whole, parent: -1, sep: newLine}
	if n.Class == Group && n != d.Root {
		a.hold(atom{node: n}, func() { a.children(n) })
	} else {
		a.node(n)
	}
	if interactive {
		a.dropIdleHeadings()
		a.addContexts()
	}
	a.joinLinks()
	return &a.layout
}

func (a *arranger) breakLine() {
	if a.oneLine == 0 {
		a.sep = newLine
	}
}

func (a *arranger) add(at atom) {
	at.parent, at.end, at.sep = a.parent, int32(len(a.atoms))+1, a.sep
	at.form |= a.line
	a.atoms = append(a.atoms, at)
	a.sep = space
}

// hold adds an atom with others inside it. They share its line if they make only one.
func (a *arranger) hold(holder atom, content func()) {
	a.breakLine()
	index := int32(len(a.atoms))
	a.add(holder)
	outer := a.parent
	a.parent = index
	a.breakLine()
	content()
	a.parent = outer
	a.atoms[index].end = int32(len(a.atoms))
	if inside := a.atoms[index+1:]; len(inside) > 0 && !slices.ContainsFunc(inside[1:], func(at atom) bool { return at.sep == newLine }) &&
		inside[0].end == index+2 {
		inside[0].sep = space
	}
	a.breakLine()
}

func (a *arranger) children(n *Node) {
	for _, child := range n.Children {
		a.node(child)
	}
}

func (a *arranger) node(n *Node) {
	if n.Is(BreakBefore) || !n.Is(Inline) {
		a.breakLine()
	}
	switch {
	case n.Is(Redundant):
	case a.interactive && isNotice(n):
		a.interactive = false
		a.node(n)
		a.interactive = true
	case n.Class == Text:
		if !a.interactive || n.Is(option) {
			a.text(n, n.Name)
		}
	case n.Class == Image:
		if !a.interactive {
			a.named(atom{node: n})
		}
	case n.Class == Control:
		a.control(n)
	case n.Class == Heading:
		a.heading(n)
	case n.Class == Region && a.shows(n):
		a.hold(atom{node: n, form: a.nameForm(n)}, func() { a.block(n) })
	default:
		a.block(n)
	}
	if !n.Is(Inline) {
		a.breakLine()
	}
}

// isNotice reports whether it is an alert or a field's error, which the use of controls depends on.
func isNotice(n *Node) bool {
	notice := n.Is(errorNote) && n.Controls == 0 || n.Role == "alert" || n.Role == "status"
	return notice && n.Leaves > 0 && n.Leaves <= 8
}

func (a *arranger) shows(region *Node) bool {
	if !a.interactive {
		return a.oneLine == 0 || region.Name != "" || region.Controls == 0 || region.IsFrame()
	}
	switch region.Kind() {
	case "dialog", "listbox":
		return true
	case "iframe", "menu", "radiogroup":
		return region.Controls > 0 || region.Is(unread)
	case "fieldset", "group":
		return slices.ContainsFunc(a.doc.Within(region), (*Node).IsField)
	}
	return false
}

// nameForm leaves out a region's name where its first heading gives it.
func (a *arranger) nameForm(region *Node) form {
	for first := range a.doc.Items(region) {
		if first.Name == region.Name && first.Class == Heading && !a.interactive {
			return nameless
		}
		break
	}
	return 0
}

func (a *arranger) block(n *Node) {
	if a.oneLine > 0 && n.Class != Row || !a.fitsLine(n) {
		a.children(n)
		return
	}
	outer := a.line
	if n.Is(Record) && n.Leaves > 1 {
		a.line = inRecord
	}
	a.oneLine++
	if n.Class == Row && !a.interactive {
		a.cells(n)
	} else {
		a.children(n)
	}
	a.oneLine--
	a.line = outer
}

func (a *arranger) cells(row *Node) {
	cells := row.Cells()
	if len(cells) == 0 || row.Leaves == 0 {
		a.children(row)
		return
	}
	for index, cell := range cells {
		if index > 0 {
			a.sep = cellBar
		}
		count := len(a.atoms)
		if a.node(cell); len(a.atoms) == count {
			a.add(atom{node: cell, form: plain})
		}
	}
}

// fitsLine reports whether a block reads best as one line: a table's row, a small card, or what is one line on the page.
func (a *arranger) fitsLine(n *Node) bool {
	switch {
	case n.Class == Row:
		return true
	case n.Leaves < 2 || n.Leaves > 24 && (!a.interactive || n.Controls > 12) || n == a.doc.Root || n.End-n.Index > 400:
		return false
	case !n.Is(Record) && (n.Box.Height > 64 || n.Box.Height == 0):
		return false
	}
	size, fields, headings := 0, 0, 0
	for _, inner := range a.doc.Within(n)[1:] {
		if isRecord(inner) && inner.Controls > 0 && (!n.Is(Record) && inner.Box.Height < n.Box.Height*2/3 || inner.Role != "" && len(inner.Parent.Children) > 1 && inner.Leaves > inner.Controls) {
			return false // each entry of a list needs a line of its own
		}
		switch {
		case inner.Class == Region && a.shows(inner) && (inner.Role != "form" || inner.Name != ""), inner.Class == Row:
			return false
		case inner.Class == Heading:
			headings++
		case inner.IsField():
			fields++
		case inner.Class == Text && !a.interactive:
			size += len(inner.Name)
		}
	}
	return size < 500 && headings <= 1 && (fields <= 2 || n.Box.Height <= 64)
}

func (a *arranger) text(n *Node, text string) {
	for piece := int32(0); piece == 0 || text != ""; piece++ {
		end := len(text)
		if !a.whole {
			end = PieceEnd(text, pieceSize)
		}
		if piece > 0 {
			a.sep = glue
		}
		if n.Class != Text {
			a.add(atom{node: n, text: text[:end], piece: piece + 1, form: plain})
		} else {
			a.add(atom{node: n, text: text[:end], piece: piece, form: plain})
		}
		text = text[end:]
	}
}

// named adds an item. What is too long for one atom follows it as text, which a budget can fold.
func (a *arranger) named(item atom) {
	n := item.node
	switch {
	case a.interactive:
		item.form |= cutName
	case !a.whole && len(n.Name) > longName:
		item.form |= cutName
		a.hold(item, func() { a.text(n, n.Name) })
		return
	}
	if !a.whole && len(n.Value) > longName {
		item.form |= valueBelow
		a.hold(item, func() { a.text(n, n.Value) })
		return
	}
	if more := moreText(n); !a.whole && !a.interactive && len(more) > longName {
		item.form |= valueBelow
		a.hold(item, func() { a.text(n, more) })
		return
	}
	a.add(item)
}

func (a *arranger) control(n *Node) {
	item := atom{node: n}
	if n.IsLink() && !a.interactive {
		for _, inner := range a.doc.Within(n) {
			if inner.Class == Heading {
				item.level = uint8(inner.Level)
				break
			}
		}
	}
	switch {
	case n.Tag == "select" && len(n.Children) > 0:
		a.hold(item, func() { a.children(n) })
	case n.holdsControls():
		item.form = cutName
		if len(n.Value) > longName && !a.whole {
			item.form |= valueBelow
		}
		a.hold(item, func() { a.inside(n, item.is(valueBelow)) })
	default:
		a.named(item)
	}
}

// inside lays out what a control holds besides its own name or value.
func (a *arranger) inside(control *Node, withValue bool) {
	if withValue {
		a.text(control, control.Value)
	}
	name := Shorten(control.Name, listName)
	for n := range a.doc.Items(control) {
		if n == control || len(a.atoms) > 0 && a.atoms[len(a.atoms)-1].node.Index >= n.Index {
			continue
		}
		if n.Class == Control || !control.Is(Editor) && !says(name, n.Name) {
			a.node(n)
		}
	}
}

func (a *arranger) heading(n *Node) {
	if n.Controls == 0 {
		a.named(atom{node: n})
		return
	}
	count := len(a.atoms)
	a.oneLine++
	if n.Leaves > 1 && !a.interactive {
		a.add(atom{node: n, form: nameless})
	} else if own := firstText(n); a.interactive && own != "" {
		a.add(atom{node: n, text: own, form: cutName})
	}
	a.children(n)
	a.oneLine--
	if !a.interactive && count < len(a.atoms) && a.atoms[count].node != n {
		a.atoms[count].level = uint8(n.Level)
	}
}

// headingLevel is the level of the section that an atom starts, or 0.
func (a *atom) headingLevel() int {
	if a.node.Class == Heading && !a.is(plain) {
		return a.node.Level
	}
	return int(a.level)
}

// dropIdleHeadings keeps only the headings that lead to a control.
func (a *arranger) dropIdleHeadings() {
	keep := make([]bool, len(a.atoms))
	var next *Node
	needed := 0 // headings of a lower level than this have a control under them
	for index, at := range slices.Backward(a.atoms) {
		level := at.headingLevel()
		keep[index] = level == 0 || level < needed || level == 1
		if card := at.node.Closest(isRecord); level > 1 && card != nil && (next == nil || !card.Holds(next)) && card.Leaves < 40 {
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
	contexts := map[twinKey]map[*Node]string{}
	placed := make([]int32, len(a.atoms)+1)
	atoms := make([]atom, 0, len(a.atoms))
	var told *Node // the last item whose name is its own
	for index, at := range a.atoms {
		n := at.node
		if at.is(plain) || d.isTelling(n) {
			told = n
		} else if s, ok := d.record(n); ok && d.hasLookalike(n) && !a.identifies(s, told, index) {
			if contexts[n.twinKey()] == nil {
				contexts[n.twinKey()] = d.contexts(d.Twins(n))
			}
			if context := contexts[n.twinKey()][n]; context != "" {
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

// filtered returns the layout of some of the atoms.
func (l *layout) filtered(keep []bool) *layout {
	kept := &layout{doc: l.doc}
	placed := make([]int32, len(l.atoms)) // an atom's new index, or that of the nearest kept one that holds it
	sep := newLine
	for index, at := range l.atoms {
		sep = max(sep, at.sep)
		placed[index] = -1
		if at.parent >= 0 {
			placed[index] = placed[at.parent]
		}
		if !keep[index] {
			continue
		}
		if last := len(kept.atoms) - 1; last >= 0 && (kept.atoms[last].mark != at.mark || sep == glue && !keep[index-1]) {
			sep = newLine
		}
		at.parent, at.sep, at.end = placed[index], sep, int32(len(kept.atoms))+1
		placed[index], sep = int32(len(kept.atoms)), space
		kept.atoms = append(kept.atoms, at)
	}
	for _, at := range slices.Backward(kept.atoms) {
		if at.parent >= 0 {
			kept.atoms[at.parent].end = max(kept.atoms[at.parent].end, at.end)
		}
	}
	return kept
}

// cost estimates the tokens of an atom.
func (a *atom) cost(o *Options) int32 {
	cost := 0
	if a.sep == newLine || a.sep == cellBar {
		cost++
	}
	if a.is(plain) {
		return int32(cost + 2 + tokens.Estimate(a.text))
	}
	n := a.node
	cost += 4 + tokens.Estimate(n.Name[:min(len(n.Name), longName)])
	if !a.is(bare) {
		cost += 3
	}
	if n.Detail != noDetail && !a.is(valueBelow) {
		cost += 2 + tokens.Estimate(n.Value) + tokens.Estimate(n.Placeholder)
		if o.URLs {
			cost += tokens.Estimate(n.Href)
		}
	}
	if o.Positions {
		cost += 8
	}
	return int32(cost)
}
