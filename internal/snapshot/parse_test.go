package snapshot

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add(`{"width":1280,"height":720,"covered":[2],"modal":{"ids":[5]}}` + "\n-1\t0\t12\t0\t0\t9\t9\t#\tnLamp\n1\t1\t8\t0\t0\t9\t9\ttd\trcell\tc2 1" +
		"\n2\t0\t140\t0\t0\t9\t9\ta\trlink\tnMore\td1\n3\t1\t8\t0\t0\t9\t9\ttd\trcell\n4\t2\t8\t0\t0\t9\t9\ttr\trrow\n5\t1\t8\t0\t0\t9\t9\ttable\trtable\tw0 0 0 90" +
		"\n6\t0\t12\t0\t0\t9\t9\tselect\trcombobox\tgSize\toS\toM\tvS\ts focused\n7\t0\t8\t0\t0\t9\t9\tiframe\triframe\tb0 0 1 0 0 9 9")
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
