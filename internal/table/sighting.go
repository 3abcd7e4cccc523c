package table

import (
	"cmp"
	"fmt"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Sighting is a table or list as the latest capture shows it, which for a virtual one is a window of its rows.
type Sighting struct {
	Source Source
	Doc    *snapshot.Document
	// Pane is what scrolls List.
	List, Pane     *snapshot.Node
	Header, Window []Row
}

// See reads a list. It keeps the header and the pane of an earlier capture where this one lacks them.
func (s *Sighting) See(doc *snapshot.Document, list *snapshot.Node) {
	header, window := s.Source.Read(list)
	if s.Doc, s.List, s.Window = doc, list, window; len(s.Header) == 0 {
		s.Header = header
	}
	if len(window) > 0 || s.Pane == nil {
		first := list
		if len(window) > 0 {
			first = window[0].Node
		}
		s.Pane = cmp.Or(first.Closest(func(n *snapshot.Node) bool { return n.Scroll != nil && n.Scroll.MaxY > 4 }), doc.Root)
	} else {
		s.Pane = cmp.Or(doc.Node(s.Pane.Key), doc.Root)
	}
}

// Scroll is that of the pane.
func (s *Sighting) Scroll() snapshot.Scroll { return *cmp.Or(s.Pane.Scroll, &s.Doc.Scroll) }

// IsVirtual reports whether the list has room for far more rows than it shows, or says that it has more.
func (s *Sighting) IsVirtual() bool {
	if count := s.List.RowIndex; s.List.IsTable() && count != 0 {
		return count < 0 || count > len(s.Header)+len(s.Window)
	}
	if len(s.Window) == 0 {
		return false
	}
	drawn := s.Window[len(s.Window)-1].Node.Box.Bottom() - s.Window[0].Node.Box.Y
	room := s.List.Box.Height
	if s.Pane != s.Doc.Root && s.Pane.Leaves < 2*s.List.Leaves {
		room = s.Pane.Box.Height + int32(s.Scroll().MaxY)
	}
	return room > drawn*3/2+500
}

// Whole returns the header and then a body, all of one width.
func (s *Sighting) Whole(body [][]string) [][]string {
	rows := [][]string{}
	for _, row := range s.Header {
		rows = append(rows, row.Cells)
	}
	rows = append(rows, body...)
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	for index, row := range rows {
		rows[index] = append(row, make([]string, width-len(row))...)
	}
	return rows
}

// Shortfall says so if a grid claims more than so many rows, or has room for columns that it does not draw.
func (s *Sighting) Shortfall(rows int) string {
	if count := s.List.RowIndex; s.List.IsTable() && count > rows {
		return fmt.Sprintf("the grid says that it has %d rows; the others may be on further pages", count)
	}
	if len(s.Window) > 0 && lacksColumns(s.Window[0].Node) {
		return "the grid draws only the columns that are in view; make room with `viewport 4000 720`"
	}
	return ""
}

func lacksColumns(row *snapshot.Node) bool {
	const slack = 40 // for borders and a scroll bar
	pane, cells := row.Closest(func(n *snapshot.Node) bool { return n.Scroll != nil && n.Scroll.MaxX > slack }), row.Cells()
	if pane == nil || row.RowIndex == 0 || len(cells) == 0 {
		return false
	}
	// Pinned cells do not scroll, so they may hide a gap from one of these two measures.
	var drawn int32
	for _, cell := range cells {
		drawn += cell.Box.Width
	}
	end := pane.Box.Right() + int32(pane.Scroll.MaxX-pane.Scroll.X)
	return drawn < pane.Box.Width+int32(pane.Scroll.MaxX)-slack || cells[len(cells)-1].Box.Right() < end-slack
}
