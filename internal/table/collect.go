package table

import (
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Collector joins the rows that a virtual list shows at each scroll position, each row once.
type Collector struct {
	Rows [][]string
	// last is the place of the last row: its index if the list numbers its rows, or else its offset in the pane.
	last int
}

// Add appends the rows of a window that follow the last one collected. The offset turns a row's y into its
// place in the pane. If the window does not reach back to the last row, it adds nothing and reports a gap.
func (c *Collector) Add(window []Row, offset int) (added int, gap bool) {
	if len(window) == 0 {
		return 0, len(c.Rows) > 0
	}
	place := func(row Row) int { return row.place(offset) }
	from := 0
	if len(c.Rows) > 0 {
		// Rows may say the same, and places may shift as rows are measured, so the last row is looked for by both.
		at, distance := -1, 0
		for index, row := range window {
			away := max(place(row)-c.last, c.last-place(row))
			if c.endsWith(window[:index+1]) && (at < 0 || away <= distance) {
				at, distance = index, away
			}
		}
		if at < 0 {
			// Its values may be live.
			at = slices.IndexFunc(window, func(row Row) bool { return place(row) == c.last })
		}
		if at < 0 {
			return 0, place(window[0]) > c.last
		}
		from = at + 1
	}
	c.Append(window[from:])
	c.last = place(window[len(window)-1])
	return len(window) - from, false
}

func (r Row) place(offset int) int {
	if r.Node.RowIndex > 0 {
		return r.Node.RowIndex
	}
	return int(r.Node.Box.Y) + offset
}

// Restart goes on from a window after a gap.
func (c *Collector) Restart(window []Row, offset int) {
	if c.Append(window); len(window) > 0 {
		c.last = window[len(window)-1].place(offset)
	}
}

// Append adds rows whatever came before.
func (c *Collector) Append(rows []Row) {
	for _, row := range rows {
		for index, cell := range row.Cells {
			row.Cells[index] = strings.Clone(cell) // or each would keep its whole capture alive
		}
		c.Rows = append(c.Rows, row.Cells)
	}
}

func (c *Collector) endsWith(rows []Row) bool {
	for back := 1; back <= min(3, len(rows), len(c.Rows)); back++ {
		if !slices.Equal(rows[len(rows)-back].Cells, c.Rows[len(c.Rows)-back]) {
			return false
		}
	}
	return true
}

// SaysLoading reports whether a row of a window is a placeholder that says so.
func SaysLoading(window []Row) bool {
	return slices.ContainsFunc(window, func(row Row) bool { return slices.ContainsFunc(row.Cells, snapshot.SaysLoading) })
}

// MayBeLoading reports whether a window could have placeholders: rows that are blank, or several that say the same.
func MayBeLoading(window []Row) bool {
	for index, row := range window {
		blank := !slices.ContainsFunc(row.Cells, func(cell string) bool { return cell != "" })
		if blank || index > 0 && slices.Equal(row.Cells, window[index-1].Cells) {
			return true
		}
	}
	return false
}
