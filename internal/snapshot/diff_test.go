package snapshot

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// drawVariants returns two pages that each have some of one page's blocks, in any order, and some other words.
func drawVariants(t *rapid.T) (variants [2]*Document) {
	p := &randomPage{t: t}
	var blocks [][]string
	for range rapid.IntRange(1, 8).Draw(t, "blocks") {
		from := len(p.lines)
		p.node(2)
		blocks = append(blocks, p.lines[from:])
	}
	for index := range variants {
		if rapid.Bool().Draw(t, "shuffled") {
			blocks = rapid.Permutation(blocks).Draw(t, "order")
		}
		kept := slices.DeleteFunc(slices.Clone(blocks), func([]string) bool { return rapid.IntRange(0, 4).Draw(t, "dropped") == 4 })
		lines := slices.Concat(kept...)
		for at := range lines {
			if rapid.IntRange(0, 9).Draw(t, "reworded") == 9 {
				lines[at] = strings.Replace(lines[at], "\tnw", "\tnw"+strconv.Itoa(index+1)+"0000", 1)
			}
		}
		body := strconv.Itoa(len(p.lines)+1) + "," + strconv.Itoa(len(kept)) + ",0,0,0,600,600 body"
		facts, err := Parse(1, captureOf(`{"width":1280,"height":720}`, append(lines, body)...))
		if err != nil {
			t.Fatal(err)
		}
		variants[index] = Build(facts, false)
	}
	return variants
}

func TestADiffAppliedGivesTheNewView(t *testing.T) {
	words := regexp.MustCompile(`w\d+w`)
	rapid.Check(t, func(t *rapid.T) {
		pages := drawVariants(t)
		d := Compare(pages[0], pages[1])
		says := func(l *layout, index int) string {
			if at := l.atoms[index]; !at.is(plain) {
				return at.node.Kind() + " " + at.name()
			}
			return l.atoms[index].text
		}
		// What neither left nor changed stays in its order, and the marked atoms go in between.
		var applied, want []string
		for index, partner := range d.oldPartner {
			if !d.left[index] && d.marks[partner] == 0 {
				applied = append(applied, says(d.old, index))
			}
		}
		printed, err := d.Render(NewRefs(&Counter{}), Options{All: true})
		if err != nil {
			t.Fatal(err)
		}
		for index, mark := range d.marks {
			if want = append(want, says(d.new, index)); mark != 0 {
				applied = slices.Insert(applied, index, want[index])
				for _, word := range words.FindAllString(want[index], -1) {
					if !strings.Contains(printed.Text, word) {
						t.Fatalf("%s has changed, and is not in\n%s", word, printed.Text)
					}
				}
			}
		}
		if !slices.Equal(applied, want) {
			t.Fatalf("applied:\n%q\nwanted:\n%q", applied, want)
		}
	})
}
