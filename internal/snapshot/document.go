package snapshot

import (
	"iter"
	"slices"
	"strings"
)

// Document is the tree of a page with its frames, at one moment.
type Document struct {
	Title, URL    string
	Status        int // of the HTTP response, if known
	Width, Height int32
	Scroll        Scroll
	Elements      int // in the DOM, seen or not
	Root          *Node
	// Nodes are all the nodes, in document order.
	Nodes []*Node
	// Matches are the elements that the capture's query found, seen or not.
	Matches []Key
	// Modal says that a modal is open, and that all else is out of reach.
	Modal bool

	frames  map[int32]*Facts
	removed []Key
	// Derived when first needed.
	twins          map[twinKey][]*Node
	prints         map[*Node]*fingerprint
	whole          *layout
	chrome         map[uint64]bool
	contextsByName map[twinKey]map[*Node]string
}

// Build makes the tree of a page from its facts. With markup, emphasis and inline code keep their nodes.
func Build(facts *Facts, markup bool) *Document {
	h := facts.header
	d := &Document{
		Title: h.Title, URL: h.URL, Width: h.Width, Height: h.Height, Scroll: facts.scroll(),
		Root:   &Node{Tag: "html", Key: Key{Document: facts.document}, Children: facts.roots, Detail: noDetail},
		frames: map[int32]*Facts{},
	}
	d.collect(facts)
	shaper{d, markup}.shape(d.Root, surroundings{})
	d.Nodes = make([]*Node, 0, d.Root.End)
	d.index(d.Root)
	d.blockBehindModal(d.Root, facts, 0)
	d.dropRepeats()
	return d
}

func (d *Document) collect(f *Facts) {
	d.frames[f.document] = f
	d.Elements += f.header.Elements
	for _, id := range f.header.Matches {
		d.Matches = append(d.Matches, Key{f.document, id})
	}
	for _, id := range f.header.Removed {
		d.removed = append(d.removed, Key{f.document, id})
	}
	for _, inner := range f.inner {
		d.collect(inner)
	}
}

func (d *Document) index(n *Node) {
	n.Index = int32(len(d.Nodes))
	d.Nodes = append(d.Nodes, n)
	for _, child := range n.Children {
		child.Parent = n
		d.index(child)
	}
	n.End = int32(len(d.Nodes))
}

// Node returns the element of a key, or nil if it cannot be seen.
func (d *Document) Node(key Key) *Node {
	if key == d.Root.Key {
		return d.Root
	}
	if f := d.frames[key.Document]; f != nil {
		if n := f.node(key.ID); n != nil && n.Parent != nil {
			return n
		}
	}
	return nil
}

// Shows reports whether the element of a key can be seen.
func (d *Document) Shows(key Key) bool { return d.Node(key) != nil }

// Documents returns the documents that it was captured from, and whether every frame has answered.
func (d *Document) Documents() (documents []int32, whole bool) {
	whole = true
	for document, f := range d.frames {
		documents = append(documents, document)
		whole = whole && !slices.ContainsFunc(f.Frames, func(frame *Node) bool { return frame.Is(unread) })
	}
	return documents, whole
}

// HasFrames reports whether a frame can be seen in it.
func (d *Document) HasFrames() bool { return len(d.frames[d.Root.Key.Document].Frames) > 0 }

// Viewport is the part of the page that is on screen.
func (d *Document) Viewport() Box { return Box{Width: d.Width, Height: d.Height} }

// Within returns a node and its descendants, in document order.
func (d *Document) Within(n *Node) []*Node { return d.Nodes[n.Index:n.End] }

// Items yields the texts, headings, images and controls in a node, without the parts that only spell a name.
func (d *Document) Items(n *Node) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for index := n.Index; index < n.End; {
			at := d.Nodes[index]
			index++
			if !at.isItem() {
				continue
			}
			if !yield(at) {
				return
			}
			if !at.holdsControls() {
				index = at.End
			}
		}
	}
}

func (n *Node) isItem() bool {
	return n.Class == Text || n.Class == Control || n.Class == Heading || n.Class == Image
}

func (n *Node) holdsControls() bool {
	return n.Controls > 1 || n.Controls == 1 && n.Class != Control
}

// Focused returns the control that has the focus, or nil.
func (d *Document) Focused() (focused *Node) {
	for _, n := range d.Nodes {
		if n.States.Has(Focused) && (focused == nil || n.Key.Document != d.Root.Key.Document) {
			focused = n
		}
	}
	return focused
}

// blockBehindModal gives the controls outside a modal the state that says why they cannot be used.
// Those inside an inert or covered frame share its state.
func (d *Document) blockBehindModal(n *Node, f *Facts, outer States) {
	if n.Key.Document != f.document && n.Class != Text {
		f = d.frames[n.Key.Document]
	}
	blocked := outer
	if modal := f.header.Modal; modal != nil && n.Closest(func(at *Node) bool { return at.Is(inModal) && at.Key.Document == f.document }) == nil {
		d.Modal = d.Modal || f.document == d.Root.Key.Document
		blocked = Covered
		if modal.Inert {
			blocked = Inert
			n.States &^= Covered
		}
	}
	// A control on screen has had a hit test of its own.
	if tested := n.Is(OnScreen) && blocked == Covered && outer == 0; (n.Class == Control || n.IsFrame()) && !tested {
		n.States |= blocked
	}
	if n.IsFrame() {
		outer |= n.States & (Covered | Inert)
	}
	for _, child := range n.Children {
		d.blockBehindModal(child, f, outer)
	}
}

// Behind reports whether a modal is open and the node is out of reach behind it.
func (d *Document) Behind(n *Node) bool {
	if !d.Modal || n.Class == Control && !n.States.Has(Covered|Inert) {
		return false
	}
	return n.Closest(func(at *Node) bool { return at.Is(inModal) }) == nil
}

var (
	challengeTitles = []string{"just a moment", "attention required", "are you a robot", "robot check", "verify you are human", "captcha"}
	challengeFrames = []string{"/recaptcha/", "hcaptcha.com/", "challenges.cloudflare.com/", "captcha-delivery.com/", "arkoselabs.com/"}
)

// Gate names what stands between the caller and the content, if anything: a login or a bot challenge.
func (d *Document) Gate() string {
	mentions := func(text string, signs []string) bool {
		for _, sign := range signs {
			if strings.Contains(text, sign) {
				return true
			}
		}
		return false
	}
	passwords, fields := 0, 0
	challenged := len(d.Nodes) < 300 && mentions(strings.ToLower(d.Title), challengeTitles)
	for _, n := range d.Nodes {
		switch {
		case !n.Is(OnScreen):
		case n.IsFrame():
			challenged = challenged || mentions(n.Href, challengeFrames) && !strings.Contains(n.Href, "size=invisible")
		case n.Type == "password":
			passwords++
		case n.Role == "textbox":
			fields++
		}
	}
	switch {
	case challenged:
		return "a bot challenge, which needs a person"
	case passwords == 1 && fields <= 2:
		return "login form"
	}
	return ""
}
