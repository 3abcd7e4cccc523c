package snapshot

import "strings"

// dropRepeats marks what a neighbour already says: a field's label, a picture's caption, a second link to the
// same place, and the punctuation between links.
func (d *Document) dropRepeats() {
	for _, n := range d.Nodes {
		switch {
		case n.labelOf != 0:
			if field := d.Node(Key{n.Key.Document, n.labelOf}); field != nil {
				d.dropSaidBy(field, n)
			}
		case n.Class == Control && n.Controls == 2 && n.Leaves == 1:
			// A tab or a menu item around its link is one control.
			if inner := firstControl(n); inner.Name == n.Name && inner.States&^incidental == 0 && !inner.IsField() && !n.IsField() {
				inner.Flags |= Redundant
				n.Controls, n.States = 1, n.States|inner.States
				if inner.Href != "" {
					n.detail().Href = inner.Href
				}
			}
		case n.Class == Region && n.Name != "" && len(n.Children) > 0 && (n.Children[0].Tag == "legend" || n.Children[0].Tag == "caption"):
			d.dropSaidBy(n, n.Children[0])
		}
	}
	var previous *Node
	var links []*Node
	for n := range d.Items(d.Root) {
		if n.Is(Redundant) {
			continue
		}
		if previous != nil && !previous.Holds(n) {
			switch {
			case repeats(n, previous):
				n.Flags |= Redundant
				continue
			case repeats(previous, n):
				previous.Flags |= Redundant
			}
		}
		if previous = n; n.destination != 0 {
			// A card's picture and its title may have a button between them.
			for _, earlier := range links[max(0, len(links)-2):] {
				if earlier.Closest((*Node).IsEntry) == n.Closest((*Node).IsEntry) && n.Index-earlier.Index < 30 && repeats(earlier, n) {
					earlier.Flags |= Redundant
				}
			}
			links = append(links, n)
		}
	}
}

func (d *Document) dropSaidBy(named, label *Node) {
	for n := range d.Items(label) {
		if n.Class == Text && !n.Is(option) && !named.holdsAsControl(n) && (says(named.Name, n.Name) || strings.Trim(n.Name, " :") == "") {
			n.Flags |= Redundant
		}
	}
}

func (n *Node) holdsAsControl(inner *Node) bool { return n.Class == Control && n.Holds(inner) }

// repeats reports whether n adds nothing to the item next to it.
func repeats(n, neighbour *Node) bool {
	switch n.Class {
	case Text:
		if neighbour.Class != Control {
			return false
		}
		if n.Parent.Class != Cell && len(n.Name) < 6 && strings.Trim(n.Name, " |·•,;.:/\\()[]›»、，。｜") == "" {
			return n.Parent.Holds(neighbour) || n.Parent.Parent.Holds(neighbour) && n.Parent.Parent.Class != Row
		}
		return neighbour.IsField() && len(n.Name) < len(neighbour.Name)+4 && Canonical(n.Name) == Canonical(neighbour.Name) && !apart(n, neighbour)
	case Image:
		return n.Role == "img" && n.Name != "" && neighbour.Class != Image && strings.Contains(neighbour.Name, n.Name) && !apart(n, neighbour)
	case Control:
		if n.Role == "" && n.Is(Hinted) && n.Name == "check" && neighbour.IsToggle() {
			// It is the drawing of that toggle, whose own box may be its label's.
			around := Box{n.Box.X - 12, n.Box.Y, n.Box.Width + 24, n.Box.Height}
			return !around.Within(neighbour.Box).Empty()
		}
		if n.destination == 0 || n.destination != neighbour.destination || n.Key.Document != neighbour.Key.Document || n.holdsControls() || neighbour.Is(Hinted) {
			return false
		}
		// Only a picture goes: two text links to one place may have listeners that differ.
		return n.Content() == "" && (n.Is(Hinted) || says(neighbour.Name, n.Name)) && !apart(n, neighbour)
	}
	return false
}

// apart reports whether two nodes are in different cells of a data table, where each keeps its place.
func apart(a, b *Node) bool {
	isCell := func(n *Node) bool { return n.Class == Cell }
	return a.Closest(isCell) != b.Closest(isCell)
}
