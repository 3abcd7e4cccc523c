package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Find returns the table or list that a node stands for: the largest in it, or else the one that it is in, or nil.
func Find(d *snapshot.Document, within *snapshot.Node) *snapshot.Node {
	return cmp.Or(Largest(d, within), around(within))
}

// Largest returns the table, grid or list of cards in a node that holds the most, or nil. A table counts for
// more than a list, and one in a header, menu or footer for nothing.
func Largest(d *snapshot.Document, within *snapshot.Node) (best *snapshot.Node) {
	var most int64
	for _, n := range d.Within(within) {
		size := int32(0)
		if n == within && n.IsTable() {
			return n
		} else if isDataTable(n) {
			size = 4 * n.Leaves
		} else if n.IsTable() && hasHeader(n) {
			size = n.Leaves // of one column
		} else if entries := entriesOf(n); len(entries) > 0 && n.Closest(isDataTable) == nil && (n == within || isList(n, entries)) {
			for _, entry := range entries {
				size += min(entry.Leaves, 12)
			}
		}
		// A list of filters is long, but narrow.
		if weight := int64(size) * int64(min(max(n.Box.Width, 1), d.Width)); weight > most {
			if chrome := n.Closest((*snapshot.Node).IsChrome); chrome == nil || chrome.Holds(within) {
				best, most = n, weight
			}
		}
	}
	return best
}

func hasHeader(table *snapshot.Node) bool {
	rows := table.Rows()
	return len(rows) > 1 && slices.ContainsFunc(rows[0].Cells(), namesColumn)
}

func isDataTable(n *snapshot.Node) bool { return n.IsTable() && n.Class == snapshot.Region }

// around returns the table that a text, cell or row is in, or nil.
func around(n *snapshot.Node) *snapshot.Node {
	if n.Class == snapshot.Control && !n.IsCell() && !n.Is(snapshot.Record) {
		return nil
	}
	return n.Closest(isDataTable)
}

// entriesOf returns the children of a node that are made from its commonest template, if they are several.
func entriesOf(n *snapshot.Node) (entries []*snapshot.Node) {
	if len(n.Children) < 2 || n.Tag == "select" || n.Tag == "tr" {
		return nil
	}
	// Stripes and states change a row's class, so all that are marked as rows are one template.
	template := func(child *snapshot.Node) string {
		if child.Is(snapshot.Record) && child.Role != "" || child.Is(snapshot.Positioned) {
			return child.Tag
		}
		return child.Template()
	}
	counts, commonest := map[string]int{}, ""
	for _, child := range n.Children {
		if child.Leaves > 0 && child.Class != snapshot.Text && child.Class != snapshot.Heading && child.Tag != "p" && (!child.Is(snapshot.Inline) || child.Is(snapshot.Record)) {
			if counts[template(child)]++; counts[template(child)] > counts[commonest] {
				commonest = template(child)
			}
		}
	}
	if counts[commonest] < 2 {
		return nil
	}
	first := n.Children[slices.IndexFunc(n.Children, func(child *snapshot.Node) bool { return template(child) == commonest })]
	for _, child := range n.Children {
		// A featured card has another class, and perhaps a badge more.
		if child.Leaves > 0 && (template(child) == commonest || child.Tag == first.Tag && 2*child.Leaves > first.Leaves && child.Leaves <= 2*first.Leaves) {
			entries = append(entries, child)
		}
	}
	if first.Is(snapshot.Positioned) {
		slices.SortStableFunc(entries, func(a, b *snapshot.Node) int {
			return cmp.Or(cmp.Compare(a.Box.Y, b.Box.Y), cmp.Compare(a.Box.X, b.Box.X))
		})
	}
	return entries
}

// isList reports whether entries are data, and not the sections of a page or the fields of a form.
func isList(n *snapshot.Node, entries []*snapshot.Node) bool {
	cards, least, most := 0, entries[0].Leaves, entries[0].Leaves
	for _, entry := range entries {
		least, most = min(least, entry.Leaves), max(most, entry.Leaves)
		if entry.Leaves > 1 && entry.Leaves > entry.Controls/2 && (entry.Is(snapshot.Record) || len(entries) > 4) || entry.Class == snapshot.Control && len(entry.Children) > 1 {
			cards++
		}
	}
	inPane := n.Scroll != nil || n.Parent != nil && n.Parent.Scroll != nil || entries[0].Is(snapshot.Positioned)
	form := n.Closest(func(at *snapshot.Node) bool { return at.Tag == "form" }) != nil && len(entries) < 8
	return !form && most <= 60 && (cards*2 > len(entries) && (len(entries) > 2 || entries[0].Role != "") || inPane && len(entries) >= 5 && most <= 2*least)
}

// Row is a row of text.
type Row struct {
	Cells []string
	Node  *snapshot.Node
}

