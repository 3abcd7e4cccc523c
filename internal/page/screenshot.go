package page

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Screenshot returns a PNG of a part of the page. The box is in the viewport's coordinates, and may reach beyond it.
func (t *Tab) Screenshot(ctx context.Context, doc *snapshot.Document, box snapshot.Box) ([]byte, error) {
	params := page.CaptureScreenshotParams{OptimizeForSpeed: new(true)}
	if box != doc.Viewport() {
		params.Clip = &page.Viewport{X: float64(box.X) + float64(doc.Scroll.X), Y: float64(box.Y) + float64(doc.Scroll.Y), Width: float64(box.Width), Height: float64(box.Height), Scale: 1}
		params.CaptureBeyondViewport = new(box.Within(doc.Viewport()) != box)
	}
	shot, err := cdp.Call(ctx, t.session, page.CaptureScreenshot, params)
	return shot.Data, err
}

// PDF prints the page, with some of its elements blank.
func (t *Tab) PDF(ctx context.Context, blank []snapshot.Key) ([]byte, error) {
	for _, key := range blank {
		w, err := t.worldAt(key.Document)
		if err != nil {
			return nil, err
		}
		element, release, err := w.objectOf(ctx, key.ID)
		if err == nil {
			_, err = callScript[any](w.session, blankScript, element).wait(ctx)
		}
		if release(); err != nil {
			return nil, err
		}
	}
	printed, err := cdp.Call(ctx, t.session, page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true), PreferCSSPageSize: new(true)})
	return printed.Data, err
}
