// Package table makes rows of text from a table, a grid or a list of cards.
package table

import (
	"cmp"
	"slices"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// GridRow is a row of a table with its spans resolved: a cell stands in every place that it covers.
type GridRow struct {
	Node  *snapshot.Node
	Cells []*snapshot.Node // nil where the row has none
}

// IsHeader reports whether it names the columns.
func (r GridRow) IsHeader() bool {
	return r.Node.Parent.Tag == "thead" || slices.ContainsFunc(r.Cells, namesColumn) &&
		!slices.ContainsFunc(r.Cells, func(cell *snapshot.Node) bool { return cell != nil && !namesColumn(cell) && cell.Leaves > 0 })
}

func namesColumn(cell *snapshot.Node) bool { return cell != nil && cell.Part() == "columnheader" }

// Grid returns the rows of a table, all of one width.
func Grid(table *snapshot.Node) (grid []GridRow) {
	type hanging struct {
		cell *snapshot.Node
		rows int
	}
	var above []hanging // by column, the cell that reaches down into the next rows
	width := 0
	for _, row := range visualRows(table) {
		if len(grid) > 0 && grid[len(grid)-1].Node.Parent != row.Node.Parent {
			above = nil // a span ends with its section
		}
		var cells []*snapshot.Node
		fillFromAbove := func() {
			for len(cells) < len(above) && above[len(cells)].rows > 0 {
				above[len(cells)].rows--
				cells = append(cells, above[len(cells)].cell)
			}
		}
		for _, cell := range row.Cells {
			for fillFromAbove(); len(cells) < min(cell.RowIndex-1, 1000); fillFromAbove() {
				if cells = append(cells, nil); len(cells) > len(above) {
					above = append(above, hanging{})
				}
			}
			rows := cell.RowSpan - 1
			if cell.RowSpan == 0 && cell.ColumnSpan > 0 {
				rows = 1 << 30 // to the end of its section
			}
			for range min(max(cell.ColumnSpan, 1), 1000) {
				if len(cells) == len(above) {
					above = append(above, hanging{})
				}
				above[len(cells)] = hanging{cell, rows}
				cells = append(cells, cell)
			}
		}
		for fillFromAbove(); len(cells) < len(above); fillFromAbove() {
			cells = append(cells, nil)
		}
		grid = append(grid, GridRow{row.Node, cells})
		// A cell that spans more columns than there are adds none.
		for column := len(cells); column > width; column-- {
			if cells[column-1] != nil && (column == 1 || cells[column-1] != cells[column-2]) {
				width = column
			}
		}
	}
	for index := range grid {
		grid[index].Cells = append(grid[index].Cells, make([]*snapshot.Node, width)...)[:width]
	}
	return grid
}

// visualRows returns a table's rows in the order that a person sees. A grid that recycles them keeps them in any.
func visualRows(table *snapshot.Node) (rows []GridRow) {
	indexed, placed := true, true
	for _, row := range table.Rows() {
		// A virtual table holds the place of the rows that it does not draw with an empty one.
		if cells := row.Cells(); len(cells) > 0 && (row.Leaves > 0 || len(cells) > 1 && row.Box.Height > 2 && row.Box.Height < 100) {
			rows = append(rows, GridRow{row, cells})
			indexed = indexed && row.RowIndex > 0
			placed = placed && (row.Is(snapshot.Positioned) || rows[len(rows)-1].IsHeader())
		}
	}
	slices.SortStableFunc(rows, func(a, b GridRow) int {
		if indexed {
			return cmp.Compare(a.Node.RowIndex, b.Node.RowIndex)
		} else if !placed || a.IsHeader() || b.IsHeader() {
			return 0
		}
		return cmp.Compare(a.Node.Box.Y, b.Node.Box.Y)
	})
	return rows
}
