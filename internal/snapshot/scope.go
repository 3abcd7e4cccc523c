package snapshot

import (
	"math"
	"slices"
)

// Scope is the part of a page that a view covers: an element, or a run of the items in it.
type Scope struct {
	Node *Node
	run  *positions
}

// position is a place in document order: a node's index, and a piece of its text.
type position struct{ index, piece int32 }

func (p position) before(other position) bool {
	return p.index < other.index || p.index == other.index && p.piece < other.piece
}

type positions struct{ first, last position }

// IsRun reports whether it is a fold's run of items, and so no element.
func (s Scope) IsRun() bool { return s.run != nil }

// First is its element, or the first node of its run.
func (s Scope) First(d *Document) *Node {
	if s.run != nil {
		return d.Nodes[min(int(s.run.first.index), len(d.Nodes)-1)]
	}
	return s.Node
}

// Reaches reports whether a piece of a node is at or after its start, and not after its end.
func (s Scope) Reaches(n *Node, piece int) bool {
	return s.run == nil || !(position{n.Index, int32(piece)}).before(s.run.first) && n.Index <= s.run.last.index
}

// Holds reports whether a node starts within it.
func (s Scope) Holds(n *Node) bool {
	if s.run != nil {
		return s.run.first.index <= n.Index && n.Index <= s.run.last.index
	}
	return s.Node.Holds(n)
}

func anchorOf(n *Node, piece int32) anchor {
	if n.Class != Text {
		return anchor{key: n.Key, piece: piece}
	}
	return anchor{n.Parent.Key, int32(slices.Index(n.Parent.Children, n)) + 1, piece}
}

func (d *Document) positionOf(a anchor) (position, bool) {
	n := d.Node(a.key)
	if n == nil || int(a.text) > len(n.Children) {
		return position{}, false
	}
	if a.text > 0 {
		n = n.Children[a.text-1]
	}
	return position{n.Index, a.piece}, true
}

// scopeOf finds a fold's run again. If one of its ends is gone, it reaches to that end of what holds it.
func (d *Document) scopeOf(r run) (Scope, bool) {
	within := d.Node(r.within)
	first, hasFirst := d.positionOf(r.first)
	last, hasLast := d.positionOf(r.last)
	if within == nil || !hasFirst && !hasLast {
		return Scope{}, false
	}
	if !hasFirst {
		first = position{within.Index + 1, 0}
	}
	if !hasLast || last.before(first) {
		last = position{within.End - 1, math.MaxInt32}
	}
	return Scope{within, &positions{first, last}}, true
}
