package snapshot

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A part is what a view prints in one place: an atom, or a fold of the atoms from it up to another.
type part struct {
	atom   int32
	to     int32 // a fold's end, or 0
	number int
}

// foldsOne reports whether a fold is just one item with all that it holds, and so has that item's ref.
func (l *layout) foldsOne(p part) bool {
	at := &l.atoms[p.atom]
	return p.to == at.end && p.to > p.atom+1
}

func (l *layout) print(to []byte, parts []part, o *Options) []byte {
	depths := make([]int, len(l.atoms))
	quoting, broken := false, false
	for index, p := range parts {
		at := &l.atoms[p.atom]
		if at.parent >= 0 {
			depths[p.atom] = depths[at.parent] + 1
		}
		sep := at.sep
		spansLines := p.to != 0 && l.spansLines(p)
		if broken || spansLines && (at.parent != p.atom-1 || sep == newLine) {
			sep = newLine
		}
		broken = spansLines
		if sep == glue && quoting && p.to == 0 {
			to = appendEscaped(to, at.text)
			continue
		}
		if quoting {
			to, quoting = append(to, '"'), false
		}
		switch {
		case index == 0 || sep == newLine:
			to = startLine(to, index > 0, at.mark, depths[p.atom])
		case sep == cellBar:
			to = append(to, " | "...)
		default:
			to = append(to, ' ')
		}
		switch {
		case p.to != 0:
			to = l.appendFold(to, p, o)
		case at.is(plain):
			if at.node.Is(option) && at.parent == p.atom-1 {
				to = append(to, "options: "...)
			}
			to, quoting = appendEscaped(append(to, '"'), at.text), true
			if at.node.Is(Struck) && at.node.Class == Text {
				to, quoting = append(to, `" struck`...), false
			}
		default:
			to = appendItem(to, at, p.number, o)
		}
	}
	if quoting {
		to = append(to, '"')
	}
	return to
}

func (l *layout) spansLines(p part) bool {
	for index := p.atom + 1; index < p.to; index++ {
		if l.atoms[index].sep == newLine {
			return true
		}
	}
	return false
}

func startLine(to []byte, afterAnother bool, mark byte, depth int) []byte {
	if afterAnother {
		to = append(to, '\n')
	}
	if mark != 0 {
		to = append(to, mark, ' ')
	}
	for range depth {
		to = append(to, "  "...)
	}
	return to
}

func appendRef(to []byte, number int) []byte {
	if number == 0 {
		return to
	}
	return append(strconv.AppendInt(append(to, '@'), int64(number), 10), ' ')
}

func appendKind(to []byte, at *atom) []byte {
	n := at.node
	kind := n.Kind()
	to = append(append(to, '['), kind...)
	if at.level > 0 {
		to = append(to, ' ', 'h', '0'+at.level)
	}
	if kind == "input" && n.Type != "text" || kind == "button" && n.Type == "submit" {
		to = appendQuoted(append(to, " type="...), n.Type)
	}
	return append(to, ']')
}

func (a *atom) name() string {
	switch {
	case a.is(nameless) || a.node.Class == Group:
		return ""
	case a.is(cutName) || a.node.Class == Region:
		return Shorten(cmp.Or(a.text, a.node.Name), listName)
	}
	return a.node.Name
}

// moreText is the visible text of a control, where that says more than its name.
func moreText(n *Node) string {
	if n.Class != Control || len(n.Children) == 0 || n.holdsControls() || n.Is(Editor) || n.Tag == "select" {
		return ""
	}
	if text := OneLine(n.Content()); HasWord(text) && !says(n.Name, text) && !saysEach(n.Name, n) {
		return text
	}
	return ""
}

// saysEach reports whether a name has each text of a node, perhaps with the names of pictures between them.
func saysEach(name string, n *Node) bool {
	for _, child := range n.Children {
		if child.Class == Text && HasWord(child.Name) && !says(name, child.Name) || !saysEach(name, child) {
			return false
		}
	}
	return true
}

func appendItem(to []byte, at *atom, number int, o *Options) []byte {
	n := at.node
	to = appendRef(to, number)
	name := at.name()
	if at.is(bare) && name != "" {
		to = appendQuoted(to, name)
	} else if to = appendKind(to, at); name != "" {
		to = appendQuoted(append(to, ' '), name)
	}
	if more := moreText(n); more != "" && !at.is(valueBelow) {
		if at.is(cutName) {
			more = Shorten(more, listName)
		}
		to = appendQuoted(append(to, ' '), more)
	}
	if n.Detail != noDetail {
		to = appendDetail(to, at, o)
	}
	if n.Class == Control || n.Class == Row || n.Class == Cell {
		for _, state := range n.States.Names() {
			to = append(append(to, ' '), state...)
		}
	}
	if n.Is(barred) {
		to = append(to, " not allowed"...)
	} else if n.Is(unread) {
		to = append(to, " not loaded"...)
	}
	return appendPosition(to, n, o)
}

