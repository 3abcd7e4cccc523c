package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/table"
)

// A block is the least that a reading shows or leaves out: a paragraph, or a piece of a long one, or a table's row.
type block struct {
	text string
	// gap stands between it and the block before.
	gap string
	// lead and tail make it stand alone at the start or end of a reading: a table's header, a code fence.
	lead, tail string
	node       *snapshot.Node
	piece      int
}

const pieceSize = 600

type writer struct {
	page   string // its address, without the fragment
	top    *snapshot.Node
	blocks []block
	// indent begins each line, and marker replaces its end on the next one.
	indent, marker string
	tight          bool // the next block follows on the very next line
}

func (w *writer) prefix() string {
	prefix := w.indent[:len(w.indent)-len(w.marker)] + w.marker
	w.marker = ""
	return prefix
}

func (w *writer) gap() string {
	if w.tight {
		w.tight = false
		return "\n"
	}
	return "\n" + strings.TrimRight(w.indent[:len(w.indent)-len(w.marker)], " ") + "\n"
}

func (w *writer) paragraph(n *snapshot.Node, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	gap := w.gap()
	w.add(block{text: w.prefix() + strings.ReplaceAll(text, "\n", "\n"+w.indent), gap: gap, node: n})
}

// add splits a long block into pieces, so that any budget can make its way through it.
func (w *writer) add(b block) {
	for text := b.text; text != ""; b = (block{node: b.node, piece: b.piece + 1}) {
		end := snapshot.PieceEnd(text, pieceSize)
		b.text, text = text[:end], text[end:]
		w.blocks = append(w.blocks, b)
	}
}

// children writes a node's content. Inline children that follow each other make one paragraph.
func (w *writer) children(n *snapshot.Node) {
	for from := 0; from < len(n.Children); {
		to := from
		for to < len(n.Children) && isInline(n.Children[to]) {
			to++
		}
		if to == from {
			w.node(n.Children[from])
			to++
		} else {
			w.paragraph(n.Children[from], escapeLineStarts(w.inline(n.Children[from:to])))
		}
		from = to
	}
}

func isInline(n *snapshot.Node) bool {
	if n.Class == snapshot.Control {
		return n.Is(snapshot.Inline) && n.Leaves == 1 && (n.Role != "" || len(n.Children) < 2) && !n.Is(snapshot.Editor)
	}
	return n.Is(snapshot.Inline) && n.Class != snapshot.Region && n.Class != snapshot.Heading && !slices.ContainsFunc(n.Children, func(child *snapshot.Node) bool { return !isInline(child) })
}

func (w *writer) node(n *snapshot.Node) {
	switch {
	case isAside(n) && n != w.top:
	case n.Class == snapshot.Heading:
		w.paragraph(n, strings.Repeat("#", n.Level)+" "+snapshot.OneLine(w.inline(withoutTools(n.Children))))
	case n.Tag == "pre":
		w.code(n, n.Content())
	case n.Is(snapshot.Editor) && len(n.Children) == 0:
		w.code(n, n.Value)
	case n.Class == snapshot.Region && n.IsTable():
		w.table(n)
	case n.Tag == "blockquote":
		w.nested("> ", func() { w.children(n) })
	case n.Tag == "ul" || n.Tag == "ol" || n.Role == "list":
		w.list(n)
	case n.Tag == "tr" && n.Leaves < 20 && n.End-n.Index < 60:
		w.paragraph(n, escapeLineStarts(snapshot.OneLine(w.inline(n.Children))))
	case n.Class == snapshot.Control && (n.Role != "" && !n.Is(snapshot.Editor) || len(n.Children) == 0) || n.Class == snapshot.Image || n.Class == snapshot.Text:
		w.paragraph(n, escapeLineStarts(w.inline([]*snapshot.Node{n})))
	default:
		w.children(n)
	}
}

// withoutTools drops what follows a heading's words: an anchor sign, or a link in brackets.
func withoutTools(parts []*snapshot.Node) []*snapshot.Node {
	for len(parts) > 1 {
		last := parts[len(parts)-1]
		if last.Class == snapshot.Control && !snapshot.HasWord(last.Content()) {
			parts = parts[:len(parts)-1]
		} else if count := len(parts); count > 2 && last.Name == "]" && parts[count-2].IsLink() && strings.HasSuffix(parts[count-3].Name, "[") {
			words := *parts[count-3]
			words.Name = strings.TrimSuffix(words.Name, "[")
			return append(slices.Clone(parts[:count-3]), &words)
		} else {
			break
		}
	}
	return parts
}

func (w *writer) nested(marker string, content func()) {
	outer, pending := w.indent, w.marker
	if w.indent, w.marker = outer+strings.Repeat(" ", len(marker)), pending+marker; marker == "> " {
		w.indent = outer + marker
	}
	content()
	if w.indent = outer; w.marker != "" {
		w.marker = pending // it was empty
	}
}

func (w *writer) list(n *snapshot.Node) {
	number, started := n.RowIndex, len(w.blocks)
	for _, item := range n.Children {
		if item.Tag != "li" && item.Role != "listitem" {
			w.node(item)
			continue
		}
		marker := "- "
		if n.Tag == "ol" {
			marker = fmt.Sprint(max(number, 0), ". ")
			number++
		}
		w.tight = len(w.blocks) > started || strings.HasSuffix(w.indent, "  ") && w.marker == ""
		w.nested(marker, func() { w.children(item) })
	}
	w.tight = false
}

func (w *writer) code(n *snapshot.Node, text string) {
	if text = strings.Trim(text, "\n"); strings.TrimSpace(text) == "" {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	gap, opening := w.gap(), w.prefix()+fence+"\n"+w.indent
	text = strings.ReplaceAll(text, "\n", "\n"+w.indent)
	for piece := 0; text != ""; piece++ {
		end := snapshot.PieceEnd(text, pieceSize)
		b := block{text: text[:end], node: n, piece: piece, lead: w.indent + fence + "\n", tail: "\n" + w.indent + fence}
		if piece == 0 {
			b.gap, b.text, b.lead = gap, opening+b.text, ""
		}
		if text = text[end:]; text == "" {
			b.text, b.tail = b.text+b.tail, ""
		}
		w.blocks = append(w.blocks, b)
	}
}

func (w *writer) table(n *snapshot.Node) {
	if len(n.Children) > 0 && n.Children[0].Tag == "caption" {
		w.children(n.Children[0])
	}
	rows := table.Grid(n)
	var header string
	for index, row := range rows {
		cells := make([]string, len(row.Cells))
		for column, cell := range row.Cells {
			// Markdown has no spans, and a reader needs the text only once in a row.
			if cell != nil && (column == 0 || cell != row.Cells[column-1]) {
				cells[column] = strings.ReplaceAll(strings.Join(strings.Fields(w.inline(cell.Children)), " "), "|", `\|`)
			}
		}
		line := "| " + strings.Join(cells, " | ") + " |"
		if index > 0 {
			w.add(block{text: w.indent + line, gap: "\n", lead: header + "\n", node: row.Node})
			continue
		}
		rule := "\n" + w.indent + "|" + strings.Repeat(" --- |", len(cells))
		gap, prefix := w.gap(), w.prefix()
		text := prefix + line + rule
		if header = text; !row.IsHeader() {
			header = prefix + "|" + strings.Repeat(" |", len(cells)) + rule
			text = header + "\n" + w.indent + line
		}
		w.add(block{text: text, gap: gap, node: row.Node})
	}
}
