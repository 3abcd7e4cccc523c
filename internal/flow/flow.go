// Package flow reads and writes flows, and turns them into Playwright tests. It is pure: it never speaks to a browser.
package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens/internal/secret"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Header begins every flow.
const Header = "# A pagelens flow: `pagelens replay FILE` runs it.\nversion 1\n"

// SiteLine is the command of a line that lets secrets be typed on one more site.
const SiteLine = "secret-site"

// Flow is a file that has been read.
type Flow struct {
	Steps []Step
	// Sites are those that it names for its secrets.
	Sites []string
}

// Step is a line: a command of the table, with the flags that a flow allows.
type Step struct {
	// Line counts from 1.
	Line    int
	Command string
	Args    []string

	Role, In, Nth, Text, URL, Timeout string
	Gone, Enabled, Idle               bool

	// Selector is for export alone. A replay that fell back on it would be guessing.
	Selector string
	// Unverified lets it pass although the page shows no effect.
	Unverified bool
	// Literal says that {{NAME}} in it is only text.
	Literal bool
}

// flag has either a value or a switch. One that is own is the flow's, and not its command's.
type flag struct {
	name  string
	value *string
	on    *bool
	own   bool
}

func (s *Step) flags() []flag {
	return []flag{
		{name: "role", value: &s.Role}, {name: "in", value: &s.In}, {name: "nth", value: &s.Nth},
		{name: "text", value: &s.Text}, {name: "url", value: &s.URL}, {name: "timeout", value: &s.Timeout},
		{name: "gone", on: &s.Gone}, {name: "enabled", on: &s.Enabled}, {name: "idle", on: &s.Idle},
		{name: "unverified", on: &s.Unverified, own: true}, {name: "literal", on: &s.Literal, own: true},
		{name: "selector", value: &s.Selector, own: true},
	}
}

// Commands are those that a flow may have. None runs a script, so a flow from elsewhere can do only what it reads as.
func Commands() []string {
	return strings.Fields("open click dblclick hover fill type press select check uncheck upload drag scroll back forward reload dialog wait tab")
}

// Types reports whether its last argument is text to type.
func (s Step) Types() bool { return s.Command == "fill" || s.Command == "type" }

// Enters reports whether the arguments after its target go into the page, and so may be secrets.
func (s Step) Enters() bool { return s.Types() || s.Command == "select" }

// Aims reports whether its first argument is always a target.
func (s Step) Aims() bool {
	return slices.Contains(strings.Fields("click dblclick hover fill type select check uncheck upload drag"), s.Command)
}

// Unchecked reports whether its command cannot tell by itself that it has done what it is for.
func (s Step) Unchecked() bool {
	return slices.Contains(strings.Fields("click dblclick press drag dialog"), s.Command)
}

// Map returns it with each text that may come from a page or a caller rewritten.
func (s Step) Map(rewrite func(string) string) Step {
	s.Args = slices.Clone(s.Args)
	for _, text := range []*string{&s.In, &s.Text, &s.URL, &s.Selector} {
		*text = rewrite(*text)
	}
	for at, text := range s.Args {
		s.Args[at] = rewrite(text)
	}
	return s
}

// Placeholders returns the names in its {{NAME}}s.
func (s Step) Placeholders() (names []string) {
	s.Map(func(text string) string {
		return secret.Replace(text, func(name, written string) string {
			if !s.Literal {
				names = append(names, name)
			}
			return written
		})
	})
	return names
}

// Words is its command line, in which no value can pass for a flag.
func (s Step) Words() []string {
	words := []string{s.Command}
	for _, f := range s.flags() {
		switch {
		case f.own:
		case f.on != nil && *f.on:
			words = append(words, "--"+f.name)
		case f.value != nil && *f.value != "":
			words = append(words, "--"+f.name+"="+*f.value)
		}
	}
	return slices.Concat(words, []string{"--"}, s.Args)
}

// String is its line.
func (s Step) String() string {
	words := []string{s.Command}
	for _, text := range s.Args {
		words = append(words, quote(text))
	}
	for _, f := range s.flags() {
		if f.on != nil && *f.on {
			words = append(words, "--"+f.name)
		} else if f.value != nil && *f.value != "" {
			words = append(words, "--"+f.name, quote(*f.value))
		}
	}
	return strings.Join(words, " ")
}

func quote(text string) string {
	needsQuotes := func(r rune) bool { return !strconv.IsPrint(r) || strings.ContainsRune(` "'\`, r) }
	if text == "" || text[0] == '-' || text[0] == '#' || strings.ContainsFunc(text, needsQuotes) {
		return snapshot.Quote(text)
	}
	return text
}

// Rewrite returns a flow's text with these steps in place of their lines. Indents and line ends stay as they are.
func Rewrite(text string, steps []Step) string {
	lines := slices.Collect(strings.Lines(text))
	for _, step := range steps {
		line := &lines[step.Line-1]
		*line = strings.Replace(*line, strings.TrimSpace(*line), step.String(), 1)
	}
	return strings.Join(lines, "")
}
