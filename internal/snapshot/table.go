package snapshot

func isCellRole(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

// IsCell reports whether it is a cell of a table, also one that can be clicked.
func (n *Node) IsCell() bool { return isCellRole(n.Role) || n.Tag == "td" || n.Tag == "th" }

// IsTable reports whether it is a table or a grid, also one that only lays out a page.
func (n *Node) IsTable() bool {
	return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid" || n.Tag == "table"
}

// Rows returns the rows of a table, without those of the tables inside it.
func (n *Node) Rows() []*Node {
	return n.outermost(nil, func(at *Node) bool { return at.Role == "row" || at.Tag == "tr" })
}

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

// markDataTable gives rows and cells their classes, unless the table only lays out a page.
func markDataTable(table *Node) bool {
	rows := table.Rows()
	cells := make([][]*Node, len(rows))
	widths := map[int]int{}
	headed, commonest := table.Role != "table" || table.Tag != "table" || table.Name != "", 0
	for index, row := range rows {
		cells[index] = row.Cells()
		for _, cell := range cells[index] {
			headed = headed || cell.Role == "columnheader" || cell.Role == "rowheader"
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
