package snapshot

import (
	"slices"

	"github.com/pagelens/pagelens/internal/tokens"
)

// A layout is a tree flattened into the atoms that a view prints, in order and arranged in lines.
// A fold is a run of atoms.
type layout struct {
	doc   *Document
	atoms []atom
}

// separator is what stands before an atom.
type separator uint8

const (
	space separator = iota
	glue            // it continues the text before it
	cellBar
	newLine
)

type atom struct {
	node *Node
	// text is set for an atom that is only text: a piece of a text node or of a long value, or a context.
	// For an item it replaces the name.
	text   string
	piece  int32
	parent int32 // the atom that holds it, or -1
	end    int32 // the atom after the last one that it holds
	sep    separator
	form   form
	level  uint8 // of the heading that a link fills
	mark   byte  // in a diff: '+' or '~'
}

type form uint8

const (
	plain    form = 1 << iota // text, and no item
	bare                      // a link without its [a]
	nameless                  // what it holds spells its name
	cutName
	valueBelow // its long value follows as text
	inRecord   // its line is one row or card
)

func (a *atom) is(f form) bool { return a.form&f != 0 }

// headingLevel is the level of the section that an atom starts, or 0.
func (a *atom) headingLevel() int {
	if a.node.Class == Heading && !a.is(plain) {
		return a.node.Level
	}
	return int(a.level)
}

// filtered returns the layout of some of the atoms.
func (l *layout) filtered(keep []bool) *layout {
	kept := &layout{doc: l.doc}
	placed := make([]int32, len(l.atoms)) // an atom's new index, or that of the nearest kept one that holds it
	sep := newLine
	for index, at := range l.atoms {
		sep = max(sep, at.sep)
		placed[index] = -1
		if at.parent >= 0 {
			placed[index] = placed[at.parent]
		}
		if !keep[index] {
			continue
		}
		if last := len(kept.atoms) - 1; last >= 0 && (kept.atoms[last].mark != at.mark || sep == glue && !keep[index-1]) {
			sep = newLine
		}
		at.parent, at.sep, at.end = placed[index], sep, int32(len(kept.atoms))+1
		placed[index], sep = int32(len(kept.atoms)), space
		kept.atoms = append(kept.atoms, at)
	}
	for _, at := range slices.Backward(kept.atoms) {
		if at.parent >= 0 {
			kept.atoms[at.parent].end = max(kept.atoms[at.parent].end, at.end)
		}
	}
	return kept
}

// cost estimates the tokens of an atom.
func (a *atom) cost(o *Options) int32 {
	cost := 0
	if a.sep == newLine || a.sep == cellBar {
		cost++
	}
	if a.is(plain) {
		return int32(cost + 2 + tokens.Estimate(a.text))
	}
	n := a.node
	cost += 4 + tokens.Estimate(n.Name[:min(len(n.Name), longName)])
	if !a.is(bare) {
		cost += 3
	}
	if n.Detail != noDetail && !a.is(valueBelow) {
		cost += 2 + tokens.Estimate(n.Value) + tokens.Estimate(n.Placeholder)
		if o.URLs {
			cost += tokens.Estimate(n.Href)
		}
	}
	if o.Positions {
		cost += 8
	}
	return int32(cost)
}
