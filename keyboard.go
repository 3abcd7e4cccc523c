package pagelens

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// field is what the page script tells of a form field.
type field struct {
	ID int32 `json:"id"`
	// Kind is "text", "editor", "picked" (a date, colour or range), "select", "file", "gone", or empty for no field.
	Kind  string `json:"kind"`
	Type  string `json:"type"`
	Value string `json:"value"`
	// Partial says that an editor draws, and so tells, only some of its lines.
	Partial   bool `json:"partial"`
	Secret    bool `json:"secret"`
	MaxLength int  `json:"maxLength"`
	Multiple  bool `json:"multiple"`
	Focused   bool `json:"focused"`

	key snapshot.Key
}

func (p *Page) field(ctx context.Context, key snapshot.Key) (field, error) {
	f, err := page.Ask[field](ctx, p.tab(), key, "describeField")
	f.key = snapshot.Key{Document: key.Document, ID: f.ID}
	return f, err
}

func takesText(n *snapshot.Node) bool { return n.IsField() && !isToggle(n) && n.Type != "file" }

// textField makes a step's target the field that it stands for, if that takes text, and returns what to type there.
func (s *step) textField(ctx context.Context, written string) (f field, text string, err error) {
	if f, err = s.page.field(ctx, s.node.Key); err != nil {
		return f, "", err
	}
	if inner := s.doc.Node(f.key); inner != nil {
		s.node = inner
	}
	refuse := func(reason, advice string) error {
		return &NotActionableError{Element: s.named(), Reason: reason, Advice: advice}
	}
	switch {
	case f.Kind == "select" || f.Kind == "" && s.node.Role == "combobox":
		return f, "", refuse("a list, not a text field", "use `select`")
	case f.Kind == "file":
		return f, "", refuse("a file input", "use `upload`")
	case f.Kind == "" && s.target.ref == nil && s.target.selector == nil && !isControl(s.node):
		return f, "", notYet(func() error { return s.page.notFound(s.doc, *s.target, nil, s.search) })
	case f.Kind == "" && s.node.Role != "textbox" || f.Kind == "gone":
		return f, "", refuse("not a text field", "use `click`, `check`, `select` or `press`")
	case s.node.States.Has(snapshot.Readonly):
		return f, "", notYet(func() error { return refuse("read-only", "it may open a picker when clicked") })
	}
	s.secret = f.Secret
	if text, err = s.reveal(ctx, written); err != nil {
		return f, "", err
	}
	return f, text, s.usable(s.doc, s.node)
}

// focus puts the caret in a field, with all its text selected or at its end.
func (s *step) focus(ctx context.Context, f field, selection string) error {
	stayed, err := page.Ask[bool](ctx, s.page.tab(), f.key, "focusField", selection)
	if err != nil {
		return err
	}
	if !stayed {
		advice := "something on the page, such as an open dialog, holds the focus"
		return &NotActionableError{Element: s.named(), Reason: "losing the focus as soon as it gets it", Advice: advice}
	}
	if f.Kind != "editor" {
		return nil
	}
	// An editor keeps a selection of its own, which only its shortcuts are sure to set.
	if err := s.page.tab().PressNamed(ctx, "ControlOrMeta+A"); err != nil || selection == "all" {
		return err
	}
	return s.page.tab().PressNamed(ctx, "ArrowRight")
}

// replace sets a field's text, at once or key by key, and returns what it holds then.
func (s *step) replace(ctx context.Context, f field, text string, keyByKey bool) (field, error) {
	tab := s.page.tab()
	if err := s.focus(ctx, f, "all"); err != nil {
		return f, err
	}
	send := tab.Insert
	if keyByKey {
		if send = tab.Type; f.Value != "" {
			if _, err := tab.Insert(ctx, f.key, ""); err != nil {
				return f, err
			}
		}
	}
	// Backspace in an empty field deletes the tag before it.
	if text != "" || f.Value != "" {
		outcome, err := send(ctx, f.key, text)
		if err = s.landed(s.doc, s.node, outcome, err); err != nil {
			return f, err
		}
	}
	if s.watch.Loading() != "" {
		return field{Kind: "gone"}, nil
	}
	return s.page.field(ctx, f.key)
}

var pickedFormats = map[string]string{
	"date": "2031-04-09", "time": "13:45", "datetime-local": "2031-04-09T13:45", "month": "2031-04", "week": "2031-W15",
	"color": "#3366cc", "range": "50, within its limits and on one of its steps",
}

