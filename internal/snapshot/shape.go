package snapshot

import (
	"slices"
	"strings"
)

// shaper turns facts into a tree: it decides what each element is, and joins the runs of text.
type shaper struct {
	*Document
	markup bool
}

type surroundings struct {
	section bool // inside an article or the main content, where a header or footer is no landmark
	role    string
	ticking Flags
}

// shape works from the leaves up. It leaves the size of the subtree in End.
func (s shaper) shape(n *Node, around surroundings) {
	n.Flags |= around.ticking
	inner := around
	inner.ticking = n.Flags & ticking
	inner.section = around.section || n.Role == "article" || n.Role == "main" || n.Role == "dialog" || n.Tag == "section" || n.Tag == "aside"
	if n.Role == "navigation" || n.Role == "search" || n.Role == "form" {
		inner.role = n.Role
	}
	if n.IsTable() {
		assembleRows(n)
	}
	for _, child := range n.Children {
		if s.shape(child, inner); n.IsLink() && n.Is(Inline) && (child.Tag == "img" || !child.Is(Inline)) && !child.Is(Positioned) {
			n.Box = n.Box.union(child.Box) // its own box is only as high as a line
		}
	}
	n.Children = s.joinText(n.Children)
	n.End = 1
	for _, child := range n.Children {
		n.End += child.End
		n.Leaves += child.Leaves
		n.Controls += child.Controls
	}
	markRecords(n.Children)
	if n.Class != Text {
		n.Class = s.classify(n, around)
	}
	if n.Class == Control {
		n.Controls++
	}
	if n.isItem() && !n.holdsControls() {
		n.Leaves = 1
	}
	if n.Class == Control || n.Class == Heading {
		nameFromContent(n)
	}
	// A picture whose text repeats its caption makes a link or button say everything twice.
	if half := len(n.Name) / 2; (n.IsLink() || n.Role == "button") && len(n.Children) > 0 && half > 0 && n.Name[half] == ' ' && n.Name[:half] == n.Name[half+1:] && n.Content() != n.Name {
		n.Name = n.Name[:half]
	}
}

func (s shaper) classify(n *Node, around surroundings) Class {
	// Some libraries give the button that opens a menu the menu's own role.
	if (n.Role == "menu" || n.Role == "listbox") && n.Is(pointer) && (n.Controls == 0 || n.States.Has(Expanded|Collapsed)) {
		n.Role = ""
		return Control
	}
	switch n.Role {
	case "link", "button", "checkbox", "radio", "switch", "tab", "option", "menuitem", "menuitemcheckbox", "menuitemradio",
		"treeitem", "textbox", "searchbox", "combobox", "slider", "spinbutton":
		return Control
	case "table", "grid", "treegrid":
		s.offerDelegated(n)
		if markDataTable(n) {
			return Region
		}
	case "banner", "contentinfo":
		if !around.section && n.Leaves > 0 {
			return Region
		}
	case "navigation", "search", "form":
		if n.Controls > 0 && around.role != n.Role && (n.Role != "form" || around.role != "search" && !isMereWrapper(n)) {
			return Region
		}
	case "main", "complementary", "dialog", "alertdialog", "alert", "status", "log", "tooltip", "menu", "menubar", "tablist", "tree", "radiogroup":
		if n.Leaves > 0 {
			return Region
		}
	case "listbox":
		if n.Leaves > 0 || n.Name != "" {
			return Region
		}
	case "region", "group", "toolbar":
		if n.Name != "" && n.Leaves > 1 && !slices.ContainsFunc(n.Children, (*Node).IsChrome) {
			return Region
		}
	case "iframe":
		if n.Leaves > 0 || n.Is(unread) {
			return Region
		}
		return Group
	}
	switch {
	case n.Is(inModal) && n.Leaves > 0 && !holdsDialog(n):
		n.Role = "dialog"
		return Region
	case n.Scroll != nil && n.Leaves > 0 && (n.Scroll.MaxY > 4 || n.Controls > 0):
		n.dropRole()
		return Region
	case s.isClickable(n):
		n.dropRole()
		return Control
	case n.Role == "heading" && n.Leaves > 0:
		return Heading
	case n.Role == "progressbar" || n.Role == "meter" || n.Role == "img" && n.Controls == 0 && isWorthNaming(n):
		return Image
	}
	s.offerDelegated(n)
	if n.Is(Hinted) {
		n.Name = ""
	}
	return Group
}

