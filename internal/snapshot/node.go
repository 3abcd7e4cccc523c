// Package snapshot turns the facts of a capture into what a caller reads: a tree, a view of it within a
// budget, refs, and the difference between two trees. It is pure: it never speaks to a browser.
package snapshot

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Key identifies an element across captures: its document, and its id there.
type Key struct{ Document, ID int32 }

// Class is the part that a node plays in a view.
type Class uint8

// The classes of nodes.
const (
	Group   Class = iota // a block that shapes lines and is no item
	Text                 // a run of text
	Control              // something to act on
	Heading
	Image  // also a progress bar or a meter
	Region // a landmark, widget, table, frame or pane: an item that holds others
	Row    // of a data table
	Cell
)

// Flags are yes-or-no facts about a node.
type Flags uint32

// The first flags come from the page script, in the order of FLAG in facts.js.
const (
	SpaceBefore Flags = 1 << iota
	BreakBefore
	Inline
	OnScreen
	pointer
	listens
	draggable
	nameIsText // its only child, a text that equals its name, is left out
	Positioned
	notice
	live
	Preformatted
	Editor
	HasPopup
	Struck // text with a line through it, such as an old price

	Hinted    // its name is only a hint
	Record    // a row, list item or card
	Redundant // a neighbour says the same
	option    // of a select
	ticking
	matched
	inModal
	unread // a frame that did not answer
	barred // an unread frame that may not be entered
)

// Box is a rectangle in CSS pixels, from the top left of the viewport.
type Box struct {
	X      int32 `json:"x"`
	Y      int32 `json:"y"`
	Width  int32 `json:"width"`
	Height int32 `json:"height"`
}

// Right is the x of its right edge.
func (b Box) Right() int32 { return b.X + b.Width }

// Bottom is the y of its lower edge.
func (b Box) Bottom() int32 { return b.Y + b.Height }

// Center is its middle.
func (b Box) Center() (x, y int32) { return b.X + b.Width/2, b.Y + b.Height/2 }

// Within is the part of it that is inside another, which may be empty.
func (b Box) Within(other Box) Box {
	x, y := max(b.X, other.X), max(b.Y, other.Y)
	return Box{x, y, max(0, min(b.Right(), other.Right())-x), max(0, min(b.Bottom(), other.Bottom())-y)}
}

// Empty reports whether it has no area.
func (b Box) Empty() bool { return b.Width <= 0 || b.Height <= 0 }

func (b Box) union(other Box) Box {
	if other == (Box{}) {
		return b
	}
	x, y := min(b.X, other.X), min(b.Y, other.Y)
	return Box{x, y, max(b.Right(), other.Right()) - x, max(b.Bottom(), other.Bottom()) - y}
}

// Scroll is how far a pane is scrolled, and how far it can go, in pixels.
type Scroll struct{ X, MaxX, Y, MaxY int }

// Node is an element, or a run of text, that a person could see.
type Node struct {
	Tag, Role string
	Name      string // the accessible name, or the text
	Parent    *Node
	Children  []*Node
	*Detail   // never nil, and shared by the many nodes that have none
	Box       Box
	Key       Key
	// Index is its place in document order; its descendants have the indexes up to End.
	Index, End int32
	// Leaves and Controls count the items in it, itself included.
	Leaves, Controls int32
	destination      int32 // equal for links to the same place
	shape            int32 // equal for blocks of the same first class
	Flags            Flags
	States           States
	Class            Class
}

// Detail holds the facts that few nodes have.
type Detail struct {
	Value, Type, Placeholder, FieldName, Href string
	Level                                     int // of a heading
	RowIndex                                  int // of a row or a cell in a grid; a grid's number of rows; a list's first number
	ColumnSpan, RowSpan                       int
	Scroll                                    *Scroll
	part                                      string // the role that a row or a cell has lost
	labelOf                                   int32
	problems                                  []int32
	frame                                     *frameWindow
}

