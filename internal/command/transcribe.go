package command

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/flow"
	"github.com/pagelens/pagelens/internal/secret"
)

// transcript is one call on its way into a flow.
type transcript struct {
	*take
	call    *Call
	step    flow.Step
	witness pagelens.Witness
	// notes say where the flow differs from what was done.
	notes []string
	// byTestID says that the caller's target is kept, as a test id is meant to outlast the wording.
	byTestID bool
	// lost is why the step cannot be written at all.
	lost string
}

// recorded runs a call and, if that succeeds, adds it to the flow.
func (c *Call) recorded(ctx context.Context) (Result, error) {
	s := c.Session
	t := &transcript{call: c, step: flow.Step{Command: c.Command.Name}, witness: pagelens.Witness{Mask: s.mask.Apply}}
	if c.Command.Name == "eval" {
		t.lost = "a flow runs no scripts"
	} else if !slices.Contains(flow.Commands(), c.Command.Name) {
		return c.Command.run(ctx, c, c.args)
	}
	tabs, from := s.Tabs(), ""
	page, err := s.Page()
	if err == nil {
		info, _ := page.Info(ctx) // if that fails, so does the call
		from = info.URL
	}
	t.describe(ctx, page)
	r, err := c.Command.run(t.witness.Attend(ctx), c, c.args)

	s.taking.Lock()
	defer s.taking.Unlock()
	if t.take = s.take; err != nil || t.take == nil {
		return r, err
	}
	if t.steps == 0 && t.lost == "" {
		if t.tabs = s.Tabs(); from != "" && c.Command.Name != "open" {
			t.tabs = tabs
			t.add(t.opening(flow.Step{Command: "open", Args: []string{from}}))
		}
	}
	t.step.Unverified = t.step.Unchecked() && !r.Change.Changed
	if t.write(ctx); t.lost == "" {
		t.expect(r.Change, page)
	}
	if err := t.save(); err != nil {
		t.notes = append(t.notes, "It was done, but the flow was not saved: "+err.Error())
	}
	t.warnings = append(t.warnings, t.notes...)
	r.Note = strings.TrimSpace(strings.Join(append(t.notes, r.Note), "\n"))
	return r, nil
}

// Tabs is how a flow that begins in the current tab numbers them.
func (s *Session) Tabs() flow.Tabs {
	page, err := s.Page()
	if err != nil {
		return flow.Tabs{}
	}
	return flow.Tabs{First: page.Number(), Newest: page.Browser().Opened()}
}

// describe fills in the step as it was asked for. Its first argument is a place for the target, if it has one.
func (t *transcript) describe(ctx context.Context, page *pagelens.Page) {
	s := &t.step
	if t.call.given["timeout"] && t.call.Timeout > 0 {
		s.Timeout = time.Duration(t.call.Timeout).String()
	}
	if aimed, ok := t.call.args.(interface{ hasTestID() bool }); ok {
		t.byTestID = aimed.hasTestID()
	}
	switch a := t.call.args.(type) {
	case *openArgs:
		s.Args = []string{a.URL}
	case *Aiming:
		s.Args = []string{a.Target}
	case *textArgs:
		s.Args = []string{a.Target, a.Text}
	case *selectArgs:
		s.Args = append([]string{a.Target}, a.Labels...)
	case *uploadArgs:
		s.Args = append([]string{a.Target}, a.Files...)
	case *dragArgs:
		s.Args = []string{a.Target, a.To}
	case *pressArgs:
		s.Args = []string{a.Key}
	case *scrollArgs:
		s.Args = append([]string{a.Where}, strings.Fields(a.Pixels)...)
	case *dialogArgs:
		if s.Args = []string{a.Answer}; a.Text != nil {
			s.Args = append(s.Args, *a.Text)
		}
	case *tabArgs:
		s.Args = slices.DeleteFunc([]string{a.What, a.Which}, func(word string) bool { return word == "" })
	case *waitArgs:
		s.Text, s.URL, s.Idle, s.Gone, s.Enabled, s.Role, s.In = a.Text, a.URL, a.Idle, a.Gone, a.Enabled, a.Role, a.In
		if a.What != "" {
			s.Args = []string{a.What}
		}
		if a.Nth > 0 {
			s.Nth = strconv.Itoa(a.Nth)
		}
		if target, err := a.narrow(a.What); err == nil && target.HasRef() && page != nil {
			if t.witness.Target, err = page.Durable(ctx, target); err != nil {
				t.lost = "its ref could not be put in words"
			}
		}
	}
}

func (a *Aiming) hasTestID() bool {
	return strings.HasPrefix(a.Target, "testid=") && a.Narrowing == Narrowing{}
}

// Aim returns a step with a durable target in place of its own.
func Aim(s flow.Step, d *pagelens.Durable) flow.Step {
	s.Args = append([]string{d.Target}, s.Args[min(1, len(s.Args)):]...)
	if s.Role, s.In, s.Nth, s.Selector = d.Role, d.In, "", d.Selector; d.Nth > 0 {
		s.Nth = strconv.Itoa(d.Nth)
	}
	return s
}

