package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// Reading is the Markdown of a page, or of as much of it as a budget holds.
type Reading struct {
	Text string
	// Next is the ref of the rest, or 0 if there is none.
	Next int
}

// continuation is the tokens kept for the line that says how to go on.
const continuation = 32

// Read writes the main content, or a scope, of a capture with markup and URLs.
func Read(d *snapshot.Document, refs *snapshot.Refs, o snapshot.Options) (Reading, error) {
	scope := o.Scope
	if scope.Node == nil {
		scope.Node = Main(d)
	}
	address, _, _ := strings.Cut(d.URL, "#")
	w := &writer{page: address, top: scope.Node}
	if title := titleBefore(d, scope.Node); title != nil && o.Scope.Node == nil {
		w.node(title)
	}
	w.node(scope.Node)
	blocks := slices.DeleteFunc(w.blocks, func(b block) bool { return !scope.Reaches(b.node, b.piece) })
	if len(blocks) == 0 {
		return Reading{Text: "<!-- There is no text to read here. `snapshot` shows the controls. -->"}, nil
	}
	if o.All {
		return Reading{Text: join(blocks)}, nil
	}

	budget := cmp.Or(o.Budget, snapshot.DefaultBudget)
	reserved := o.Spent + continuation
	count, room := 0, budget-reserved
	for ; count < len(blocks); count++ {
		if room -= tokens.Count(blocks[count].text) + 1; room < 0 {
			break
		}
	}
	// A header that is repeated, or a fence that is closed, was not counted.
	for count > 0 && tokens.Count(join(blocks[:count])) > budget-reserved {
		count--
	}
	if count == len(blocks) {
		return Reading{Text: join(blocks)}, nil
	}
	if count == 0 {
		return Reading{}, &snapshot.BudgetError{Budget: budget, Least: tokens.Count(join(blocks[:1])) + reserved + 1}
	}
	if last := blocks[count-1]; count > 1 && last.node.Class == snapshot.Heading {
		count-- // it belongs with what follows
	}
	words := 0
	for _, b := range blocks[count:] {
		words += snapshot.CountWords(b.text)
	}
	next := refs.ShowRest(d, scope, blocks[count].node, blocks[count].piece)
	return Reading{fmt.Sprintf("%s\n\n<!-- Partial: %s folded. Continue with `read @%d`. -->", join(blocks[:count]), snapshot.Plural(words, "more word"), next), next}, nil
}

func join(blocks []block) string {
	var text strings.Builder
	text.WriteString(blocks[0].lead)
	for index, b := range blocks {
		if index > 0 {
			text.WriteString(b.gap)
		}
		text.WriteString(b.text)
	}
	text.WriteString(blocks[len(blocks)-1].tail)
	return text.String()
}
