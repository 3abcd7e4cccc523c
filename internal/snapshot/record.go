package snapshot

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// A control's record is the row or card that it acts on. Records tell controls of one name apart, and show
// when a list has reused an element for another entry.

type twinKey struct{ role, name string }

func (n *Node) twinKey() twinKey { return twinKey{n.Role, n.Name} }

// Twins returns the controls that have this one's role and name, itself included, in document order.
func (d *Document) Twins(n *Node) []*Node { return d.controlsNamed(n.twinKey()) }

func (d *Document) controlsNamed(key twinKey) []*Node {
	if d.twins == nil {
		d.twins = make(map[twinKey][]*Node, d.Root.Controls)
		for index, at := range d.Nodes {
			if at.Class != Control || at.Is(Redundant) {
				continue
			}
			if others, ok := d.twins[at.twinKey()]; ok {
				d.twins[at.twinKey()] = append(others, at)
			} else {
				d.twins[at.twinKey()] = d.Nodes[index : index+1 : index+1]
			}
		}
	}
	return d.twins[key]
}

// hasLookalike reports whether another control has its name and could do something else.
func (d *Document) hasLookalike(n *Node) bool {
	return n.Class == Control && slices.ContainsFunc(d.Twins(n), func(twin *Node) bool { return !twin.SameAs(n) })
}

// isTelling reports whether an item says which row or card it is in. A link that many of them have does not.
func (d *Document) isTelling(n *Node) bool { return !d.hasLookalike(n) && len(d.Twins(n)) <= 3 }

// SameAs reports whether two nodes are one, or are links to one place.
func (n *Node) SameAs(other *Node) bool {
	return n == other || n.destination != 0 && n.destination == other.destination && n.Key.Document == other.Key.Document
}

// span is a run of nodes in document order. Its node is set if it is one whole subtree.
type span struct {
	node     *Node
	from, to int32
}

func spanOf(n *Node) span { return span{n, n.Index, n.End} }

// records returns what could be a control's record, the likeliest first.
func (d *Document) records(n *Node) []span {
	twins := d.Twins(n)
	before, after := int32(-1), int32(len(d.Nodes))
	at := sort.Search(len(twins), func(i int) bool { return twins[i].Index >= n.Index })
	if at > 0 {
		before = twins[at-1].Index
	}
	if at+1 < len(twins) {
		after = twins[at+1].Index
	}
	var marked, plain []span
	top := n
	for around := range n.Parent.Lineage() {
		alone := before < around.Index && after >= around.End
		describes := around.Leaves > n.Leaves && d.describes(spanOf(around), n)
		if describes && around.Is(Record) && len(marked) == 0 && (len(twins) > 1 || around.Role != "") {
			marked = append(marked, spanOf(around))
		} else if describes && alone && around.Leaves <= 40 && around != d.Root {
			plain = append(plain, spanOf(around))
		}
		if alone {
			top = around
		} else if len(marked) > 0 || describes && !around.Is(Record) {
			break
		}
	}
	slices.Reverse(plain)
	found := append(marked, plain...)
	if len(marked) == 0 && top.Parent != nil {
		// A list goes by the heading above it.
		if at := slices.Index(top.Parent.Children[:min(len(top.Parent.Children), 200)], top); at > 0 && top.Parent.Children[at-1].Class == Heading && top.Parent.Children[at-1].Index > before {
			found = slices.Insert(found, 0, span{nil, top.Parent.Children[at-1].Index, top.End})
		}
	}
	if len(found) == 0 && top.Parent != nil && top.Leaves <= 3 {
		// In a flat list, an entry is what stands between two of its controls.
		from := top.Parent.Index + 1
		if before >= from {
			from = d.Nodes[before].End
		}
		for _, beside := range []span{{nil, from, top.Index}, {nil, top.End, min(after, top.Parent.End)}} {
			if d.describes(beside, n) {
				return []span{beside}
			}
		}
	}
	return found
}

// record returns a control's record. One whose name is its own has a record only in a row, list item or article.
func (d *Document) record(n *Node) (span, bool) {
	if len(d.Twins(n)) > 1 {
		if found := d.records(n); len(found) > 0 {
			return found[0], true
		}
		return span{}, false
	}
	for around := range n.Parent.Lineage() {
		if around.Is(Record) && around.Role != "" && around.Leaves > n.Leaves && d.describes(spanOf(around), n) {
			return spanOf(around), true
		}
	}
	return span{}, false
}

const maxPieces = 12

// eachPiece visits the first texts that say what a span is about. Buttons and fields come and go, and say nothing of that.
// Only where there is nothing else do the values of its text fields count.
func (d *Document) eachPiece(s span, visit func(*Node) bool) {
	var values []*Node
	count := 0
	defer func() {
		for _, field := range values {
			if count > 0 || !visit(&Node{Class: Text, Name: field.Value, Parent: field.Parent, Detail: noDetail}) {
				return
			}
		}
	}()
	for index := s.from; index < s.to && count < maxPieces; {
		n := d.Nodes[index]
		index++
		if !n.isItem() || n.holdsControls() {
			continue
		}
		index = n.End
		if n.Role == "textbox" && n.Value != "" && len(values) < maxPieces && s.node != nil && s.node.Is(Record) {
			values = append(values, n)
		}
		if (n.Class != Control || n.IsLink() || n.Role == "") && !n.Is(Hinted) && HasWord(n.Name) {
			if count++; !visit(n) {
				return
			}
		}
	}
}