// write adds the step, or says why it cannot.
func (t *transcript) write(ctx context.Context) {
	s := &t.step
	t.aim()
	switch last := len(s.Args) - 1; {
	case s.Command == "press" && t.witness.Secret:
		t.lost = "the key is part of a secret; use fill or type"
	case s.Command == "upload":
		for at, name := range s.Args[1:] {
			if relative, err := filepath.Rel(filepath.Dir(t.path), t.call.path(name)); err == nil {
				s.Args[at+1] = filepath.ToSlash(relative)
			}
		}
	case s.Command == "tab":
		if number, err := strconv.Atoi(s.Args[last]); err == nil {
			if s.Args[last] = strconv.Itoa(t.tabs.InFlow(number)); s.Args[last] == "0" {
				t.lost = "that tab was open before the recording"
			}
		}
	}
	if t.lost != "" {
		t.lines = append(t.lines, comment(fmt.Sprintf("%s was left out here: %s", s.Command, t.lost)))
		t.notes = []string{"Not recorded: " + t.lost}
		return
	}
	secretive := s.Enters() && t.placeholders(ctx)
	s.Literal = !secretive && len(s.Placeholders()) > 0
	if address := t.witness.Address; secretive && !t.sites.Allows(address) && secret.Site(address) != "" {
		t.sites.Sites = append(t.sites.Sites, address)
		t.add(flow.Step{Command: flow.SiteLine, Args: []string{secret.Site(address)}})
	}
	switch {
	case s.Address() != "":
		t.add(t.opening(*s))
	case s.Command == "press" || s.Command == "tab":
		t.add(*s)
	default:
		t.add(s.Map(t.witness.Mask))
	}
}

// placeholders puts them in the step's values, and reports whether it has any secret.
func (t *transcript) placeholders(ctx context.Context) (secretive bool) {
	values := t.step.Args[1:]
	if grant := secret.From(ctx); grant != nil {
		// The flow has each name as it was given, however a model has spelled it.
		spelled := &secret.Grant{Values: map[string]string{}}
		for name := range grant.Values {
			spelled.Values[name] = secret.Placeholder(name)
		}
		for at, value := range values {
			text, used, _ := spelled.Expand(value)
			values[at], secretive = text, secretive || used != ""
		}
	}
	if !secretive && t.witness.Secret && values[0] != "" {
		values[0], secretive = secret.Placeholder(t.conceal(values[0])), true
	}
	return secretive
}

// expect adds what a replay is to look for after a step that began in a tab.
func (t *transcript) expect(change *pagelens.Change, began *pagelens.Page) {
	s, w := t.step, t.witness
	now, err := t.call.Session.Page()
	if err == nil && now != began && s.Address() == "" && (s.Command != "tab" || s.Args[0] == "close") && t.tabs.InFlow(now.Number()) > 0 {
		t.add(flow.Step{Command: "tab", Args: []string{strconv.Itoa(t.tabs.InFlow(now.Number()))}})
	} else if s.Unchecked() {
		if pattern := pathPattern(w.Mask(change.URL)); w.Moved && pattern != "" {
			t.add(flow.Step{Command: "wait", URL: pattern})
		}
		if w.Shown != "" {
			t.add(flow.Step{Command: "wait", Text: w.Shown})
		}
	}
}

func (t *transcript) aim() {
	s, target, to := &t.step, t.witness.Target, t.witness.To
	switch {
	case target == nil:
		return
	case s.Command == "scroll" && pagelens.Direction(strings.ToLower(s.Args[0])).Valid():
		s.In = target.Target
	case t.byTestID:
	default:
		*s = Aim(*s, target)
	}
	if to != nil {
		s.Args[1] = to.Target
	}
	if target.Positional || to != nil && to.Positional {
		t.notes = append(t.notes, "Recorded by its position, as nothing else tells it from others: a change of order would mislead the replay")
	}
}

// conceal names a value that was typed outright into a secret field, and hides it from now on.
func (t *transcript) conceal(value string) string {
	if name, ok := t.passwords[value]; ok {
		return name
	}
	words := strings.FieldsFunc(strings.ToUpper(t.step.Args[0]), func(r rune) bool { return r < 'A' || r > 'Z' })
	base := strings.Join(words, "_")
	if base == "" || len(words) > 3 || strings.Contains(t.step.Args[0], "=") || strings.Contains(base, strings.ToUpper(value)) || base == "PWD" {
		base = "SECRET"
	}
	name := base
	for number := 2; slices.Contains(t.secrets, name); number++ {
		name = fmt.Sprint(base, "_", number)
	}
	t.passwords[value] = name
	t.call.Session.mask.Hide(name, value)
	for _, line := range t.lines {
		if earlier, ok := line.(flow.Step); ok && earlier.Types() && earlier.Args[1] == value {
			earlier.Args[1] = secret.Placeholder(name)
		}
	}
	t.notes = append(t.notes, fmt.Sprintf("Recorded as %s, and not as its value: set the variable %s and replay with --secret %[2]s", secret.Placeholder(name), name))
	return name
}

// opening takes the secrets out of a step that opens an address.
func (t *transcript) opening(s flow.Step) flow.Step {
	address := s.Address()
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		parsed.User = nil
		address = parsed.String()
	}
	site := secret.Site(address)
	if rest, ok := strings.CutPrefix(address, site); ok {
		address = site + t.witness.Mask(rest)
	}
	if address != s.Address() {
		t.notes = append(t.notes, "The address has a secret, which was not recorded: edit that line of the flow before a replay")
	}
	s.Args[len(s.Args)-1] = address
	return s
}

// pathPattern matches the path of an address, whatever ids it has in another visit. It is "" if that is any path.
func pathPattern(address string) string {
	rest, ok := strings.CutPrefix(address, secret.Site(address)+"/")
	if !ok || strings.HasPrefix(address, "file:") {
		return ""
	}
	parts := strings.Split(rest[:strings.IndexAny(rest+"?", "?#;")], "/")
	for at, part := range parts {
		if strings.ContainsFunc(part, unicode.IsDigit) || strings.Contains(part, "{{") {
			parts[at] = "*"
		}
	}
	pattern := "/" + strings.Join(parts, "/")
	switch {
	case strings.Trim(pattern, "/*") == "":
		return ""
	case strings.Contains(pattern, "*"):
		return strings.TrimSuffix(pattern, "*") + "*"
	}
	return pattern
}
