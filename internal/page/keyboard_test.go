package page

import "testing"

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Enter", "Control+Shift+a", "+", "ctrl++", "é"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if chord, err := ParseChord(typed); err == nil && (len(chord.keys) == 0 || chord.keys[0].name == "") {
			t.Error("it presses no key")
		}
	})
}
