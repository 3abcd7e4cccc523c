package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Typed is what has been typed into the secret fields of one browser. It is safe for concurrent use.
type Typed struct {
	mu     sync.Mutex
	values []string
	// Messages masks a console line, a dialog or an error.
	Messages Mask
	// Pages masks a page's own text. It leaves alone what may be there by chance: to mask "Forgot password?" would
	// make the page false, and give the secret away.
	Pages Mask
}

// distinct is the length from which a text that is no plain word is not there by chance.
const distinct = 8

// Add makes a secret known, by its name if it has one.
func (t *Typed) Add(name, value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if value == "" || slices.Contains(t.values, value) {
		return
	}
	t.values, name = append(t.values[max(0, len(t.values)+1-mostSecrets):], value), cmp.Or(name, "secret")
	if len(value) > telling {
		t.Messages.Hide(name, value)
	}
	if _, first := utf8.DecodeRuneInString(value); len(value) >= distinct && strings.TrimLeftFunc(value[first:], unicode.IsLower) != "" {
		t.Pages.Hide(name, value)
	}
}

// In reports whether a value is one of them, or holds one.
func (t *Typed) In(value string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.values, func(typed string) bool {
		return value == typed || len(typed) >= distinct && strings.Contains(value, typed)
	})
}

// MaskAddress drops the login of an address, and replaces each parameter that holds one of them with "filled".
func (t *Typed) MaskAddress(address string) string {
	return t.Pages.Apply(maskParameters(address, func(_, value string) bool { return t.In(value) }))
}