// Source reads the rows of one table or list, from as many captures as a virtual one takes.
type Source struct {
	// URLs adds a column for the target of each link.
	URLs bool
	// columns are those of a list of cards, by the path from a card to the text.
	columns map[string]int
}

// Read returns the header rows and the other rows that a capture has.
func (s *Source) Read(n *snapshot.Node) (header, body []Row) {
	if !n.IsTable() {
		for _, entry := range entriesOf(n) {
			body = append(body, Row{s.card(entry), entry})
		}
		return nil, body
	}
	grid := Grid(n)
	var linked []int
	for column := 0; s.URLs && len(grid) > 0 && column < len(grid[0].Cells); column++ {
		if slices.ContainsFunc(grid, func(row GridRow) bool { return !row.IsHeader() && hrefIn(row.Cells[column]) != "" }) {
			linked = append(linked, column)
		}
	}
	for _, row := range grid {
		cells, isHeader := make([]string, len(row.Cells)), len(body) == 0 && row.IsHeader()
		for column, cell := range row.Cells {
			if cells[column] = textOf(cell); isHeader && cell != nil && cell.Content() == "" && holdsToggle(cell) {
				cells[column] = "checked" // the state of the box that ticks all rows is no name for their column
			}
		}
		for _, column := range linked {
			if isHeader {
				cells = append(cells, cells[column]+" URL")
			} else {
				cells = append(cells, hrefIn(row.Cells[column]))
			}
		}
		if isHeader {
			header = append(header, Row{cells, row.Node})
		} else {
			body = append(body, Row{cells, row.Node})
		}
	}
	return header, body
}

func holdsToggle(n *snapshot.Node) bool {
	return n.IsToggle() || slices.ContainsFunc(n.Children, holdsToggle)
}

func hrefIn(n *snapshot.Node) string {
	if n == nil {
		return ""
	}
	href := n.Href
	for _, child := range n.Children {
		href = cmp.Or(href, hrefIn(child))
	}
	return href
}

// textOf is what a cell says: its text, with the values of its fields, or else the names of its pictures.
func textOf(n *snapshot.Node) string {
	if n == nil {
		return ""
	}
	var values, names []string
	var visit func(*snapshot.Node)
	visit = func(at *snapshot.Node) {
		switch {
		case at.States.Has(snapshot.Filled):
			values = append(values, "filled")
		case at.IsToggle() && n.Content() != "":
			values = append(values, fmt.Sprintf("(%v)", at.States.Has(snapshot.Checked)))
		case at.IsToggle():
			names = append(names, fmt.Sprint(at.States.Has(snapshot.Checked)))
		case at.Value != "" && !at.Is(snapshot.Editor):
			values = append(values, at.Value)
		case at.Class == snapshot.Image:
			names = append(names, at.Name)
		}
		for _, child := range at.Children {
			visit(child)
		}
	}
	visit(n)
	return cmp.Or(strings.TrimSpace(strings.Join(append([]string{snapshot.OneLine(n.Content())}, values...), " ")), strings.Join(names, " "))
}

func isOneLine(n *snapshot.Node) bool {
	return !slices.ContainsFunc(n.Children, func(child *snapshot.Node) bool {
		return !child.Is(snapshot.Inline) || child.Role == "button" || !isOneLine(child)
	})
}

// card puts each text of a card in the column of its place in the card, so that a missing one shifts no other.
func (s *Source) card(entry *snapshot.Node) (cells []string) {
	if s.columns == nil {
		s.columns = map[string]int{}
	}
	put := func(path, text string) {
		column, known := s.columns[path]
		if text == "" {
			return
		} else if !known {
			column, s.columns[path] = len(s.columns), len(s.columns)
		}
		cells = append(cells, make([]string, max(0, column+1-len(cells)))...)
		cells[column] = text
	}
	var visit func(n *snapshot.Node, path string)
	visit = func(n *snapshot.Node, path string) {
		if n.Role == "button" || n.Is(snapshot.Redundant) && n.Class != snapshot.Text {
			return
		}
		isLine := isOneLine(n)
		// Spans with no words between them are fields of their own.
		if len(n.Children) > 1 && !slices.ContainsFunc(n.Children, func(child *snapshot.Node) bool { return child.Class == snapshot.Text }) &&
			n.Children[0].Template() != n.Children[1].Template() && n.Children[1].Is(snapshot.SpaceBefore) || n == entry && len(n.Children) > 1 && n.Children[0].Class != snapshot.Text {
			isLine = false
		}
		if isLine || n.Tag == "ul" && n != entry {
			put(path, textOf(n))
			if s.URLs {
				put(path+" URL", hrefIn(n))
			}
			return
		}
		if s.URLs {
			put(path+" URL", n.Href)
		}
		seen := map[string]int{}
		for _, child := range n.Children {
			seen[child.Template()]++
			visit(child, fmt.Sprint(path, "/", child.Template(), seen[child.Template()]))
		}
	}
	visit(entry, "")
	return cells
}