// Fill replaces the value of a field or an editor, and reads it back. The reply shows a value that the page has
// reformatted. One that it rejects is a [NotAppliedError], and the old value is put back.
func (p *Page) Fill(ctx context.Context, target Target, text string, options ...Option) (*Change, error) {
	var old field
	written := text
	return p.act(ctx, action{
		verdict: "filled", target: &target, search: search{suits: takesText}, stateful: true,
		asTold: func(now *snapshot.Node) bool { return now.Value == text || now.States.Has(snapshot.Filled) },
		check: func(ctx context.Context, s *step) (err error) {
			if old, text, err = s.textField(ctx, written); err != nil {
				return err
			}
			if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil && old.Type == "number" && text != "" {
				return &NotAppliedError{s.named(), "takes only a number", "write it with digits and a point, such as 14 or -2.5"}
			}
			if length := len(utf16.Encode([]rune(text))); old.MaxLength > 0 && length > old.MaxLength {
				reason := fmt.Sprintf("takes at most %s, and the text has %d", snapshot.Plural(old.MaxLength, "character"), length)
				return &NotAppliedError{s.named(), reason, "shorten it; for a code with a box for each digit, use `type`"}
			}
			return nil
		},
		input: func(ctx context.Context, s *step) error {
			if old.Kind == "picked" {
				taken, err := page.Ask[bool](ctx, p.tab(), old.key, "pickValue", text)
				if err == nil && !taken {
					return &NotAppliedError{s.named(), "does not take this value", "write it like " + pickedFormats[old.Type]}
				}
				return err
			}
			now, err := s.replace(ctx, old, text, false)
			if err == nil && now.Kind == "text" && !holdsText(old, now, text) && len(text) < 200 && !strings.ContainsAny(text, "\n\t") {
				_, err = s.replace(ctx, now, text, true) // a mask may listen only to keys
			}
			return err
		},
		verify: func(ctx context.Context, s *step) error {
			key := old.key
			if twin := s.current(); twin != nil {
				key = twin.Key
			}
			now, err := p.field(ctx, key)
			if errors.Is(err, page.ErrDocumentGone) || err == nil && (now.Kind == "gone" || holdsText(old, now, text)) {
				return nil
			} else if err != nil {
				return err
			}
			reason := "rejected the value"
			if now.Value != old.Value && now.Kind != "picked" {
				if !now.Secret {
					reason += ", and made it " + snapshot.Quote(snapshot.Shorten(now.Value, 100))
				}
				var back bool
				if back, err = s.putBack(ctx, old, now); back {
					reason += "; its old value is back"
				}
			}
			return errors.Join(final(err), &NotAppliedError{s.named(), reason, "try the form that its label or placeholder asks for, or `type`"})
		},
	}, options)
}

// putBack gives a field its old value again, and reports whether it has that then.
func (s *step) putBack(ctx context.Context, old, now field) (back bool, err error) {
	if now.Kind != "editor" {
		now, err = s.replace(ctx, now, old.Value, false)
	} else if err = s.page.tab().PressNamed(ctx, "ControlOrMeta+Z"); err == nil { // it holds more than its value tells
		now, err = s.page.field(ctx, now.key)
	}
	if err != nil {
		return false, err
	}
	return now.Value == old.Value, s.captureAfter(ctx, page.CaptureOptions{})
}

// number reads an amount. A comma parts thousands only where three digits follow it, and else is the decimal mark.
func number(written string) (float64, bool) {
	groups := strings.Split(strings.Trim(written, " $€£¥%"), ",")
	joint := ""
	for _, group := range groups[1:] {
		if whole, _, _ := strings.Cut(group, "."); len(whole) != 3 {
			joint = "."
		}
	}
	value, err := strconv.ParseFloat(strings.Join(groups, joint), 64)
	return value, err == nil
}

// holdsText reports whether a field holds a text, perhaps reformatted: in other case or spacing, with a mask's
// punctuation, or as the same number.
func holdsText(old, now field, text string) bool {
	if now.Value == text || text == "" && (now.Value != old.Value || snapshot.Gist(now.Value) == "") {
		return true
	}
	wanted, held := snapshot.Gist(text), snapshot.Gist(now.Value)
	if now.Partial {
		return !slices.ContainsFunc(strings.Split(now.Value, "\n"), func(line string) bool { return !strings.Contains(wanted, snapshot.Gist(line)) })
	}
	if a, ok := number(text); ok {
		if b, ok := number(now.Value); ok {
			return a == b || wanted == text && held == wanted
		}
	}
	if wanted == "" {
		return strings.TrimSpace(text) == strings.TrimSpace(now.Value)
	}
	// A mask may add a prefix, but what is left of the old value is no prefix.
	previous := snapshot.Gist(old.Value)
	return held == wanted || strings.Contains(held, wanted) && held != previous && len(held)-len(wanted) <= 4
}

// Type adds text to a field with a real keystroke for each character, as suggestions and masks may need.
func (p *Page) Type(ctx context.Context, target Target, text string, options ...Option) (*Change, error) {
	var old field
	written := text
	return p.act(ctx, action{
		verdict: "typed into", target: &target, search: search{suits: takesText}, stateful: true,
		check: func(ctx context.Context, s *step) (err error) {
			old, text, err = s.textField(ctx, written)
			return err
		},
		input: func(ctx context.Context, s *step) error {
			if !old.Focused || old.Kind == "editor" {
				if err := s.focus(ctx, old, "end"); err != nil {
					return err
				}
			}
			outcome, err := p.tab().Type(ctx, old.key, strings.ReplaceAll(text, "\r\n", "\n"))
			return s.landed(s.doc, s.node, outcome, err)
		},
		verify: func(ctx context.Context, s *step) error {
			now, err := p.field(ctx, old.key)
			if err == nil && text != "" && now.Kind != "gone" && now.Value == old.Value && !s.changed() {
				return &NotAppliedError{s.named(), "took none of the keys", "it may be full, or take only some characters"}
			}
			return nil
		},
	}, options)
}

// Press presses a key or a chord where the focus is, such as "Enter", "Escape" or "Control+A".
func (p *Page) Press(ctx context.Context, keys string, options ...Option) (*Change, error) {
	chord, err := page.ParseChord(keys)
	if err != nil {
		return nil, &UsageError{err.Error(), "name one key, such as Enter, Tab, Escape, ArrowDown or Control+A; for text use `type`"}
	}
	return p.act(ctx, action{verdict: "pressed " + keys, input: func(ctx context.Context, s *step) error {
		if focused := s.before.Focused(); focused != nil && len([]rune(keys)) == 1 {
			if f, err := p.field(ctx, focused.Key); err != nil || f.Secret {
				s.verdict, s.stateful, s.secret = "pressed a key", true, true
			}
		}
		return p.tab().Press(ctx, chord)
	}}, options)
}
