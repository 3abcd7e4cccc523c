package pagelens

import (
	"context"
	"encoding/json"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/sifr"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// SiFRDocument is a page as semantic JSON. [SiFRSchema] describes it.
type SiFRDocument = sifr.Document

// SiFR is the result of [Page.SiFR].
type SiFR struct {
	*SiFRDocument
	// Text is the document's JSON, on one line.
	Text string
}

func (s *SiFR) String() string { return s.Text }

// SiFR shows the page as semantic JSON: its landmarks, and its elements with their selectors, actions, salience,
// clusters and places. The default budget is 4,000 tokens.
func (p *Page) SiFR(ctx context.Context, options ...Option) (*SiFR, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*SiFR, error) {
		doc, err := p.look(ctx, o, o.capture())
		if err != nil {
			return nil, err
		}
		draft := sifr.Plan(doc, sifr.Options{Budget: o.Budget, All: o.All, Styles: o.styles, URLs: o.URLs, Scope: o.Scope, Now: time.Now()})
		selectors, err := p.tab().Selectors(ctx, draft.Keys())
		var looks []sifr.Looks
		if err == nil && o.styles {
			looks, err = page.AskEach[sifr.Looks](ctx, p.tab(), draft.Keys(), "looksOf")
		}
		if err != nil {
			return nil, err
		}
		document, text, err := draft.Finish(p.refs, selectors, looks)
		if err != nil {
			return nil, err
		}
		p.saw(doc, o)
		return &SiFR{document, text}, nil
	})
}

// SiFRSchema returns the JSON Schema of SiFR.
func SiFRSchema() json.RawMessage { return json.RawMessage(sifr.Schema) }

// Selector returns CSS that matches an element alone. It prefers what survives a redesign: a test id, a stable
// id, a name or a role, before a class or a position. ">>>" in it steps into a shadow root or a frame.
func (p *Page) Selector(ctx context.Context, target Target) (string, error) {
	return about(ctx, p, target, search{suits: isControl, hidden: true}, func(ctx context.Context, found *located) (string, error) {
		selectors, err := p.tab().Selectors(ctx, []snapshot.Key{found.node().Key})
		if err != nil {
			return "", err
		}
		return selectors[0], nil
	})
}