func (d *Document) describes(s span, control *Node) (found bool) {
	d.eachPiece(s, func(n *Node) bool {
		found = n != control
		return !found
	})
	return found
}

// Context is the text that tells a control from the others of its name, or "" if there is none.
func (d *Document) Context(n *Node) string {
	if n.Is(Redundant) { // and so not among its twins
		return d.contexts(append(slices.Clip(d.Twins(n)), n))[n]
	}
	if d.contextsByName == nil {
		d.contextsByName = map[twinKey]map[*Node]string{}
	}
	if d.contextsByName[n.twinKey()] == nil {
		d.contextsByName[n.twinKey()] = d.contexts(d.Twins(n))
	}
	return d.contextsByName[n.twinKey()][n]
}

// contexts picks for each control the piece of its record that the fewest of the others share.
func (d *Document) contexts(controls []*Node) map[*Node]string {
	pieces := make(map[*Node][]*Node, len(controls))
	shared := map[string]int{}
	for _, n := range controls {
		if s, ok := d.record(n); ok && pieces[n] == nil {
			d.eachPiece(s, func(piece *Node) bool {
				if piece != n {
					pieces[n] = append(pieces[n], piece)
					shared[piece.Name]++
				}
				return true
			})
		}
	}
	rank := func(piece *Node) int {
		rank := 4 * shared[piece.Name]
		if !hasLetter(piece.Name) {
			rank += 2
		}
		if piece.Closest(func(at *Node) bool { return at.Class == Heading }) == nil {
			rank++
		}
		return rank
	}
	found := make(map[*Node]string, len(pieces))
	for n, own := range pieces {
		best := slices.MinFunc(own, func(a, b *Node) int { return rank(a) - rank(b) })
		found[n] = Shorten(OneLine(best.Name), 32)
		// A number alone means little: "Joanna Berg 17" says more than "17".
		if first := slices.IndexFunc(own, func(piece *Node) bool { return hasLetter(piece.Name) }); first >= 0 && !hasLetter(best.Name) {
			found[n] = Shorten(OneLine(own[first].Name), 30) + " " + found[n]
		}
	}
	return found
}

// fingerprint is what a record said when it was shown.
type fingerprint struct {
	label    string
	head     uint64 // the pieces up to the first with letters
	exact    uint64
	words    []uint32 // each piece without its digits
	distinct bool     // the head alone tells it from the records beside it
}

var seed = maphash.MakeSeed()

func (d *Document) fingerprint(s span) *fingerprint {
	if s.node == nil {
		return d.takePrint(s)
	}
	if d.prints[s.node] == nil {
		if d.prints == nil {
			d.prints = map[*Node]*fingerprint{}
		}
		peers, heads := []*Node{s.node}, map[uint64]int{}
		if s.node.Is(Record) {
			peers = slices.DeleteFunc(slices.Clone(s.node.Parent.Children), func(n *Node) bool { return !n.Is(Record) })
		}
		for _, peer := range peers {
			d.prints[peer] = d.takePrint(spanOf(peer))
			heads[d.prints[peer].head]++
		}
		for _, peer := range peers {
			d.prints[peer].distinct = len(peers) > 1 && heads[d.prints[peer].head] == 1
		}
	}
	return d.prints[s.node]
}

func (d *Document) takePrint(s span) *fingerprint {
	p := &fingerprint{}
	d.eachPiece(s, func(n *Node) bool {
		p.exact = p.exact*31 + maphash.String(seed, n.Name)
		var words uint32
		for _, r := range n.Name {
			if unicode.IsLetter(r) {
				words = words*31 + uint32(r)
			}
		}
		p.words = append(p.words, words)
		if p.label == "" {
			p.head = p.exact
			if words != 0 {
				p.label = strings.Clone(Shorten(OneLine(n.Name), 40))
			}
		}
		return true
	})
	return p
}

// matches allows a record that its head identifies to change its numbers, and one word among several pieces,
// as a price, an age or a status does.
func (p *fingerprint) matches(now *fingerprint) bool {
	if p.exact == now.exact {
		return true
	}
	if !p.distinct || p.head != now.head {
		return false
	}
	lost := 0
	for _, words := range p.words {
		if !slices.Contains(now.words, words) {
			lost++
		}
	}
	return lost == 0 || lost == 1 && len(p.words) >= 3
}

// belongs reports whether a control is in the record of this fingerprint.
func (d *Document) belongs(n *Node, print *fingerprint) bool {
	if print == nil {
		return true
	}
	return slices.ContainsFunc(d.records(n), func(s span) bool { return print.matches(d.fingerprint(s)) })
}

// Section names the part of the page that a node is in: by the heading before it, or else by its landmark.
func (d *Document) Section(n *Node) string {
	region := n.Closest(func(at *Node) bool {
		return at != n && (at.IsChrome() || at.Kind() == "dialog" || at.Class == Region && (at.Role == "menu" || at.Role == "listbox"))
	})
	// The heading of a card or a landmark ends with it.
	ends := func(at *Node) bool { return !at.Holds(n) && (at.IsChrome() || at.IsEntry() && at.Role != "") }
	for index := n.Index - 1; index >= 0 && n.Class != Heading && (region == nil || index > region.Index); index-- {
		if heading := d.Nodes[index]; heading.Class == Heading && heading.Closest(ends) == nil {
			return strings.Clone(Shorten(heading.Name, 40))
		}
	}
	if region != nil {
		return strings.Clone(Shorten(cmp.Or(region.Name, region.Kind()), 40))
	}
	return ""
}
