package snapshot

import (
	"fmt"
	"slices"
	"strings"
)

const maxLeftLines = 6

// Render prints a diff: "-" for what left, "+" for what appeared and "~" for what changed.
func (d *Diff) Render(refs *Refs, o Options) (*View, error) {
	marked := &layout{doc: d.new.doc, atoms: slices.Clone(d.new.atoms)}
	keep := make([]bool, len(marked.atoms))
	for from := 0; from < len(marked.atoms); {
		to := marked.lineEnd(from)
		d.markLine(marked, from, to, refs)
		from = to
	}
	for index := range marked.atoms {
		at := &marked.atoms[index]
		keep[index] = at.mark != 0 && (!o.Interactive || !at.is(plain))
		if at.mark == '~' {
			at.form &^= bare
		}
		// Text that changes in an alert, or options in a select, mean little without it.
		if holder := at.parent; keep[index] && holder >= 0 && at.is(plain) && !keep[holder] {
			if n := marked.atoms[holder].node; n.IsNotice() || n.Class == Control {
				keep[holder], marked.atoms[holder].mark = true, at.mark
			}
		}
	}
	changed := marked.filtered(keep)
	head := d.leftLines(refs)
	if len(changed.atoms) == 0 {
		head = strings.TrimSuffix(head, "\n")
	}
	// What changed behind a modal counts too.
	doc := *changed.doc
	doc.Modal = false
	changed.doc = &doc
	return changed.render(head, refs, &o)
}

// markLine copies the marks of a line. A row or card is shown whole, and so is a ref whose meaning has changed.
func (d *Diff) markLine(l *layout, from, to int, refs *Refs) {
	var mark byte
	size := 0
	added, whole := 0, l.atoms[from].is(inRecord) && to-from <= 40
	for index := from; index < to; index++ {
		at := &l.atoms[index]
		if at.mark = d.marks[index]; at.mark == 0 && !at.is(plain) && at.node.Class == Control && !at.node.Is(ticking) && refs.misleads(l.doc, at.node) {
			at.mark = '~'
		}
		if at.mark == '+' {
			added++
		}
		mark, size = max(mark, at.mark), size+len(at.text)
	}
	if mark == 0 || !whole || (size > 150 || to-from > 8) && l.atoms[from].node.Closest(func(n *Node) bool { return n.Class == Row }) == nil {
		return
	}
	if mark = '~'; added == to-from {
		mark = '+'
	}
	for index := from; index < to; index++ {
		l.atoms[index].mark = mark
	}
}

// leftLines sums up what has left, with a line for each row or region.
func (d *Diff) leftLines(refs *Refs) string {
	var text strings.Builder
	lines := 0
	for index := 0; index < len(d.old.atoms); {
		if !d.left[index] {
			index++
			continue
		}
		at := &d.old.atoms[index]
		end := int(at.end)
		if at.end == int32(index)+1 || at.node.Class != Region {
			for end < d.old.lineEnd(index) && d.left[end] {
				end++
			}
		}
		if lines++; lines <= maxLeftLines {
			fmt.Fprintf(&text, "- %s\n", d.summary(index, end, refs))
		}
		index = end
	}
	if lines > maxLeftLines {
		fmt.Fprintf(&text, "- and %s\n", Plural(lines-maxLeftLines, "more line"))
	}
	return text.String()
}

func (d *Diff) summary(from, to int, refs *Refs) string {
	describe := func(index int) string {
		at := &d.old.atoms[index]
		if at.is(plain) {
			return Quote(Shorten(at.text, 60))
		}
		if d.new.doc.Node(at.node.Key) != nil && at.node.Class == Control {
			return DescribeState(at.node, 0) // its element, and so its ref, is now something else
		}
		return Describe(at.node, refs.Number(at.node))
	}
	first := &d.old.atoms[from]
	if int(first.end) == to {
		return describe(from)
	}
	if first.is(inRecord) && first.sep == newLine && to == d.old.lineEnd(from) {
		telling := slices.IndexFunc(d.old.atoms[from:to], func(at atom) bool { return hasLetter(at.node.Name) && !d.old.doc.hasLookalike(at.node) })
		return describe(from+max(telling, 0)) + " and its row"
	}
	var items []string
	for index := from; index < to; index++ {
		if d.old.atoms[index].sep != glue || index == from {
			items = append(items, describe(index))
		}
	}
	if len(items) > 4 {
		items = append(items[:3], fmt.Sprintf("and %d more", len(items)-3))
	}
	return strings.Join(items, " ")
}

// Passing returns the messages that a capture between two others has, and that neither of those has:
// what came and went, such as a toast.
func Passing(before, between, after *Document) []*Node {
	came, went := Compare(before, between), Compare(between, after)
	var passing []*Node
	for index, at := range between.layout().atoms {
		gone := went.left[index] || went.oldPartner[index] >= 0 && at.is(plain) && went.marks[went.oldPartner[index]] != 0
		n := at.node
		if came.marks[index] == 0 || !gone || n.Class != Text || !HasWord(n.Name) || n.Is(option) {
			continue
		}
		if notice := n.Closest((*Node).IsNotice); notice != nil {
			n = notice
		}
		if !slices.Contains(passing, n) {
			passing = append(passing, n)
		}
	}
	return passing
}
