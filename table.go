package pagelens

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/table"
)

// The limits of [Page.Table] with [All]. At either it stops, and says so.
const (
	CollectTimeout = time.Minute
	MaxRows        = 100_000
)

// Table is rows of text, all of one width.
type Table struct {
	// Rows begin with the header, if there is one.
	Rows       [][]string `json:"rows"`
	HeaderRows int        `json:"header_rows"`
	// Partial says why there may be more rows. It is empty if there are none.
	Partial string `json:"partial,omitzero"`
}

// CSV is safe to open in a spreadsheet: a cell that would run as a formula gets a leading apostrophe.
func (t *Table) CSV() string { return table.CSV(t.Rows) }

// Table returns the largest table, grid or list of cards on the page, or [Within] a target. Spans are resolved, and
// values stay text. With [All] it scrolls through a list that draws only some of its rows, and then scrolls back.
func (p *Page) Table(ctx context.Context, options ...Option) (*Table, error) {
	o := gather(options)
	if o.All {
		var cancel func()
		ctx, cancel = withDeadline(ctx, CollectTimeout)
		defer cancel()
	}
	return onPage(ctx, p, func(ctx context.Context) (*Table, error) {
		doc, err := p.look(ctx, o, page.CaptureOptions{URLs: o.URLs, Classes: true})
		if err != nil {
			return nil, err
		}
		c := &collection{page: p, options: o, source: table.Source{URLs: o.URLs}}
		if err := c.find(doc); err != nil {
			return nil, err
		}
		if o.All {
			err = c.scrollThrough(ctx)
		} else if c.Append(c.window); c.isVirtual() {
			c.partial = "the page draws only some of this list's rows at a time; use --all"
		}
		return c.table(), err
	})
}

// collection is the rows of one list, as it is scrolled through.
type collection struct {
	page    *Page
	options *options
	source  table.Source
	table.Collector
	partial string

	// These are of the latest capture.
	doc            *snapshot.Document
	list, pane     *snapshot.Node
	header, window []table.Row
	expectsMore    bool
}

func (c *collection) find(doc *snapshot.Document) error {
	within := cmp.Or(c.options.Scope.Node, doc.Root)
	list := table.Largest(doc, within)
	if list == nil {
		list = table.Around(within)
	}
	switch {
	case list == nil && within == doc.Root:
		return &NotFoundError{What: "a table, grid or list of cards on this page", Advice: "`read` gives its text; if the rows are still loading, `wait --idle` first"}
	case list == nil:
		return &NotActionableError{Element: c.page.element(doc, within), Reason: "not a table, grid or list of cards", Advice: "name the element that holds the rows, or leave out the target"}
	}
	c.read(doc, list)
	return nil
}

func (c *collection) read(doc *snapshot.Document, list *snapshot.Node) {
	header, window := c.source.Read(list)
	if c.doc, c.list, c.window = doc, list, window; len(c.header) == 0 {
		c.header = header
	}
	if len(window) > 0 || c.pane == nil {
		first := list
		if len(window) > 0 {
			first = window[0].Node
		}
		c.pane = cmp.Or(first.Closest(func(n *snapshot.Node) bool { return n.Scroll != nil && n.Scroll.MaxY > 4 }), doc.Root)
	} else {
		c.pane = cmp.Or(doc.Node(c.pane.Key), doc.Root)
	}
}

func (c *collection) scroll() snapshot.Scroll { return *cmp.Or(c.pane.Scroll, &c.doc.Scroll) }

// isVirtual reports whether the list has room for far more rows than it shows, or says that it has more.
func (c *collection) isVirtual() bool {
	if count := c.list.RowIndex; c.list.IsTable() && count != 0 {
		return count < 0 || count > len(c.header)+len(c.window)
	}
	if len(c.window) == 0 {
		return false
	}
	drawn := c.window[len(c.window)-1].Node.Box.Bottom() - c.window[0].Node.Box.Y
	room := c.list.Box.Height
	if c.pane != c.doc.Root && c.pane.Leaves < 2*c.list.Leaves {
		room = c.pane.Box.Height + int32(c.scroll().MaxY)
	}
	return room > drawn*3/2+500
}

// move scrolls the pane, lets the page draw and fetch its rows, and reads them.
func (c *collection) move(ctx context.Context, watch *page.Watch, pixels int) error {
	if pixels != 0 {
		if _, err := c.page.scrollPane(ctx, c.doc, c.pane, 0, pixels/max(pixels, -pixels), max(pixels, -pixels)); err != nil {
			return err
		}
	}
	fetched := false
	for start := time.Now(); ; {
		pulse, err := watch.Pulse(ctx)
		if err != nil {
			return err
		}
		c.expectsMore = len(pulse.Pending) > 0 || pulse.Timer >= 0 && pulse.Timer <= settleLimit
		fetched = fetched || len(pulse.Pending) > 0
		if late := time.Since(start) > settleLimit; len(pulse.Pending) == 0 && !pulse.Stirring || late {
			if err := c.recapture(ctx); err != nil {
				return err
			}
			// A list that marks itself as scrolling has a timer running all the time, which is no reason to wait.
			waiting := pulse.Timer >= 0 && pulse.Timer <= shortTimer && (fetched || table.MayBeLoading(c.window))
			loading := table.SaysLoading(c.window)
			if late && loading {
				c.partial = "some rows were still loading"
			}
			if late || !waiting && !loading {
				return nil
			}
		}
		if err := page.Sleep(ctx, poll); err != nil {
			return err
		}
	}
}

