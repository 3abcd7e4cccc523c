package tokens

import (
	_ "embed"
	"sync"
)

// merges is OpenAI's o200k_base without its strings, which would not fit in the extension. A token below 256 is that
// byte, and each other is two tokens joined, in the order of their ranks. A token takes three bytes, and so a pair six.
// The file has all the first bytes, then all the second, and so on, as that compresses best. `make update` writes it.
//
//go:embed o200k_base.bin
var merges string

const (
	byteTokens = 256
	pairBytes  = 6
	slotBits   = 19
)

type pair uint64

func pairOf(left, right uint32) pair { return pair(left)<<24 | pair(right) }

func (p pair) slot() uint32 { return uint32(p * 0x9e3779b97f4a7c15 >> (64 - slotBits)) }

// pairs is a hash table from a pair to its token. A map would take several times as long to fill.
type pairs struct {
	byToken []pair
	slots   [1 << slotBits]uint32
}

// A CLI call that counts nothing must not pay for loading it.
var vocabulary = sync.OnceValue(func() *pairs {
	count := len(merges) / pairBytes
	v := &pairs{byToken: make([]pair, byteTokens+count)}
	for index := range count {
		var p pair
		for at := index; at < len(merges); at += count {
			p = p<<8 | pair(merges[at])
		}
		v.byToken[byteTokens+index], *v.find(p) = p, uint32(byteTokens+index)
	}
	return v
})

// find returns the slot with a pair's token, or the empty one where that belongs.
func (v *pairs) find(p pair) *uint32 {
	slot := p.slot()
	for v.slots[slot] != 0 && v.byToken[v.slots[slot]] != p {
		slot = (slot + 1) % (1 << slotBits)
	}
	return &v.slots[slot]
}
