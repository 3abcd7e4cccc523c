package command

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// Whatever a model types, it gets a call or an error, and no launch flag.
func FuzzCommandLine(f *testing.F) {
	for _, seed := range []string{`fill @3 -5 --in "Desk lamp"`, `--json batch 'click A' "wait 5"`, "tab", "set viewport 1 2", "connect 9222", "snapshot -i -c --budget=9", "cookies set a b"} {
		f.Add(seed)
	}
	table, folder := Commands(), f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		parent, _ := table.Parse(&Request{Args: []string{"status"}, Dir: folder})
		parent.Access = &Access{}
		words, err := Split(line)
		if err != nil {
			return
		}
		table.continuations(words)
		step, err := parent.Step(words)
		if err == nil && (step.Deadline() <= 0 || step.visits() || step.Browser != "") {
			t.Errorf("it has the deadline %v and the flags %+v", step.Deadline(), step.Launch)
		}
	})
}

// A tool's text reaches its command as it is, however much it looks like a flag.
func FuzzToolArguments(f *testing.F) {
	f.Add("--json", []byte(`{"target":"@1","text":["a"],"nth":2}`))
	table := Commands()
	tool := table.Tool("fill", "nth")
	f.Fuzz(func(t *testing.T, text string, arguments []byte) {
		if words, err := tool.Words(arguments); err == nil && words[0] != "fill" {
			t.Errorf("it runs %q", words)
		}
		arguments, _ = json.Marshal(map[string]string{"target": "Name", "text": text})
		words, err := tool.Words(arguments)
		if err != nil {
			t.Fatal(err)
		}
		if call, err := table.Parse(&Request{Args: words}); err != nil || utf8.ValidString(text) && call.args.(*textArgs).Text != text {
			t.Errorf("%q gives %v", words, err)
		}
		if strings.ContainsFunc(strings.ReplaceAll(Printable(text), "\r\n", ""), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("it prints as %q", Printable(text))
		}
	})
}
