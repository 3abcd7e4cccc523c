package tokens

import (
	"math"
	"slices"
)

const noMerge = math.MaxUint64

// A merger does byte-pair encoding: it joins the two neighbours that make the lowest token, until none make any.
type merger struct {
	*pairs
	// parts are linked, each at the place of its first byte.
	parts []part
	// best is a tournament tree of the possible merges, so that a long piece takes no quadratic time.
	// A merge is its token and then its place, since the leftmost of equals goes first.
	best []uint64
}

type part struct {
	token      uint32
	prev, next int
}

func (m *merger) count(piece string) int {
	size := len(piece)
	m.parts, m.best = m.parts[:0], slices.Grow(m.best[:0], 2*size)[:2*size]
	for at := range size {
		m.parts = append(m.parts, part{uint32(piece[at]), at - 1, at + 1})
	}
	for at := range size {
		m.best[size+at] = m.mergeAt(at)
	}
	for node := size - 1; node > 0; node-- {
		m.best[node] = min(m.best[2*node], m.best[2*node+1])
	}
	count := size
	for ; m.best[1] != noMerge; count-- {
		at := int(uint32(m.best[1]))
		left := &m.parts[at]
		gone := left.next
		if left.token, left.next = uint32(m.best[1]>>32), m.parts[gone].next; left.next < size {
			m.parts[left.next].prev = at
		}
		m.offer(gone, noMerge)
		m.offer(at, m.mergeAt(at))
		if left.prev >= 0 {
			m.offer(left.prev, m.mergeAt(left.prev))
		}
	}
	return count
}

// mergeAt is the merge of a part with the next.
func (m *merger) mergeAt(at int) uint64 {
	if left := m.parts[at]; left.next < len(m.parts) {
		if token := *m.find(pairOf(left.token, m.parts[left.next].token)); token != 0 {
			return uint64(token)<<32 | uint64(at)
		}
	}
	return noMerge
}

func (m *merger) offer(at int, merge uint64) {
	node := len(m.parts) + at
	for m.best[node] = merge; node > 1; node /= 2 {
		m.best[node/2] = min(m.best[node], m.best[node^1])
	}
}