var noDetail = &Detail{}

func (n *Node) detail() *Detail {
	if n.Detail == noDetail {
		n.Detail = &Detail{}
	}
	return n.Detail
}

// Unseen stands for an element that is in the page but that a person cannot see.
func Unseen(key Key) *Node {
	return &Node{Tag: "hidden", Key: key, Detail: noDetail, Index: -1, End: -1}
}

// IsUnseen reports whether it comes from Unseen.
func (n *Node) IsUnseen() bool { return n.Index < 0 }

// Is reports whether it has any of these flags.
func (n *Node) Is(flags Flags) bool { return n.Flags&flags != 0 }

// Holds reports whether other is this node or inside it.
func (n *Node) Holds(other *Node) bool { return n.Index <= other.Index && other.Index < n.End }

// Lineage yields the node and all that hold it, innermost first.
func (n *Node) Lineage() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); at = at.Parent {
		}
	}
}

// Closest returns the innermost of its lineage that passes the test, or nil.
func (n *Node) Closest(test func(*Node) bool) *Node {
	for at := range n.Lineage() {
		if test(at) {
			return at
		}
	}
	return nil
}

// Element is the node itself or, for text, the element that holds it.
func (n *Node) Element() *Node {
	if n.Class == Text {
		return n.Parent
	}
	return n
}

// Template is equal for blocks of the same tag, class and first CSS class.
func (n *Node) Template() string { return n.Tag + string([]rune{' ', rune(n.Class), n.shape}) }

// IsChoice reports whether it is an option of a select.
func (n *Node) IsChoice() bool { return n.Is(option) }

// IsDraggable reports whether the page has marked it as something to drag.
func (n *Node) IsDraggable() bool { return n.Is(draggable) }

// IsLink reports whether it is a link.
func (n *Node) IsLink() bool { return n.Role == "link" }

// IsField reports whether it is a control that holds a value or a choice.
func (n *Node) IsField() bool {
	switch n.Role {
	case "textbox", "searchbox", "combobox", "slider", "spinbutton", "checkbox", "radio", "switch":
		return true
	}
	return n.Type == "file"
}

// IsToggle reports whether it is a control that is on or off.
func (n *Node) IsToggle() bool {
	switch n.Role {
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		return true
	}
	return n.States.Has(Checked | Pressed)
}

// IsNotice reports whether it is an alert, a message or a field's error, which the use of controls depends on.
func (n *Node) IsNotice() bool {
	tells := n.Is(notice) && n.Controls == 0 || n.Role == "alert" || n.Role == "status"
	return tells && n.Leaves > 0 && n.Leaves <= 8
}

// isQuestion reports whether it is a short dialog, whose buttons mean nothing without its text.
func (n *Node) isQuestion() bool {
	return n.Class == Region && n.Kind() == "dialog" && n.Leaves <= 8 && !holdsField(n) && len(n.Content()) <= pieceSize
}

// IsEntry reports whether it is a row, list item or card that holds several things.
func (n *Node) IsEntry() bool { return n.Is(Record) && n.Leaves > 1 }

// IsFrame reports whether it shows another document.
func (n *Node) IsFrame() bool { return n.Role == "iframe" }

// IsUnread reports whether it is a frame whose document is missing.
func (n *Node) IsUnread() bool { return n.Is(unread) }

// IsChrome reports whether it is a part of the site that stands around every page's content.
func (n *Node) IsChrome() bool {
	return n.Class == Region && (n.Role == "banner" || n.Role == "navigation" || n.Role == "contentinfo" || n.Role == "complementary")
}

var roleKinds = map[string]string{
	"link": "a", "banner": "header", "navigation": "nav", "contentinfo": "footer", "complementary": "aside",
	"region": "section", "alertdialog": "dialog",
}

