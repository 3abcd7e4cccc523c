// Package markdown makes the reading view of a page: its main content as Markdown.
package markdown

import "github.com/pagelens/pagelens/internal/snapshot"

// isAside reports whether a node stands around the content, and is no part of it.
func isAside(n *snapshot.Node) bool {
	if n.Class != snapshot.Region {
		return false
	}
	switch n.Kind() {
	case "search", "dialog", "menu", "menubar", "toolbar", "tablist", "listbox":
		return true
	}
	// A footnote or a warning is an aside too.
	return n.IsChrome() && (n.Role != "complementary" || n.Leaves > 8 && n.Controls*3 > n.Leaves || n.Parent.Closest(isMain) == nil)
}

func isMain(n *snapshot.Node) bool { return n.Role == "main" || n.Role == "article" }

// weigh returns how much prose each node holds. The text of links counts for little, as menus are made of it.
func weigh(d *snapshot.Document) []int {
	weights := make([]int, len(d.Nodes))
	for index := len(d.Nodes) - 1; index > 0; index-- {
		switch n := d.Nodes[index]; {
		case isAside(n):
			weights[index] = 0
		case n.Class == snapshot.Text && !n.IsChoice():
			weights[index] = 4 * len(n.Name)
		case n.IsLink():
			weights[index] = len(n.Name)
		}
		weights[d.Nodes[index].Parent.Index] += weights[index]
	}
	return weights
}

// Main returns the element that holds a page's main content: its main landmark, if that is used as meant,
// or else the smallest block with nearly all the prose.
func Main(d *snapshot.Document) *snapshot.Node {
	weights := weigh(d)
	for _, n := range d.Nodes {
		if n.Role == "main" && weights[n.Index]*3 > weights[0] {
			return n
		}
	}
	best := d.Root
	for descended := true; descended; {
		descended = false
		for _, child := range best.Children {
			isPart := child.Leaves < 3 || child.Is(snapshot.Record) && child.Role != "article" && child.Class != snapshot.Group || child.Tag == "p" || child.Tag == "pre"
			if weights[child.Index]*100 >= weights[0]*80 && !isPart && best.Class != snapshot.Region || child.Leaves == best.Leaves && len(child.Children) > 0 && child.Class == snapshot.Group {
				if leavesTitle(d, best, child) || weights[0] == 0 || child.Tag == "tbody" || child.Tag == "li" {
					break
				}
				best, descended = child, true
				break
			}
		}
	}
	return best
}

// titleBefore returns the page's main heading, if that stands before the content and outside it.
func titleBefore(d *snapshot.Document, content *snapshot.Node) (title *snapshot.Node) {
	for _, n := range d.Nodes[:content.End] {
		if n.Class == snapshot.Heading && n.Level == 1 && n.Closest(isAside) == nil {
			if title = n; content.Holds(n) {
				return nil
			}
		}
	}
	return title
}

// leavesTitle reports whether going from a block into a child would leave behind the heading that it is under.
func leavesTitle(d *snapshot.Document, block, child *snapshot.Node) bool {
	for index := child.Index - 1; index > block.Index && index > child.Index-20; index-- {
		if n := d.Nodes[index]; n.Class == snapshot.Heading && n.Level <= 2 && n.Closest(isAside) == nil {
			return true
		}
	}
	return false
}
