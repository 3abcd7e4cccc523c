package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Facts are one document's capture, as the page script wrote it (see facts.js).
type Facts struct {
	// Frames are the frames in it that a person could see.
	Frames []*Node

	header   header
	document int32
	roots    []*Node
	byID     []*Node
	inner    []*Facts
}

type header struct {
	Title    string           `json:"title"`
	URL      string           `json:"url"`
	Width    int32            `json:"width"`
	Height   int32            `json:"height"`
	Scroll   [4]int           `json:"scroll"`
	Elements int              `json:"elements"`
	Covered  []int32          `json:"covered"`
	Matches  []int32          `json:"matches"`
	Forward  map[int32]string `json:"forward"`
	Ticking  []int32          `json:"ticking"`
	Removed  []int32          `json:"removed"`
	Modal    *struct {
		Inert bool    `json:"inert"`
		IDs   []int32 `json:"ids"`
	} `json:"modal"`
}

// frameWindow places a frame's document in the one around it.
type frameWindow struct {
	x, y, scale float64
	screen      []int
}

var errMalformed = errors.New("the capture is malformed")

// Parse reads the capture of a document.
func Parse(document int32, capture string) (*Facts, error) {
	first, rest, _ := strings.Cut(capture, "\n")
	f := &Facts{document: document}
	if err := json.Unmarshal([]byte(first), &f.header); err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	// Two allocations hold all the nodes and all the lists of children.
	count := strings.Count(rest, "\n")
	list, rest, _ := strings.Cut(rest, "\n")
	list = strings.Trim(list, "[]")
	nodes, children := make([]Node, count), make([]*Node, 0, count)
	var stack []*Node
	for index := range nodes {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		var numbers [7]int32
		for at := range numbers {
			var number string
			number, list, _ = strings.Cut(list, ",")
			numbers[at] = int32(integer(number))
		}
		n, size := &nodes[index], int(numbers[1])
		f.parseNode(n, numbers, line)
		if size < 0 || size > len(stack) {
			return nil, errMalformed
		}
		if size > 0 {
			children = append(children, stack[len(stack)-size:]...)
			n.Children = append(slices.Clip(children[len(children)-size:]), n.Children...)
			n.Flags |= n.Children[0].Flags & (SpaceBefore | BreakBefore)
		}
		stack = append(stack[:len(stack)-size], n)
	}
	f.roots = stack
	f.mark()
	return f, nil
}

func (f *Facts) parseNode(n *Node, numbers [7]int32, line string) {
	n.Key, n.Flags, n.Detail = Key{f.document, numbers[0]}, Flags(numbers[2]), noDetail
	n.Box = Box{numbers[3], numbers[4], numbers[5], numbers[6]}
	n.Tag, line, _ = strings.Cut(line, "\t")
	for line != "" {
		var field string
		field, line, _ = strings.Cut(line, "\t")
		if field != "" {
			f.parseField(n, field[0], field[1:])
		}
	}
	if id := int(n.Key.ID); id > 0 {
		if id >= len(f.byID) {
			f.byID = append(f.byID, make([]*Node, id+1-len(f.byID))...)
		}
		f.byID[id] = n
	} else {
		n.Class = Text
	}
}

func (f *Facts) parseField(n *Node, letter byte, value string) {
	switch letter {
	case 'r':
		n.Role = value
	case 'n':
		n.Name = value
		if n.Is(Preformatted) {
			n.Name = unescape(value)
		}
	case 'g':
		n.Name = value
		n.Flags |= Hinted
	case 's':
		for name := range strings.FieldsSeq(value) {
			if bit := slices.Index(stateNames, name); bit >= 0 {
				n.States |= 1 << bit
			}
		}
	case 'd':
		n.destination = int32(integer(value))
	case 'k':
		n.shape = int32(integer(value))
	case 'o':
		choice := &Node{Class: Text, Tag: "#", Name: OneLine(unescape(value)), Detail: noDetail, Box: n.Box}
		choice.Flags = option | Inline | n.Flags&OnScreen
		n.Children = append(n.Children, choice)
	default:
		f.parseDetail(n, n.detail(), letter, value)
	}
}

