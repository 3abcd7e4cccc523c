package pagelens

import (
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// comparison is a page at two moments.
type comparison struct {
	before, after *snapshot.Document
	// diff is nil if it is another page.
	diff *snapshot.Diff
}

func compare(before, after *snapshot.Document) *comparison {
	c := &comparison{before: before, after: after}
	if before != nil && before.Root.Key == after.Root.Key {
		// A single-page app navigates without a new document.
		if c.diff = snapshot.Compare(before, after); c.moved() && c.diff.Sweeping() {
			c.diff = nil
		}
	}
	return c
}

func (c *comparison) moved() bool { return c.before.URL != c.after.URL }

func (c *comparison) scrolled() bool { return c.diff != nil && c.before.ScrolledFrom(c.after) }

func (c *comparison) changed() bool {
	return c.diff == nil || !c.diff.Empty() || c.moved() || c.before.Title != c.after.Title || c.before.Modal != c.after.Modal
}

func (c *comparison) revealIf(scrolled bool) {
	if scrolled && c.diff != nil {
		c.diff.Reveal()
	}
}

func (c *comparison) noChange() string {
	if c.diff.Ticked {
		return "no change, apart from a clock or ticker that was already running"
	}
	return "no change"
}

// render shows the difference, or the new page. Its text is empty if there is no difference.
func (c *comparison) render(refs *snapshot.Refs, o snapshot.Options) (*snapshot.View, error) {
	if c.diff == nil {
		o.LastPage = c.before
		return snapshot.Render(c.after, refs, o)
	}
	var head []string
	if c.before.Title != c.after.Title {
		head = append(head, "Page: "+snapshot.Quote(snapshot.Shorten(c.after.Title, 150)))
	}
	if c.moved() {
		head = append(head, "URL: "+snapshot.BareURL(c.after.URL))
	}
	switch {
	case c.after.Modal && !c.before.Modal:
		head = append(head, "A modal covers the page:")
	case c.before.Modal && !c.after.Modal:
		if c.diff.RevealUnshown(refs); c.diff.Empty() {
			head = append(head, "The page is no longer covered.")
		}
	}
	o.Spent += tokens.Count(strings.Join(head, "\n")) + len(head)
	view, err := c.diff.Render(refs, o)
	if err == nil {
		view.Text = joinLines(append(head, view.Text)...)
	}
	return view, err
}

// joinLines joins the parts of a reply that are not empty.
func joinLines(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(part)
	}
	return text.String()
}
