package pagelens

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// Found is the result of [Page.Find].
type Found struct {
	// Text has a line for each match, with its row, card or section.
	Text string `json:"-"`
	// Count is the number of matches, also of those that are left out of Text and Matches.
	Count   int       `json:"count"`
	Matches []Element `json:"matches"`
}

func (f *Found) String() string { return f.Text }

// Find lists what matches a target anywhere on the page, folded or not. A part of a name is enough.
// It does not wait, and no match is a [NotFoundError].
func (p *Page) Find(ctx context.Context, target Target, options ...Option) (*Found, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Found, error) {
		located, err := p.locateAll(ctx, target, search{capture: o.capture(), partial: true})
		if err != nil {
			return nil, err
		}
		doc, nodes := located.doc, slices.DeleteFunc(located.nodes, (*snapshot.Node).IsUnseen)
		if nodes = append(nodes, choicesLike(doc, target)...); len(nodes) == 0 {
			return nil, p.notFound(doc, target, nil, search{})
		}
		found := &Found{Count: len(nodes)}
		var lines []string
		var lastRow *snapshot.Node
		room := o.limit() - 20
		if !o.All {
			nodes = prefer(nodes, func(n *snapshot.Node) bool { return !onlyInsideWords(n.Label(), target.seen.Text) })
		}
		for _, n := range nodes {
			// A row or a small card is shown whole, with the controls that act on the match.
			row := n.Closest((*snapshot.Node).IsEntry)
			if row != nil && row.Leaves > 16 {
				row = nil
			}
			element, line := p.element(doc, n), ""
			switch {
			case n.IsChoice():
				line, row = fmt.Sprintf("%v has the option %s", p.element(doc, n.Parent), snapshot.Quote(n.Name)), nil
			case row != nil && row == lastRow:
			case row != nil:
				line = snapshot.Line(doc, p.refs, row, o.Options)
				if n.Class == snapshot.Text {
					line = fmt.Sprintf("@%d [%s] %s", p.refs.Show(doc, row), row.Kind(), line)
				}
			case n.Class == snapshot.Text:
				line = fmt.Sprintf("@%d [%s] %s", element.Ref, element.Kind, snapshot.Quote(snapshot.Excerpt(n.Name, target.seen.Text)))
			case isControl(n) && n.Controls == 1 && n.Tag != "select" && len(n.Name)+len(n.Value) < 300:
				line = snapshot.Line(doc, p.refs, n, o.Options)
			default:
				line = element.item
			}
			if element.Context == "" {
				element.Context = doc.Section(n)
			}
			if line != "" && row == nil && element.Context != "" {
				line += " in " + snapshot.Quote(element.Context)
			}
			if !o.All {
				if room -= tokens.Count(line) + 1; room < 0 {
					break
				}
			}
			lastRow, lines, found.Matches = row, append(lines, line), append(found.Matches, element)
		}
		if more := found.Count - len(found.Matches); more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more: narrow the text, or use --all", more))
		}
		found.Text = strings.Clone(joinLines(lines...))
		return found, nil
	})
}

// onlyInsideWords reports whether a text has a part, but never at the start of a word, as "Commit" has "MIT".
func onlyInsideWords(text, part string) bool {
	before := strings.Split(strings.ToLower(text), strings.ToLower(part))
	return part != "" && len(before) > 1 && !slices.ContainsFunc(before[:len(before)-1], func(lead string) bool {
		last, _ := utf8.DecodeLastRuneInString(lead)
		return !unicode.IsLower(last)
	})
}

// choicesLike returns the options of native lists that have a plain target's text.
func choicesLike(doc *snapshot.Document, t Target) (choices []*snapshot.Node) {
	if t.seen.Text == "" || t.seen != Name(t.seen.Text).seen || t.in != nil {
		return nil
	}
	wanted := snapshot.Canonical(t.seen.Text)
	for _, n := range doc.Nodes {
		if n.IsChoice() && strings.Contains(strings.ToLower(n.Name), wanted) {
			choices = append(choices, n)
		}
	}
	return choices
}
