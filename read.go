package pagelens

import (
	"context"

	"github.com/pagelens/pagelens/internal/markdown"
	"github.com/pagelens/pagelens/internal/page"
)

// Reading is the result of [Page.Read].
type Reading struct {
	Title    string `json:"title"`
	URL      string `json:"url"`
	Markdown string `json:"markdown"`
	// Next is the ref of what the budget left out, or 0. Read goes on from there with Within(Ref(Next)).
	Next int `json:"next,omitzero"`
}

func (r *Reading) String() string { return r.Markdown }

// Read returns the page's main content as Markdown, without the site's header, menus and footer.
func (p *Page) Read(ctx context.Context, options ...Option) (*Reading, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Reading, error) {
		doc, err := p.look(ctx, o, page.CaptureOptions{URLs: true, Markup: true})
		if err != nil {
			return nil, err
		}
		reading, err := markdown.Read(doc, p.refs, o.Options)
		if err != nil {
			return nil, err
		}
		return &Reading{doc.Title, doc.URL, reading.Text, reading.Next}, nil
	})
}