// Kind is what a view calls it: its tag, the role of a widget, or "clickable".
func (n *Node) Kind() string {
	switch {
	case n.Class == Heading:
		return "h" + strconv.Itoa(n.Level)
	case n.Class == Control && n.Role == "" && n.Is(draggable) && !n.Is(pointer|listens):
		return "draggable"
	case n.Class == Control && n.Role == "":
		return "clickable"
	case n.Role == "" || n.Class == Group || n.Class == Row || n.Class == Cell:
		return n.Tag
	}
	switch n.Tag {
	case "select", "summary", "fieldset", "canvas", "video", "audio":
		return n.Tag
	case "textarea", "input":
		if n.Type == "file" || n.Role == "textbox" || n.Role == "searchbox" || n.Role == "spinbutton" || n.Role == "slider" {
			return n.Tag
		}
	}
	if kind, ok := roleKinds[n.Role]; ok {
		return kind
	}
	return n.Role
}

// Content is the text that a person sees in it, with a line for each block.
func (n *Node) Content() string {
	if n.Class == Text || n.Is(nameIsText) {
		return n.Name
	}
	if len(n.Children) == 1 && n.Children[0].Class == Text && !n.Children[0].Is(option) {
		return n.Children[0].Name
	}
	var text []byte
	var gap byte
	var write func(*Node)
	write = func(at *Node) {
		boundary := byte('\n')
		if at.Class == Cell {
			boundary = '\t'
		}
		switch {
		case at.Is(option):
			return
		case !at.Is(Inline) || at.Is(BreakBefore):
			if gap != '\t' && (gap != '\n' || at.Class != Cell) || at.Class == Row {
				gap = boundary
			}
		case at.Is(SpaceBefore) && gap == 0:
			gap = ' '
		}
		if at.Class == Text || at.Is(nameIsText) {
			if len(text) > 0 && gap != 0 {
				text = append(text, gap)
			}
			text, gap = append(text, at.Name...), 0
		}
		for _, child := range at.Children {
			write(child)
		}
		if !at.Is(Inline) {
			gap = boundary
		}
	}
	write(n)
	return string(text)
}

// Label is its name or, if it has none, its content on one line.
func (n *Node) Label() string {
	if n.Name != "" {
		return n.Name
	}
	return OneLine(n.Content())
}

// States are the states of a control.
type States uint16

// The states, in the order in which a view names them.
const (
	Filled States = 1 << iota
	Checked
	Mixed
	Pressed
	Selected
	Current
	Expanded
	Collapsed
	Multiple
	Required
	Invalid
	Readonly
	Disabled
	Inert
	Covered
	Focused
)

var stateNames = strings.Fields("filled checked mixed pressed selected current expanded collapsed multiple required invalid readonly disabled inert covered focused")

// Has reports whether any of these states is set.
func (s States) Has(states States) bool { return s&states != 0 }

// Names lists the states that are set.
func (s States) Names() []string {
	var names []string
	for bit := 0; s>>bit != 0; bit++ {
		if s.Has(1 << bit) {
			names = append(names, stateNames[bit])
		}
	}
	return names
}

// ShortKind is a kind in three letters, which SiFR puts before a ref.
func (n *Node) ShortKind() string {
	switch {
	case n.IsLink():
		return "lnk"
	case n.IsField() || n.Is(Editor):
		return "inp"
	case n.Class == Control:
		return "btn"
	case n.Class == Heading:
		return "hdg"
	case n.Class == Image:
		return "img"
	case n.Is(Record):
		return "row"
	case n.Class == Region:
		return "box"
	}
	return "txt"
}

// IsShortKind reports whether ShortKind can return this text.
func IsShortKind(text string) bool {
	return slices.Contains([]string{"lnk", "inp", "btn", "hdg", "img", "row", "box", "txt"}, text)
}

func (b Box) String() string {
	return fmt.Sprintf("x=%d y=%d width=%d height=%d", b.X, b.Y, b.Width, b.Height)
}
