package snapshot

import (
	"cmp"
	"slices"
)

func isCellRole(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

// Part is its role, which for a row or a cell holds even if it has become a control or a pane.
func (n *Node) Part() string { return cmp.Or(n.part, n.Role) }

func (n *Node) dropRole() {
	if n.Role == "row" || isCellRole(n.Role) {
		n.detail().part = n.Role
	}
	n.Role = ""
}

// IsCell reports whether it is a cell of a table.
func (n *Node) IsCell() bool { return isCellRole(n.Part()) || n.Tag == "td" || n.Tag == "th" }

func (n *Node) isRow() bool { return n.Part() == "row" || n.Tag == "tr" }

// IsTable reports whether it is a table or a grid, also one that only lays out a page.
func (n *Node) IsTable() bool {
	return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" || n.Tag == "table"
}

// Rows returns the rows of a table, without those of the tables inside it.
func (n *Node) Rows() []*Node { return n.outermost(nil, (*Node).isRow) }

// Cells returns the cells of a row.
func (n *Node) Cells() []*Node { return n.outermost(nil, (*Node).IsCell) }

func (n *Node) outermost(found []*Node, wanted func(*Node) bool) []*Node {
	for _, child := range n.Children {
		if wanted(child) {
			found = append(found, child)
		} else if !child.IsTable() {
			found = child.outermost(found, wanted)
		}
	}
	return found
}

// assembleRows makes a grid's rows as a person sees them. One with pinned columns draws each row in several pieces,
// and one that recycles its elements keeps them in any order.
func assembleRows(grid *Node) {
	pieces := map[int][]*Node{}
	for _, row := range grid.Rows() {
		if row.RowIndex > 0 {
			pieces[row.RowIndex] = append(pieces[row.RowIndex], row)
		}
	}
	for _, row := range pieces {
		// Rows that only share a number do not stand side by side, and a piece that a query asks for keeps its own cells.
		_, middle := row[0].Box.Center()
		if !slices.ContainsFunc(row, func(piece *Node) bool {
			return middle < piece.Box.Y || middle > piece.Box.Bottom() || piece.Is(matched)
		}) {
			joinPieces(row)
		}
	}
	if len(pieces) > 0 {
		sortByIndex(grid)
	}
}

// joinPieces gives all the cells to the widest piece, which is the one in the pane that scrolls across.
func joinPieces(pieces []*Node) {
	widest := slices.MaxFunc(pieces, func(a, b *Node) int { return cmp.Compare(a.Box.Width, b.Box.Width) })
	var cells []*Node
	for _, piece := range pieces {
		cells, piece.Children = append(cells, piece.Children...), nil
		if widest.Box = widest.Box.union(piece.Box); piece != widest {
			piece.Role, piece.Name, piece.Flags = "", "", piece.Flags&^(pointer|listens|draggable)
		}
	}
	widest.Children = cells
}

// sortByIndex orders the rows, or the cells, wherever all siblings are numbered.
func sortByIndex(n *Node) {
	if !slices.ContainsFunc(n.Children, func(child *Node) bool { return child.RowIndex <= 0 || !child.isRow() && !child.IsCell() }) {
		slices.SortStableFunc(n.Children, func(a, b *Node) int { return cmp.Compare(a.RowIndex, b.RowIndex) })
	}
	for _, child := range n.Children {
		if !child.IsCell() {
			sortByIndex(child)
		}
	}
}

// markDataTable gives rows and cells their classes, unless the table only lays out a page.
func markDataTable(table *Node) bool {
	rows := table.Rows()
	cells := make([][]*Node, len(rows))
	widths := map[int]int{}
	headed, commonest := table.Role != "table" || table.Tag != "table" || table.Name != "", 0
	for index, row := range rows {
		cells[index] = row.Cells()
		for _, cell := range cells[index] {
			headed = headed || cell.Part() == "columnheader" || cell.Part() == "rowheader"
		}
		if width := len(cells[index]); width > 1 {
			widths[width]++
			commonest = max(commonest, widths[width])
		}
	}
	nested := len(table.outermost(nil, (*Node).IsTable)) > 0
	if commonest == 0 || table.Leaves == 0 || !headed && (nested || len(rows) < 2 || commonest*10 < len(rows)*7 || table.Leaves > int32(len(rows))*40) {
		return false
	}
	for index, row := range rows {
		if row.Class == Group {
			row.Class = Row
		}
		for _, cell := range cells[index] {
			if cell.Class == Group {
				cell.Class = Cell
			}
		}
	}
	return true
}