// isMereWrapper reports whether a form is only there to send its button, and has no name but the button's.
func isMereWrapper(form *Node) bool {
	if form.Controls > 2 || form.Leaves > 3 {
		return false
	}
	return (form.Name == "" || form.Name == firstControl(form).Name) && !holdsField(form)
}

func holdsField(n *Node) bool { return n.IsField() || slices.ContainsFunc(n.Children, holdsField) }

func holdsDialog(n *Node) bool {
	return slices.ContainsFunc(n.Children, func(child *Node) bool { return child.Kind() == "dialog" || holdsDialog(child) })
}

func isWorthNaming(image *Node) bool {
	if image.Is(Hinted) {
		return false
	}
	return image.Name != "" || image.Tag == "video" || image.Tag == "audio" || image.Tag == "canvas" && image.Box.Width > 100 && image.Box.Height > 100
}

// isClickable decides on an element that has no role, but a hand cursor or a listener.
func (s shaper) isClickable(n *Node) bool {
	if !n.Is(pointer|listens|draggable) || n.labelOf != 0 || n.Tag == "html" || n.Tag == "body" || n.Role == "form" {
		return false
	}
	if int64(n.Box.Width)*int64(n.Box.Height) > int64(s.Width)*int64(s.Height)*2/3 {
		return false
	}
	own := n.Leaves - n.Controls // what it says besides the controls in it
	switch {
	case n.Controls > 0 && (own <= 0 || !n.Is(pointer|draggable)):
		return false // it serves those controls, or handles the events of all that is inside it
	case n.Controls == 1 && saysEach(firstControl(n).Name, n):
		return false // it is the drawing of that control
	case n.Leaves == 0:
		// With no name to go by, only a hand cursor shows a person that there is something to click.
		return n.Name != "" || n.Is(pointer) && n.Box.Width >= 8 && n.Box.Height >= 8
	case n.Is(pointer | draggable):
		return n.Leaves <= 40
	}
	return n.Leaves <= 6 && countRecords(n) < 2
}

func countRecords(n *Node) (count int) {
	for _, child := range n.Children {
		if child.Is(Record) {
			count++
		} else if child.Tag == "tbody" {
			count += countRecords(child)
		}
	}
	return count
}

// offerDelegated makes controls of the plain items of a list that listens for their clicks.
func (s shaper) offerDelegated(list *Node) {
	if !list.Is(listens) || list.Controls > 0 || list.Role != "list" {
		return
	}
	for _, item := range list.Children {
		if item.Role == "listitem" && item.Class == Group && item.Leaves > 0 && item.Leaves <= 6 {
			list.Leaves -= item.Leaves - 1
			item.Class, item.Role, item.Controls, item.Leaves = Control, "", 1, 1
			list.Controls++
			nameFromContent(item)
		}
	}
}

// nameFromContent names a control or heading by what a person sees in it, where that beats a hint.
func nameFromContent(n *Node) {
	if n.Name != "" && !n.Is(Hinted) && n.Class != Heading || len(n.Children) == 0 || n.IsField() && n.Name != "" || n.Tag == "select" || n.Is(Editor) {
		return
	}
	text := OneLine(n.Content())
	if n.Class == Control && n.holdsControls() {
		text = firstText(n)
	}
	if text == "" {
		text = firstImageName(n)
	}
	if HasWord(text) || n.Name == "" {
		n.Name = text
		n.Flags &^= Hinted
	}
}

func firstText(n *Node) string {
	for _, child := range n.Children {
		if child.Class == Text && HasWord(child.Name) {
			return OneLine(child.Name)
		}
		if child.Class != Control {
			if text := firstText(child); text != "" {
				return text
			}
		}
	}
	return ""
}

// firstControl returns the first control inside a node that holds one.
func firstControl(n *Node) *Node {
	child := n.Children[slices.IndexFunc(n.Children, func(child *Node) bool { return child.Controls > 0 })]
	if child.Class == Control {
		return child
	}
	return firstControl(child)
}

func firstImageName(n *Node) string {
	for _, child := range n.Children {
		if child.Name != "" {
			return child.Name
		}
		if name := firstImageName(child); name != "" {
			return name
		}
	}
	return ""
}

