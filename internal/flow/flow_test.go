package flow

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func unchecked(Step) error { return nil }

func TestAnyTextStaysOneValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[-#"'\\ =\r\nin]{0,6}`))
		step := Step{Line: 3, Command: "fill", Args: []string{"label=" + text.Draw(t, "name"), text.Draw(t, "value")}, Selector: text.Draw(t, "selector")}
		read, err := Parse(Header+step.String()+"\n", unchecked)
		if err != nil || !reflect.DeepEqual(read.Steps, []Step{step}) {
			t.Fatalf("%s was read as %v: %v", step, read, err)
		}
	})
}

func TestWrongLinesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "not a flow",
		"open shop.test":                         "not a flow",
		"version 2\nopen shop.test":              "line 1: this pagelens reads only flows of version 1",
		"version 1\n# nothing":                   "no steps",
		"version 1\n\neval 1":                    "line 3: it does not begin with a command",
		"version 1\nclick @3":                    "line 2: a ref holds only",
		"version 1\nclick Pay --in":              "line 2: --in needs a value",
		"version 1\nfill Password \"hunter2":     "line 2: its quotes are wrong",
		"version 1\nfill Password --hunter2":     "line 2: it has a flag",
		"version 1\nopen a.test --browser-arg x": "line 2: it has a flag",
		"version 1\nopen a.test/?key={{KEY}}":    "line 2: a secret goes only into a field",
		"version 1\nsecret-site *.test":          "line 2: \"*.test\" is not a site",
	} {
		if _, err := Parse(text, unchecked); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, and not %q", text, err, want)
		}
	}
}
