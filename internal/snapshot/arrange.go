package snapshot

import "slices"

const (
	pieceSize   = 240 // bytes of text that fold together
	longName    = 400
	listName    = 100
	linksPerRun = 3
	linksLine   = 240 // bytes of names on a line of links
)

type arranger struct {
	layout
	options     *Options
	interactive bool
	// whole says that nothing is split so that it could be folded.
	whole   bool
	parent  int32
	sep     separator
	line    form // inRecord while a row or card is kept on one line
	oneLine int
}

// arrange lays out a node for a view.
func arrange(d *Document, n *Node, o *Options) *layout {
	a := &arranger{
		layout: layout{d, make([]atom, 0, n.Leaves+n.Leaves/8+8)}, options: o,
		interactive: o.Interactive, whole: o.All && !o.Scope.IsRun(), parent: -1, sep: newLine,
	}
	if n.Class == Group && n != d.Root {
		a.hold(atom{node: n}, func() { a.children(n) })
	} else {
		a.node(n)
	}
	if o.Interactive {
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
	case a.interactive && (n.IsNotice() || n.isQuestion()):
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

func (a *arranger) shows(region *Node) bool {
	if !a.interactive {
		return a.oneLine == 0 || region.Name != "" || region.Controls == 0 || region.IsFrame()
	}
	if !a.whole && region.Controls >= 4 && (a.options.repeated(a.doc, region) || a.options.skipped(a.doc, region)) {
		return true // to be folded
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
	if n.IsEntry() {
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
		if inner.IsEntry() && inner.Controls > 0 && (!n.Is(Record) && inner.Box.Height < n.Box.Height*2/3 || inner.Role != "" && len(inner.Parent.Children) > 1 && inner.Leaves > inner.Controls) {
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