// joinText replaces inline wrappers with their content, and joins texts that follow each other on a line.
func (s shaper) joinText(children []*Node) []*Node {
	if slices.ContainsFunc(children, s.dissolves) {
		var flat []*Node
		for _, child := range children {
			if s.dissolves(child) {
				flat = append(flat, child.Children...)
			} else {
				flat = append(flat, child)
			}
		}
		children = flat
	}
	joined := children[:0]
	spaced := false
	for index := 0; index < len(children); index++ {
		n := children[index]
		if spaced || len(joined) > 0 && standsApart(joined[len(joined)-1].Box, n.Box) {
			n.Flags |= SpaceBefore
		}
		spaced = false
		if n.Class == Text && !n.Is(option) {
			index += absorb(n, children[index+1:])
			if spaced = trimText(n, s.markup); n.Name == "" {
				spaced = n.Is(SpaceBefore)
				continue
			}
		}
		joined = append(joined, n)
	}
	return joined
}

func (s shaper) dissolves(n *Node) bool {
	if n.Class != Group || !n.Is(Inline) || n.Is(matched|live) || n.labelOf != 0 || n.Is(notice) && n.Leaves > 0 || isCellRole(n.Role) {
		return false
	}
	if n.shape != 0 && len(n.Children) == 1 && n.Leaves > 0 {
		return false // only a capture of classes gives such a node a shape
	}
	if s.markup && n.Role == "" && n.Tag != "span" && len(n.Children) > 0 {
		return false
	}
	return !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.Is(Inline) })
}

// standsApart reports whether a margin stands for a space between two boxes on a line.
func standsApart(left, right Box) bool {
	return right.Y < left.Bottom() && right.X > left.Right()+3 && left.Width > 0
}

// absorb appends to a text those that continue its line, and returns how many they are.
func absorb(n *Node, following []*Node) (count int) {
	var text strings.Builder
	last := n.Box
	for _, next := range following {
		if next.Class != Text || next.Is(BreakBefore) || next.Is(Struck) != n.Is(Struck) {
			break
		}
		if count++; count == 1 {
			text.WriteString(n.Name)
		}
		name := next.Name
		if strings.HasSuffix(text.String(), " ") && !next.Is(Preformatted) {
			name = strings.TrimPrefix(name, " ")
		} else if (next.Is(SpaceBefore) || standsApart(last, next.Box)) && !strings.HasPrefix(name, " ") {
			text.WriteByte(' ')
		}
		text.WriteString(name)
		n.Flags |= next.Flags & (OnScreen | Preformatted | ticking)
		n.Box = n.Box.union(next.Box)
		last = next.Box
	}
	if count > 0 {
		n.Name = text.String()
	}
	return count
}

// trimText moves a leading space into the flags, and reports whether there was a trailing one.
func trimText(n *Node, keepLayout bool) (spaceAfter bool) {
	if keepLayout && n.Is(Preformatted) {
		return false
	}
	text := n.Name
	if n.Name = strings.TrimSpace(text); !strings.HasPrefix(text, n.Name) || n.Name == "" && text != "" {
		n.Flags |= SpaceBefore
	}
	return !strings.HasSuffix(text, n.Name)
}

// markRecords marks the rows, list items and cards among siblings.
func markRecords(siblings []*Node) {
	for index, n := range siblings {
		if n.isRow() || n.Role == "listitem" || n.Role == "article" || n.Tag == "li" {
			n.Flags |= Record
		} else if index > 0 && Alike(n, siblings[index-1]) {
			n.Flags |= Record
			siblings[index-1].Flags |= Record
		}
	}
}

// Alike reports whether two blocks look made from one template.
func Alike(a, b *Node) bool {
	same := func(a, b *Node) bool { return a.Tag == b.Tag && a.Class == b.Class && a.shape == b.shape }
	if len(a.Children) < 2 || len(b.Children) < 2 || !same(a, b) || isCellRole(a.Part()) || a.Tag == "p" || a.Class == Region {
		return false
	}
	ends := same(a.Children[len(a.Children)-1], b.Children[len(b.Children)-1])
	if a.shape != 0 {
		return ends || same(a.Children[0], b.Children[0])
	}
	return ends && same(a.Children[0], b.Children[0])
}