func appendPosition(to []byte, n *Node, o *Options) []byte {
	if !o.Positions {
		return to
	}
	x, y := n.Box.Center()
	return fmt.Appendf(to, " (x=%d, y=%d)", x, y)
}

func appendDetail(to []byte, at *atom, o *Options) []byte {
	n := at.node
	switch {
	case at.is(valueBelow):
	case n.Value != "":
		to = appendQuoted(append(to, " value="...), n.Value)
	case n.Placeholder != "" && n.Placeholder != n.Name && !n.States.Has(Filled):
		to = appendQuoted(append(to, " placeholder="...), Shorten(n.Placeholder, listName))
	}
	if o.URLs && n.Href != "" {
		to = appendQuoted(append(to, " href="...), n.Href)
	}
	if n.Scroll != nil {
		to = append(append(to, " scrolls: "...), n.Scroll.String()...)
	}
	return to
}

func (s Scroll) String() string {
	if s.MaxY > 4 {
		return fmt.Sprintf("%d of %d px", s.Y, s.MaxY)
	}
	return fmt.Sprintf("%d of %d px across", s.X, s.MaxX)
}

// foldLabel returns the kind and the name of a fold.
func (l *layout) foldLabel(p part) (kind, name string) {
	first := &l.atoms[p.atom]
	if l.foldsOne(p) {
		name = Shorten(first.node.Name, 60)
		if inner := &l.atoms[p.atom+1]; name == "" && inner.headingLevel() > 0 {
			name = Shorten(inner.node.Name, 60)
		}
		return first.node.Kind(), name
	}
	if first.headingLevel() > 0 {
		return "section", Shorten(first.node.Name, 60)
	}
	return "more", ""
}

func (l *layout) appendFold(to []byte, p part, o *Options) []byte {
	first := &l.atoms[p.atom]
	if l.foldsOne(p) && first.node.Class != Region && first.node.Class != Group {
		to = appendItem(to, first, p.number, o)
	} else {
		kind, name := l.foldLabel(p)
		if to = fmt.Appendf(appendRef(to, p.number), "[%s]", kind); name != "" {
			to = appendQuoted(append(to, ' '), name)
		}
	}
	return append(append(to, " folded: "...), l.foldSummary(p, o)...)
}

// foldSummary says how much a fold holds.
func (l *layout) foldSummary(p part, o *Options) string {
	first := &l.atoms[p.atom]
	from := p.atom
	if l.foldsOne(p) {
		if from++; o.repeated(l.doc, first.node) {
			return "as on the last page"
		}
	}
	var sections, rows, options, links, controls, words int
	level := first.headingLevel()
	var row *Node
	for index := from; index < p.to; index++ {
		at := &l.atoms[index]
		n := at.node
		switch {
		case n.Is(option):
			options++
		case at.is(plain):
			words += CountWords(at.text)
		case n.IsLink():
			links++
		case n.Class == Control:
			controls++
		case n.Class != Region:
			words += CountWords(n.Name)
		}
		if own := at.headingLevel(); own > 0 && own <= level {
			sections++
		}
		if at.sep == newLine && at.is(inRecord) && at.parent >= 0 && at.parent <= p.atom && l.atoms[at.parent].node.IsTable() && n != row {
			rows, row = rows+1, n
		}
	}
	if sections == 1 {
		sections = 0
	}
	if links+controls > 0 {
		options = 0
	}
	var counts []string
	for _, count := range []struct {
		number int
		noun   string
	}{{sections, "section"}, {rows, "row"}, {options, "option"}, {links, "link"}, {controls, "control"}, {words, "word"}} {
		if count.number > 0 {
			counts = append(counts, Plural(count.number, count.noun))
		}
	}
	if len(counts) == 0 {
		return Plural(int(p.to-from), "item")
	}
	return strings.Join(counts, ", ")
}

// Describe prints one element as an item, as errors and verdicts name it. A number of 0 is left out.
func Describe(n *Node, number int) string {
	brief := Node{Tag: n.Tag, Role: n.Role, Class: n.Class, Flags: n.Flags &^ (unread | barred), Name: n.Label(), Detail: &Detail{Type: n.Type, Level: n.Level}}
	to := appendKind(appendRef(nil, number), &atom{node: &brief})
	if n.Class == Region && n.Name == "" {
		brief.Name, _, _ = strings.Cut(n.Content(), "\n")
	}
	if brief.Name != "" {
		to = appendQuoted(append(to, ' '), Shorten(brief.Name, 60))
	}
	return string(to)
}

// DescribeState prints a control with its value and states, as the verdict of an action on it does.
func DescribeState(n *Node, number int) string {
	brief := *n
	brief.Detail = &Detail{Type: n.Type, Value: Shorten(n.Value, listName)}
	brief.States &^= Focused | Required | Multiple
	return string(appendItem(nil, &atom{node: &brief, form: cutName}, number, &Options{}))
}
