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
		c := &collection{page: p, options: o, Sighting: table.Sighting{Source: table.Source{URLs: o.URLs}}}
		if err := c.find(doc); err != nil {
			return nil, err
		}
		if o.All {
			err = c.scrollThrough(ctx)
		} else if c.Append(c.Window); c.IsVirtual() {
			c.partial = "the page draws only some of this list's rows at a time; use --all"
		}
		return c.table(), err
	})
}

// collection is the rows of one list, as it is scrolled through.
type collection struct {
	page    *Page
	options *options
	table.Collector
	partial string

	// These are of the latest capture.
	table.Sighting
	expectsMore bool
}

func (c *collection) find(doc *snapshot.Document) error {
	within := cmp.Or(c.options.Scope.Node, doc.Root)
	list := table.Find(doc, within)
	switch {
	case list == nil && within == doc.Root:
		return &NotFoundError{What: "a table, grid or list of cards on this page", Advice: "`read` gives its text; if the rows are still loading, `wait --idle` first"}
	case list == nil:
		return &NotActionableError{Element: c.page.element(doc, within), Reason: "not a table, grid or list of cards", Advice: "name the element that holds the rows, or leave out the target"}
	}
	c.See(doc, list)
	return nil
}

// move scrolls the pane, lets the page draw and fetch its rows, and reads them.
func (c *collection) move(ctx context.Context, watch *page.Watch, pixels int) error {
	if pixels != 0 {
		if _, err := c.page.scrollPane(ctx, c.Doc, c.Pane, 0, pixels/max(pixels, -pixels), max(pixels, -pixels)); err != nil {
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
			waiting := pulse.Timer >= 0 && pulse.Timer <= shortTimer && (fetched || table.MayBeLoading(c.Window))
			loading := table.SaysLoading(c.Window)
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
	if doc.Root.Key != c.Doc.Root.Key {
		return page.ErrDocumentGone
	}
	pane := cmp.Or(doc.Node(c.Pane.Key), doc.Root)
	c.See(doc, cmp.Or(doc.Node(c.List.Key), table.Largest(doc, pane), pane))
	return nil
}

func (c *collection) scrollThrough(ctx context.Context) error {
	watch, err := c.page.tab().Watch(ctx, c.List.Key.Document)
	if err != nil {
		return err
	}
	defer watch.End()
	deadline, _ := ctx.Deadline()
	collecting, cancel := context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, 2*time.Second)))
	defer cancel()
	origin := c.Scroll().Y
	if err = c.collect(collecting, watch); collecting.Err() != nil && ctx.Err() == nil {
		c.partial, err = "stopped at the deadline, and the list may be endless; allow longer with --timeout", nil
	}
	if back := origin - c.Scroll().Y; err == nil && back != 0 {
		_, err = c.page.scrollPane(ctx, c.Doc, c.Pane, 0, back/max(back, -back), max(back, -back))
	}
	return err
}

func (c *collection) collect(ctx context.Context, watch *page.Watch) error {
	if err := c.move(ctx, watch, -c.Scroll().Y); err != nil {
		return err
	}
	progressed, reported := time.Now(), time.Now()
	for step := 0; ; {
		scroll, top := c.Scroll(), int(c.Pane.Box.Y)
		added, gap := c.Add(c.Window, scroll.Y-top)
		stalled := time.Since(progressed) > shortTimer
		atEnd := scroll.Y >= scroll.MaxY-1
		switch {
		case len(c.Rows) >= MaxRows:
			c.Rows, c.partial = c.Rows[:MaxRows], fmt.Sprintf("stopped at the limit of %d rows, and the list may be endless", MaxRows)
			return nil
		case added > 0:
			// The last row goes to the top, so that the next window begins with it.
			last := c.Window[len(c.Window)-1].Node.Box
			progressed, step = time.Now(), max(int(last.Y)-top-int(last.Height), int(last.Height), 1)
		case gap && stalled && len(c.Window) > 0:
			c.partial = "rows may be missing: the list skipped some as it was scrolled"
			c.Restart(c.Window, scroll.Y-top)
			progressed, step = time.Now(), 0
		case gap && step > 0 && len(c.Window) > 0:
			step = -step / 2
		case scroll.MaxY <= 4:
			return nil
		case time.Since(progressed) > 2*settleLimit:
			c.partial = "the page was still loading at the end of the list"
			return nil
		case (stalled || atEnd && time.Since(progressed) > quietSpell) && !c.expectsMore:
			if !atEnd && c.IsVirtual() && c.Pane != c.Doc.Root {
				c.partial = "the list stopped drawing rows before its end"
			}
			return nil
		default:
			// A list may draw its next rows late, or load more only at its very end.
			if step = 0; !gap && !c.IsVirtual() {
				step = scroll.MaxY - scroll.Y
			} else if !gap && time.Since(progressed) > quietSpell {
				step = int(c.Doc.Height) / 8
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
	rows := c.Whole(c.Rows)
	return &Table{rows, len(c.Header), cmp.Or(c.partial, c.Shortfall(len(rows)))}
}
