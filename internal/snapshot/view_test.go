package snapshot

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pagelens/pagelens/internal/tokens"
)

// randomPage builds a page from facts, as the page script writes them. Each word and name in it is unique.
type randomPage struct {
	t     *rapid.T
	lines []string
	words []string
	y     int
}

// captureOf takes each node as its numbers, a space and its line.
func captureOf(header string, nodes ...string) string {
	numbers, lines := make([]string, len(nodes)), make([]string, len(nodes))
	for index, node := range nodes {
		numbers[index], lines[index], _ = strings.Cut(node, " ")
	}
	return header + "\n[" + strings.Join(numbers, ",") + "]\n" + strings.Join(lines, "\n")
}

func (p *randomPage) text(length int) string {
	var words []string
	for range length {
		p.words = append(p.words, fmt.Sprintf("w%dw", len(p.words)))
		words = append(words, p.words[len(p.words)-1])
	}
	return strings.Join(words, rapid.SampledFrom([]string{" ", " 漢㐀 ", ` "\ `}).Draw(p.t, "between"))
}

func (p *randomPage) add(id, children int, flags Flags, top int, rest string) {
	if top < 720 {
		flags |= OnScreen
	}
	p.lines = append(p.lines, fmt.Sprintf("%d,%d,%d,0,%d,600,%d %s", id*(len(p.lines)+1), children, flags, top, p.y+20-top, rest))
}

func (p *randomPage) node(depth int) {
	top := p.y
	switch kind := rapid.IntRange(0, min(8, 4+2*depth)).Draw(p.t, "kind"); kind {
	case 0:
		p.add(-1, 0, Inline|SpaceBefore, top, "#\tn"+p.text(rapid.IntRange(1, 200).Draw(p.t, "words")))
	case 1:
		p.add(1, 0, Inline|nameIsText, top, "a\trlink\tn"+p.text(rapid.SampledFrom([]int{1, 2, 3, 90}).Draw(p.t, "words")))
	case 2:
		p.add(1, 0, 0, top, "textarea\trtextbox\tn"+p.text(1)+"\tv"+p.text(rapid.IntRange(1, 150).Draw(p.t, "words")))
	case 3:
		fields := "select\trcombobox\tn" + p.text(1)
		for range rapid.IntRange(1, 30).Draw(p.t, "options") {
			fields += "\to" + p.text(1)
		}
		p.add(1, 0, Inline, top, fields)
	case 4:
		p.add(-1, 0, Inline, top, "#\tn"+p.text(2))
		p.add(1, 1, 0, top, "h2\trheading\th"+strconv.Itoa(rapid.IntRange(1, 4).Draw(p.t, "level")))
	default:
		count := rapid.IntRange(1, 7).Draw(p.t, "children")
		for range count {
			p.node(depth - 1)
		}
		p.add(1, count, 0, top, []string{"div", "li\trlistitem", "nav\trnavigation", "aside\trcomplementary"}[kind-5])
	}
	p.y += 30
}

func drawPage(t *rapid.T) (*Document, []string) {
	p := &randomPage{t: t, lines: []string{`{"title":"Random","url":"https://shop.test/","width":1280,"height":720}`}}
	count := rapid.IntRange(1, 12).Draw(t, "blocks")
	for range count {
		p.node(3)
	}
	p.add(1, count, 0, 0, "body")
	facts, err := Parse(1, captureOf(p.lines[0], p.lines[1:]...))
	if err != nil {
		t.Fatal(err)
	}
	return Build(facts, false), p.words
}

func TestEveryViewKeepsItsBudgetAndFoldsLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		doc, words := drawPage(t)
		budget := rapid.SampledFrom([]int{0, 500, 900, 3000}).Draw(t, "budget")
		refs := NewRefs(&Counter{})
		shown, opened := map[string]bool{}, map[int]bool{}
		var open func(Scope)
		var follow func([]*Item)
		follow = func(items []*Item) {
			for _, item := range items {
				if follow(item.Children); item.Folded == "" {
					for _, word := range regexp.MustCompile(`w\d+w`).FindAllString(item.Name+" "+item.Value, -1) {
						shown[word] = true
					}
				} else if !opened[item.Ref] {
					opened[item.Ref] = true
					scope, stale := refs.Resolve(doc, item.Ref)
					if stale != nil {
						t.Fatalf("@%d: %s", item.Ref, stale.Reason)
					}
					open(scope)
				}
			}
		}
		open = func(scope Scope) {
			view, err := Render(doc, refs, Options{Budget: budget, Scope: scope})
			if err != nil {
				t.Fatal(err)
			}
			if count := tokens.Count(view.Text + "\n"); budget > 0 && count > budget || budget == 0 && count > DefaultBudget {
				t.Fatalf("%d tokens:\n%s", count, view.Text)
			}
			follow(view.Items())
		}
		open(Scope{})
		for _, word := range words {
			if !shown[word] {
				whole, _ := Render(doc, refs, Options{All: true})
				t.Fatalf("no fold leads to %s in\n%s", word, whole.Text)
			}
		}
	})
}

func TestAPageDoesNotDifferFromItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if doc, _ := drawPage(t); !Compare(doc, doc).Empty() {
			t.Fatal("it does")
		}
	})
}

func TestQuoteIsJSONOnOneLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var read string
		if err := json.Unmarshal([]byte(Quote(text)), &read); err != nil || read != text || strings.ContainsAny(Quote(text), "\n\r\x1b\u0085\u2028\u2029") {
			t.Fatalf("%s reads as %q, %v", Quote(text), read, err)
		}
	})
}

func TestFlagsAreThoseOfThePageScript(t *testing.T) {
	source, err := os.ReadFile("../page/js/facts.js")
	if err != nil {
		t.Fatal(err)
	}
	for name, flag := range map[string]Flags{
		"spaceBefore": SpaceBefore, "breakBefore": BreakBefore, "inline": Inline, "onScreen": OnScreen, "pointer": pointer, "listens": listens,
		"draggable": draggable, "nameIsText": nameIsText, "positioned": Positioned, "notice": notice, "live": live, "preformatted": Preformatted,
		"editor": Editor, "hasPopup": HasPopup, "struck": Struck,
	} {
		if !strings.Contains(string(source), fmt.Sprintf(" %s: %d,", name, flag)) {
			t.Errorf("facts.js does not have %s as %d", name, flag)
		}
	}
}
