package pagelens

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Target picks an element: by its ref, by what a person sees, or by a selector.
type Target struct {
	written  string // as the CLI takes it
	ref      *int
	seen     snapshot.Query
	selector *page.Query
	in       *Target
	nth      int
}

// Ref is the element that a snapshot showed with this number.
func Ref(number int) Target { return Target{written: "@" + strconv.Itoa(number), ref: &number} }

func seenTarget(prefix string, by snapshot.By, text string) Target {
	return Target{written: prefix + snapshot.Quote(text), seen: snapshot.Query{By: by, Text: text}}
}

// Name is the element with this whole name or visible text. Case and spacing do not matter.
func Name(name string) Target { return seenTarget("", snapshot.ByName, name) }

// Label is the control with this label or accessible name.
func Label(label string) Target { return seenTarget("label=", snapshot.ByLabel, label) }

// Placeholder is the field with this placeholder.
func Placeholder(text string) Target { return seenTarget("placeholder=", snapshot.ByPlaceholder, text) }

// Text is the element that shows this text.
func Text(text string) Target { return seenTarget("text=", snapshot.ByText, text) }

// CSS is the element that a selector matches, in any frame or shadow root.
func CSS(selector string) Target {
	return Target{written: "css=" + selector, selector: &page.Query{CSS: selector}}
}

// XPath is the element that an expression matches, in any frame.
func XPath(expression string) Target {
	return Target{written: "xpath=" + expression, selector: &page.Query{XPath: expression}}
}

// TestID is the element with this data-testid, data-test-id, data-test, data-cy or data-qa.
func TestID(id string) Target {
	value := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\a `).Replace(id) + `"`
	t := CSS(fmt.Sprintf("[data-testid=%[1]s],[data-test-id=%[1]s],[data-test=%[1]s],[data-cy=%[1]s],[data-qa=%[1]s]", value))
	t.written = "testid=" + id
	return t
}

// ParseTarget reads a target as the CLI takes it: "@12", "ref=12", "css=…", "xpath=…", "label=…",
// "placeholder=…", "text=…", "testid=…", or else a name.
func ParseTarget(text string) (Target, error) {
	if number, ok := refNumber(strings.TrimSpace(text)); ok {
		return Ref(number), nil
	}
	forms := map[string]func(string) Target{"css": CSS, "xpath": XPath, "label": Label, "placeholder": Placeholder, "text": Text, "testid": TestID}
	form, value, found := strings.Cut(text, "=")
	build := forms[strings.ToLower(form)]
	if build == nil || !found {
		build, value = Name, text
	}
	if strings.TrimSpace(value) == "" || found && form == "ref" {
		return Target{}, &UsageError{fmt.Sprintf("%q is not a target", text), `give a ref such as @12, a name such as "Add to cart", or css=SELECTOR`}
	}
	return build(value), nil
}

// refNumber also takes the ids of SiFR, which have a short kind before the ref, and the @e12 of other tools.
func refNumber(text string) (int, bool) {
	digits, ok := strings.CutPrefix(text, "@")
	if !ok {
		digits, ok = strings.CutPrefix(text, "ref=")
	}
	if len(digits) >= 6 && snapshot.IsShortKind(digits[:3]) {
		digits = digits[3:]
	} else {
		digits = strings.TrimPrefix(digits, "e")
	}
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), ok && err == nil
}

// CSS is the selector of a target that has one, or "".
func (t Target) CSS() string { return cmp.Or(t.selector, &page.Query{}).CSS }

// HasRef reports whether it, or what it must be inside, goes by a ref, and so holds only in this visit.
func (t Target) HasRef() bool { return t.ref != nil || t.in != nil && t.in.HasRef() }

// Role keeps only the elements of an ARIA role, or of a kind that snapshots print.
func (t Target) Role(role string) Target {
	t.seen.Role = role
	return t
}

// In keeps only the elements in the row, card or section that has this text.
func (t Target) In(text string) Target { return t.Inside(Name(text)) }

// Inside keeps only the elements in another target, or in its row or card.
func (t Target) Inside(other Target) Target {
	t.in = &other
	return t
}

// Nth picks one of several matches, counting from 1.
func (t Target) Nth(nth int) Target {
	t.nth = nth
	return t
}

// String prints it as the CLI takes it.
func (t Target) String() string {
	text := t.written
	if t.seen.Role != "" {
		text += " --role " + t.seen.Role
	}
	if t.in != nil {
		text += " --in " + t.in.String()
	}
	if t.nth != 0 {
		text += " --nth " + strconv.Itoa(t.nth)
	}
	return strings.TrimPrefix(text, `"" `)
}

// isBareSelector reports whether a query alone says what it matches.
func (t Target) isBareSelector() bool { return t.selector != nil && t.in == nil && t.seen.Role == "" }

// picked keeps the one of its matches that [Target.Nth] asks for, if it asks for one.
func (t Target) picked(matches []*snapshot.Node) []*snapshot.Node {
	if t.nth <= 0 {
		return matches
	}
	return matches[min(t.nth-1, len(matches)):min(t.nth, len(matches))]
}
