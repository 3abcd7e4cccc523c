package pagelens

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/secret"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// reveal returns what to type for a text that may have placeholders. The site that counts is that of the field's
// own frame, in the capture that the field comes from, so no navigation can come between the check and the keys.
func (s *step) reveal(ctx context.Context, written string) (string, error) {
	grant := secret.From(ctx)
	if grant == nil {
		return written, nil
	}
	text, used, missing := grant.Expand(written)
	switch address := s.doc.AddressOf(s.node); {
	case missing != "":
		return "", &DeniedError{"there is no secret named " + missing, "the user can give it with --secret " + missing}
	case used != "" && !grant.Allows(address):
		site := cmp.Or(secret.Site(address), "a page without a site")
		return "", &DeniedError{fmt.Sprintf("%s may not be typed on %s", secret.Placeholder(used), site), "the user can allow a site with --secret-site SITE"}
	}
	return text, nil
}

// Shows reports whether any text or value that a person could see on the page passes a test.
func (p *Page) Shows(ctx context.Context, test func(text string) bool) (bool, error) {
	return onPage(ctx, p, func(ctx context.Context) (bool, error) {
		doc, err := p.capture(ctx, page.CaptureOptions{})
		if err != nil {
			return false, err
		}
		return test(doc.Root.Content()) || slices.ContainsFunc(doc.Nodes, func(n *snapshot.Node) bool { return test(n.Name) || test(n.Value) }), nil
	})
}