func (f *Facts) parseDetail(n *Node, d *Detail, letter byte, value string) {
	switch letter {
	case 'v':
		d.Value = unescape(value)
	case 't':
		d.Type = value
	case 'p':
		d.Placeholder = OneLine(unescape(value))
	case 'f':
		d.FieldName = unescape(value)
	case 'u':
		d.Href = value
	case 'l':
		d.labelOf = int32(integer(value))
	case 'e':
		d.problems = append(d.problems, int32(integer(value)))
	case 'h':
		d.Level = min(max(integer(value), 1), 6)
	case 'i':
		d.RowIndex = integer(value)
	case 'c':
		_, _ = fmt.Sscan(value, &d.ColumnSpan, &d.RowSpan) // zero stands for one
	case 'w':
		d.Scroll = &Scroll{}
		_, _ = fmt.Sscan(value, &d.Scroll.X, &d.Scroll.MaxX, &d.Scroll.Y, &d.Scroll.MaxY)
	case 'b':
		w := &frameWindow{scale: 1, screen: make([]int, 4)}
		_, _ = fmt.Sscan(value, &w.x, &w.y, &w.scale, &w.screen[0], &w.screen[1], &w.screen[2], &w.screen[3])
		d.frame = w
		n.Flags |= unread
		f.Frames = append(f.Frames, n)
	}
}

func integer(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}

var unescape = strings.NewReplacer("\r", "\n", "\f", "\t").Replace

func (f *Facts) node(id int32) *Node {
	if id <= 0 || int(id) >= len(f.byID) {
		return nil
	}
	return f.byID[id]
}

// mark puts what the header says on the nodes.
func (f *Facts) mark() {
	each := func(ids []int32, mark func(*Node)) {
		for _, id := range ids {
			if n := f.node(id); n != nil {
				mark(n)
			}
		}
	}
	each(f.header.Covered, func(n *Node) { n.States |= Covered })
	each(f.header.Matches, func(n *Node) { n.Flags |= matched })
	each(f.header.Ticking, func(n *Node) { n.Flags |= ticking })
	if f.header.Modal != nil {
		each(f.header.Modal.IDs, func(n *Node) { n.Flags |= inModal })
	}
	for _, n := range f.byID {
		if n != nil {
			each(n.problems, func(note *Node) { note.Flags |= notice })
		}
	}
}

// QueryFor returns what is left of the capture's query for a frame. It is decided unless the frame gets the whole
// query, which happens only if this document has no match.
func (f *Facts) QueryFor(frame int32) (selector string, decided bool) {
	return f.header.Forward[frame], f.header.Forward != nil || len(f.header.Matches) > 0
}

// Screen is the part of a frame's document that is in view: left, top, right, bottom.
func (n *Node) Screen() []int { return n.frame.screen }

// Graft puts the capture of a frame's document under the frame.
func (f *Facts) Graft(frame *Node, inner *Facts) {
	w := frame.frame
	var place func(nodes []*Node)
	place = func(nodes []*Node) {
		for _, n := range nodes {
			scaled := func(pixels int32) float64 { return float64(pixels) * w.scale }
			n.Box = Box{int32(w.x + scaled(n.Box.X)), int32(w.y + scaled(n.Box.Y)), int32(scaled(n.Box.Width)), int32(scaled(n.Box.Height))}
			place(n.Children)
		}
	}
	place(inner.roots)
	frame.Children = inner.roots
	frame.Flags &^= unread
	frame.Href = inner.header.URL
	if scroll := inner.scroll(); scroll.MaxX > 4 || scroll.MaxY > 4 {
		frame.Scroll = &scroll
	}
	f.inner = append(f.inner, inner)
}

// Bar marks a frame as one that the browser does not let the capture enter.
func (n *Node) Bar() { n.Flags |= barred }

func (f *Facts) scroll() Scroll {
	s := f.header.Scroll
	return Scroll{s[0], s[1], s[2], s[3]}
}
