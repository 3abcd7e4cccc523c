package pagelens

import (
	"context"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/report"
	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// Report is one self-contained HTML page with a screenshot beside its snapshot, linked by hovering.
type Report struct {
	HTML           string `json:"-"`
	SnapshotTokens int    `json:"snapshot_tokens"`
	HTMLTokens     int    `json:"html_tokens"`
}

// Report shows a person what a model is shown. It takes the options of [Page.Snapshot].
func (p *Page) Report(ctx context.Context, options ...Option) (*Report, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Report, error) {
		doc, view, err := p.render(ctx, o)
		if err != nil {
			return nil, err
		}
		markup, err := page.Ask[string](ctx, p.tab(), doc.Root.Key, "htmlOf")
		if err != nil {
			return nil, err
		}
		// The picture reaches as far as the controls that the snapshot shows.
		area, shown := doc.Viewport(), view.Shown()
		for _, n := range shown {
			if n.Class == snapshot.Control && !n.Is(snapshot.OnScreen) {
				area.Height = max(area.Height, min(visibleBox(n).Bottom()+24, wholePage(doc).Bottom(), MaxScreenshotSide))
			}
		}
		shot, err := p.shoot(ctx, doc, area, false)
		if err != nil {
			return nil, err
		}
		r := report.Page{
			Title: doc.Title, URL: doc.URL, Snapshot: view.Text, PNG: shot.PNG, Shot: area, Boxes: map[int]Box{},
			SnapshotTokens: tokens.Count(view.Text), HTMLTokens: tokens.CountLong(markup),
		}
		for ref, n := range shown {
			if box := visibleBox(n).Within(area); !box.Empty() {
				r.Boxes[ref] = box
			}
		}
		return &Report{r.HTML(), r.SnapshotTokens, r.HTMLTokens}, nil
	})
}
