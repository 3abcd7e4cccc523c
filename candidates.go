package pagelens

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// Candidates lists the controls that an instruction most likely means, from anywhere on the page and within the
// budget. Those that share its rarer words come first, then those on screen. They are listed in the page's order.
func (p *Page) Candidates(ctx context.Context, instruction string, options ...Option) (*Found, error) {
	o := gather(options)
	return onPage(ctx, p, func(ctx context.Context) (*Found, error) {
		doc, err := p.look(ctx, o, o.capture())
		if err != nil {
			return nil, err
		}
		controls := slices.DeleteFunc(slices.Clone(doc.Nodes), func(n *snapshot.Node) bool {
			return !isControl(n) || n.Is(snapshot.Redundant) || doc.Behind(n)
		})
		scores := relevance(doc, controls, instruction)
		slices.SortStableFunc(controls, func(a, b *snapshot.Node) int { return cmp.Compare(scores[b], scores[a]) })

		found, lines := &Found{Count: len(controls), Matches: []Element{}}, map[*snapshot.Node]string{}
		room := o.limit() - tokens.Count(doc.Header()) - 20
		for _, n := range controls {
			element := p.element(doc, n)
			line := snapshot.DescribeState(n, element.Ref)
			if n.Tag == "select" {
				line += " options: " + quoted(choicesOf(n))
			}
			if place := doc.Context(n); place != "" {
				line += " in " + snapshot.Quote(place)
			}
			if room -= tokens.Count(line) + 1; room < 0 && !o.All {
				break
			}
			lines[n] = line
		}
		text := []string{doc.Header()}
		for _, n := range doc.Nodes {
			if line, ok := lines[n]; ok {
				text, found.Matches = append(text, line), append(found.Matches, p.element(doc, n))
			}
		}
		if more := found.Count - len(found.Matches); more > 0 {
			text = append(text, fmt.Sprintf("and %s less likely", snapshot.Plural(more, "control")))
		} else if found.Count == 0 {
			text = append(text, "(no controls)")
		}
		found.Text = strings.Join(text, "\n")
		return found, nil
	})
}

func choicesOf(list *snapshot.Node) (labels []string) {
	for _, n := range list.Children {
		if n.IsChoice() {
			labels = append(labels, n.Name)
		}
	}
	return labels
}

// relevance weighs each word that a control or its row shares with an instruction by how few others do.
func relevance(doc *snapshot.Document, controls []*snapshot.Node, instruction string) map[*snapshot.Node]float64 {
	wanted := terms(instruction)
	scores, having := map[*snapshot.Node]float64{}, map[string]map[*snapshot.Node]float64{}
	for term := range wanted {
		having[term] = map[*snapshot.Node]float64{}
	}
	for _, n := range controls {
		note := func(text string, weight float64) {
			for term := range terms(text) {
				if wanted[term] {
					having[term][n] = weight
				}
			}
		}
		if row := n.Closest((*snapshot.Node).IsEntry); row != nil && row.Leaves <= 40 {
			note(row.Content(), 1)
		}
		note(doc.Context(n), 1)
		note(strings.Join(append(choicesOf(n), n.Name, n.Placeholder, n.Kind(), n.Type), " "), 2)
		// An instruction may share no word with its control, as when they are in different languages.
		if n.Is(snapshot.OnScreen) {
			scores[n] += 2
		}
		if !n.IsLink() {
			scores[n]++
		}
	}
	for _, nodes := range having {
		for n, weight := range nodes {
			scores[n] += math.Round(weight * math.Log2(float64(len(controls))/float64(len(nodes))))
		}
	}
	return scores
}

// terms are a text's words without a plural's s. In a script without spaces they are its pairs of characters.
func terms(text string) map[string]bool {
	found := map[string]bool{}
	unspaced := func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Hangul)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return unspaced(r) || !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
		found[strings.TrimSuffix(word, "s")] = true
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unspaced(r) }) {
		runes := []rune(run)
		for at := range max(1, len(runes)-1) {
			found[string(runes[at:min(at+2, len(runes))])] = true
		}
	}
	return found
}