func (c *collection) recapture(ctx context.Context) error {
	doc, err := c.page.capture(ctx, page.CaptureOptions{URLs: c.options.URLs, Classes: true})
	if err != nil {
		return err
	}
	if doc.Root.Key != c.doc.Root.Key {
		return page.ErrDocumentGone
	}
	pane := cmp.Or(doc.Node(c.pane.Key), doc.Root)
	c.read(doc, cmp.Or(doc.Node(c.list.Key), table.Largest(doc, pane), pane))
	return nil
}

func (c *collection) scrollThrough(ctx context.Context) error {
	watch, err := c.page.tab().Watch(ctx, c.list.Key.Document)
	if err != nil {
		return err
	}
	defer watch.End()
	deadline, _ := ctx.Deadline()
	collecting, cancel := context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, 2*time.Second)))
	defer cancel()
	origin := c.scroll().Y
	if err = c.collect(collecting, watch); collecting.Err() != nil && ctx.Err() == nil {
		c.partial, err = "stopped at the deadline, and the list may be endless; allow longer with --timeout", nil
	}
	if back := origin - c.scroll().Y; err == nil && back != 0 {
		_, err = c.page.scrollPane(ctx, c.doc, c.pane, 0, back/max(back, -back), max(back, -back))
	}
	return err
}

func (c *collection) collect(ctx context.Context, watch *page.Watch) error {
	if err := c.move(ctx, watch, -c.scroll().Y); err != nil {
		return err
	}
	progressed, reported := time.Now(), time.Now()
	for step := 0; ; {
		scroll, top := c.scroll(), int(c.pane.Box.Y)
		added, gap := c.Add(c.window, scroll.Y-top)
		stalled := time.Since(progressed) > shortTimer
		atEnd := scroll.Y >= scroll.MaxY-1
		switch {
		case len(c.Rows) >= MaxRows:
			c.Rows, c.partial = c.Rows[:MaxRows], fmt.Sprintf("stopped at the limit of %d rows, and the list may be endless", MaxRows)
			return nil
		case added > 0:
			// The last row goes to the top, so that the next window begins with it.
			last := c.window[len(c.window)-1].Node.Box
			progressed, step = time.Now(), max(int(last.Y)-top-int(last.Height), int(last.Height), 1)
		case gap && stalled && len(c.window) > 0:
			c.partial = "rows may be missing: the list skipped some as it was scrolled"
			c.Restart(c.window, scroll.Y-top)
			progressed, step = time.Now(), 0
		case gap && step > 0 && len(c.window) > 0:
			step = -step / 2
		case scroll.MaxY <= 4:
			return nil
		case time.Since(progressed) > 2*settleLimit:
			c.partial = "the page was still loading at the end of the list"
			return nil
		case (stalled || atEnd && time.Since(progressed) > quietSpell) && !c.expectsMore:
			if !atEnd && c.isVirtual() && c.pane != c.doc.Root {
				c.partial = "the list stopped drawing rows before its end"
			}
			return nil
		default:
			// A list may draw its next rows late, or load more only at its very end.
			if step = 0; !gap && !c.isVirtual() {
				step = scroll.MaxY - scroll.Y
			} else if !gap && time.Since(progressed) > quietSpell {
				step = int(c.doc.Height) / 8
			}
			if err := page.Sleep(ctx, 4*poll); err != nil {
				return err
			}
		}
		if report := c.options.progress; report != nil && time.Since(reported) > 200*time.Millisecond {
			reported = time.Now()
			report(len(c.Rows))
		}
		if err := c.move(ctx, watch, step); err != nil {
			return err
		}
	}
}

func (c *collection) table() *Table {
	t := &Table{Rows: [][]string{}, HeaderRows: len(c.header), Partial: c.partial}
	for _, row := range c.header {
		t.Rows = append(t.Rows, row.Cells)
	}
	t.Rows = append(t.Rows, c.Rows...)
	width := 0
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	for index, row := range t.Rows {
		t.Rows[index] = append(row, make([]string, width-len(row))...)
	}
	if count := c.list.RowIndex; c.list.IsTable() && count > len(t.Rows) && t.Partial == "" {
		t.Partial = fmt.Sprintf("the grid says that it has %d rows; the others may be on further pages", count)
	}
	return t
}
