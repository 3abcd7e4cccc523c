package snapshot

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(captureOf(`{"width":1280,"height":720,"covered":[2],"modal":{"ids":[5]}}`, "-1,0,12,0,0,9,9 #\tnLamp", "1,1,8,0,0,9,9 td\trcell\tc2 1",
		"2,0,140,0,0,9,9 a\trlink\tnMore\td1", "3,1,8,0,0,9,9 td\trcell", "4,2,8,0,0,9,9 tr\trrow", "5,1,8,0,0,9,9 table\trtable\tw0 0 0 90",
		"6,0,12,0,0,9,9 select\trcombobox\tgSize\toS\toM\tvS\ts focused", "7,0,8,0,0,9,9 iframe\triframe\tb0 0 1 0 0 9 9"))
	f.Fuzz(func(t *testing.T, capture string) {
		facts, err := Parse(1, capture)
		if err != nil {
			return
		}
		doc := Build(facts, false)
		for _, o := range []Options{{}, {All: true}, {Interactive: true}} {
			if view, err := Render(doc, NewRefs(&Counter{}), o); err == nil && !strings.HasPrefix(view.Text, "Page: ") {
				t.Fatal(view.Text)
			}
		}
	})
}
