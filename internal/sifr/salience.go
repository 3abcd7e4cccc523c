package sifr

import (
	"slices"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// candidate is an element that could be listed.
type candidate struct {
	node     *snapshot.Node
	salience Salience
	// holder is the row, card or region that it is in, which is listed with it.
	holder   *candidate
	ranked   bool
	selector string
	looks    Looks
}

// isRepeated reports whether it is a row or card. A field with its label is neither.
func isRepeated(n *snapshot.Node) bool {
	return n.IsEntry() && (n.Role != "" || n.Leaves > 3 || !slices.ContainsFunc(n.Children, (*snapshot.Node).IsField))
}

// hasOwnText reports whether words stand directly in a block.
func hasOwnText(n *snapshot.Node) bool {
	return slices.ContainsFunc(n.Children, func(child *snapshot.Node) bool {
		return child.Class == snapshot.Text && !child.Is(snapshot.Redundant) && snapshot.HasWord(child.Name)
	})
}

// salienceOf returns "" for an element that is not worth listing.
func salienceOf(n *snapshot.Node, chrome, styles bool) Salience {
	switch {
	case n.Class == snapshot.Text || n.Is(snapshot.Redundant):
		return ""
	case n.IsField() || n.Is(snapshot.Editor) || n.Kind() == "dialog" || n.IsNotice():
		return High
	case n.IsLink() && !chrome && n.Closest(func(at *snapshot.Node) bool { return at.Class == snapshot.Heading }) != nil:
		return High
	case n.IsLink() || n.Class == snapshot.Image || n.Class == snapshot.Region:
		return Med
	case n.Class == snapshot.Control || n.Class == snapshot.Heading && (n.Leaves > 1 || n.Controls == 0) || hasOwnText(n) && len(n.Content()) >= 80:
		if chrome {
			return Med
		}
		return High
	case hasOwnText(n) || isRepeated(n):
		return Med
	case styles && n.Class != snapshot.Heading:
		return Low
	}
	return ""
}

// candidates returns what could be listed of a scope, in document order.
func candidates(scope snapshot.Scope, styles bool) (found []*candidate) {
	var visit func(n *snapshot.Node, holder *candidate, chrome bool)
	visit = func(n *snapshot.Node, holder *candidate, chrome bool) {
		chrome = chrome || n.IsChrome()
		// On a whole page only the wrappers that are lifted out of the flow matter; in a component, all do.
		wrappers := styles && (n.Is(snapshot.Positioned) || scope.Node.Parent != nil)
		salience := salienceOf(n, chrome, wrappers)
		if n == scope.Node && n.Parent != nil && salience == "" {
			salience = Med
		}
		if salience != "" && n.Parent != nil && scope.Holds(n) {
			own := &candidate{node: n, salience: salience, holder: holder}
			if found = append(found, own); n.Class == snapshot.Region || isRepeated(n) || salience == Low || n == scope.Node {
				holder = own
			}
		}
		if spellsName := (n.Class == snapshot.Control && n.Controls == 1 || n.Class == snapshot.Heading && n.Controls == 0) && n != scope.Node; !spellsName {
			for _, child := range n.Children {
				visit(child, holder, chrome)
			}
		}
	}
	visit(scope.Node, nil, false)
	return found
}

// rank orders candidates by their claim to the budget: the landmarks, then what is on screen, the salient first.
// A holder comes just before the first thing in it.
func rank(d *snapshot.Document, all []*candidate) (ranked []*candidate) {
	tier := func(c *candidate) (tier int) {
		switch {
		case d.Behind(c.node):
			return 6
		case c.holder == nil && c.node.Class == snapshot.Region && (c.node.IsChrome() || c.node.Role == "main" || c.salience == High):
			return 0
		case c.node.Class == snapshot.Region || isRepeated(c.node) && c.node.Class != snapshot.Control:
			return 5
		case !c.node.Is(snapshot.OnScreen):
			tier = 2
		}
		if c.salience == Med {
			tier++
		}
		return tier + 1
	}
	var tiers [7][]*candidate
	for _, c := range all {
		tiers[tier(c)] = append(tiers[tier(c)], c)
	}
	var add func(c *candidate)
	add = func(c *candidate) {
		if c != nil && !c.ranked {
			add(c.holder)
			c.ranked, ranked = true, append(ranked, c)
		}
	}
	for _, c := range slices.Concat(tiers[:]...) {
		add(c)
	}
	return ranked
}
