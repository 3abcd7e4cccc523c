package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/secret"
)

func wrong(reason, advice string) error { return &pagelens.UsageError{Reason: reason, Advice: advice} }

// Parse reads a whole flow, and has each step checked. Its errors quote no value, as one may be a password.
func Parse(text string, check func(Step) error) (*Flow, error) {
	if text = strings.TrimPrefix(text, "\ufeff"); !Is(text) {
		return nil, wrong("it is not a flow", "a flow begins with the line `version 1`; `record start FILE` writes one")
	}
	f, number := &Flow{}, 0
	read := func(line string) error {
		step, err := parseLine(line)
		step.Line = number
		switch {
		case err != nil || step.Command == "":
			return err
		case step.Command == "version":
			if !slices.Equal(step.Args, []string{"1"}) {
				return wrong("this pagelens reads only flows of version 1", "update pagelens, or record the flow again")
			}
			return nil
		case step.Command == SiteLine:
			sites, err := Sites(step.Args)
			f.Sites = append(f.Sites, sites...)
			return err
		}
		if err := step.validate(); err != nil {
			return err
		}
		f.Steps = append(f.Steps, step)
		return check(step)
	}
	for line := range strings.Lines(text) {
		number++
		if err := read(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if len(f.Steps) == 0 {
		return nil, wrong("it has no steps", "record some between `record start FILE` and `record stop`")
	}
	return f, nil
}

// Is reports whether a text begins as a flow does, of any version.
func Is(text string) bool {
	for line := range strings.Lines(text) {
		if step, err := parseLine(line); err != nil || step.Command != "" {
			return step.Command == "version" && len(step.Args) == 1 && strings.Trim(step.Args[0], "0123456789.") == ""
		}
	}
	return false
}

// Sites reads the sites where a user allows secrets to be typed.
func Sites(given []string) (sites []string, err error) {
	for _, text := range given {
		address, err := pagelens.NormalizeURL(text)
		if err != nil || secret.Site(address) == "" || strings.Contains(address, "*") {
			return nil, wrong(fmt.Sprintf("%q is not a site", text), "name one such as login.example.com or http://localhost:8080")
		}
		sites = append(sites, address)
	}
	return sites, nil
}

// Address is the page that it opens, if it opens one.
func (s Step) Address() string {
	switch {
	case s.Command == "open" && len(s.Args) > 0:
		return s.Args[0]
	case s.Command == "tab" && len(s.Args) > 1 && strings.EqualFold(s.Args[0], "new"):
		return s.Args[1]
	}
	return ""
}

func (s Step) validate() error {
	if !slices.Contains(Commands(), s.Command) {
		return wrong("it does not begin with a command that a flow can have", "use one of: "+strings.Join(Commands(), ", "))
	}
	targets := []string{s.In}
	if s.Command == "drag" {
		targets = append(targets, s.Args...)
	} else if len(s.Args) > 0 && (s.Aims() || s.Command == "wait" || s.Command == "scroll") {
		targets = append(targets, s.Args[0])
	}
	for _, text := range targets {
		if target, err := pagelens.ParseTarget(text); err == nil && target.HasRef() {
			return wrong("a ref holds only in the session that showed it", `name the element as a person sees it, such as "Sign in"`)
		}
	}
	if len(s.Placeholders()) > 0 && !s.Aims() && s.Command != "wait" && s.Command != "scroll" {
		return wrong("a secret goes only into a field, with fill, type or select", "write the value out, or add --literal if the braces are text")
	}
	return nil
}

// parseLine returns a step without a command for a blank line or a comment.
func parseLine(line string) (s Step, err error) {
	var awaited *flag
	for {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' && (s.Command == "" || strings.HasPrefix(line+" ", "# ")) {
			break
		}
		var word string
		quoted := line[0] == '"' || line[0] == '\''
		if word, line, err = cutWord(line); err != nil {
			return s, err
		}
		name, isFlag := strings.CutPrefix(word, "--")
		switch {
		case awaited != nil:
			*awaited.value, awaited = word, nil
		case s.Command == "":
			s.Command = strings.ToLower(word)
		case quoted || !isFlag:
			s.Args = append(s.Args, word)
		default:
			name, value, joined := strings.Cut(name, "=")
			flags := s.flags()
			at := slices.IndexFunc(flags, func(f flag) bool { return strings.EqualFold(f.name, name) && (!joined || f.value != nil) })
			switch {
			case at < 0:
				return s, wrong("it has a flag that a flow cannot have", "use --role, --in, --nth, --timeout or those of wait; quote a value that begins with --")
			case flags[at].on != nil:
				*flags[at].on = true
			case joined:
				line, awaited = value+line, &flags[at]
			default:
				awaited = &flags[at]
			}
		}
	}
	if awaited != nil {
		return s, wrong("--"+awaited.name+" needs a value", "write it after the flag")
	}
	return s, nil
}

// cutWord takes a word that is bare, a JSON string, or in single quotes.
func cutWord(line string) (word, rest string, err error) {
	switch line[0] {
	case '"':
		decoder := json.NewDecoder(strings.NewReader(line))
		err = decoder.Decode(&word)
		rest = line[decoder.InputOffset():]
	case '\'':
		var closed bool
		if word, rest, closed = strings.Cut(line[1:], "'"); !closed {
			err = errors.ErrUnsupported
		}
	default:
		end := strings.IndexFunc(line+" ", unicode.IsSpace)
		word, rest = line[:end], line[end:]
	}
	if err != nil || rest != "" && !unicode.IsSpace([]rune(rest)[0]) {
		return "", "", wrong("its quotes are wrong", `quote a value as in JSON, such as "say \"hi\"" or "C:\\files"`)
	}
	return word, rest, nil
}
