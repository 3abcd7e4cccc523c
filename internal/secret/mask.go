package secret

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Mask puts placeholders where a text has a secret. Its zero value knows none.
type Mask struct {
	mu     sync.Mutex
	hidden []hidden
}

type hidden struct {
	name, value string
	// spellings has, for each character, the ways in which it may be written.
	spellings [][]string
}

const (
	// short is the length under which a secret counts only as a whole word: "123" is in many a ref and price.
	short = 6
	// telling is how many characters of a secret that a view has cut off are worth hiding.
	telling = 3
)

// Hide adds a secret.
func (m *Mask) Hide(name, value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// A page may change its case, and a view collapses its spaces.
	shown := strings.Join(strings.Fields(value), " ")
	for _, variant := range []string{value, shown, strings.ToUpper(shown), strings.ToLower(shown)} {
		if variant == "" {
			continue
		}
		h := hidden{name: name, value: variant}
		for _, r := range variant {
			h.spellings = append(h.spellings, spellings(r))
		}
		m.hidden = append(slices.DeleteFunc(slices.Clone(m.hidden), func(old hidden) bool { return old.value == variant }), h)
	}
	slices.SortStableFunc(m.hidden, func(a, b hidden) int { return len(b.value) - len(a.value) })
}

// spellings are those of addresses, JSON, HTML, Markdown and CSV, and of a number in groups.
func spellings(r rune) []string {
	plain := string(r)
	switch {
	case r >= '0' && r <= '9':
		return []string{plain, " " + plain, "-" + plain}
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		return []string{plain}
	}
	var percent string
	for _, b := range []byte(plain) {
		percent += fmt.Sprintf("%%%02X", b)
	}
	others := map[rune][]string{' ': {"+"}, '"': {`""`, "&quot;", `\\\"`}, '\\': {`\\\\`}, '\n': {`\n`}, '\t': {`\t`}}
	return slices.Compact(slices.Concat([]string{strings.ReplaceAll(percent, "%", "%25"), percent, strings.ToLower(percent), fmt.Sprintf(`\u%04x`, r)},
		others[r], []string{`\` + plain, html.EscapeString(plain), plain}))
}

// Empty reports whether it knows no secret.
func (m *Mask) Empty() bool { return len(m.known()) == 0 }

func (m *Mask) known() []hidden {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.hidden
}

// Apply returns a text without secrets. Applying it again changes nothing.
func (m *Mask) Apply(text string) string {
	known := m.known()
	if len(known) == 0 {
		return text
	}
	var masked strings.Builder
next:
	for at := 0; at < len(text); {
		for _, h := range known {
			if size := h.sizeAt(text, at); size > 0 {
				masked.WriteString(Placeholder(h.name))
				at += size
				continue next
			}
		}
		masked.WriteByte(text[at])
		at++
	}
	return masked.String()
}

// sizeAt is the length of the secret, or of its placeholder, at a place in a text, or 0.
func (h hidden) sizeAt(text string, at int) int {
	rest := text[at:]
	if rest[0] == '{' && strings.HasPrefix(rest, Placeholder(h.name)) {
		return len(Placeholder(h.name))
	}
	// A field's type is pagelens speaking, and to hide it would tell that the secret is "password".
	if strings.HasSuffix(text[:at], `[input type="`) || (rest[0] == ' ' || rest[0] == '-') && rest[0] != h.value[0] {
		return 0
	}
	size := spelled(rest, h.spellings, 0)
	if strings.HasSuffix(text[:at], "…") { // an excerpt may begin in the middle of it
		for from := 1; size < 0 && from <= len(h.spellings)-telling; from++ {
			size = spelled(rest, h.spellings[from:], 0)
		}
	}
	if size < 0 || len(h.spellings) < short && (at > 0 && (inWord(text[at-1]) && !escaped(text[:at]) || text[at-1] == '@') || size < len(rest) && inWord(rest[size])) {
		return 0
	}
	return size
}

func inWord(b byte) bool { return b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' }

// escaped reports whether a text ends in an escape, such as %20 or \n, and so not in a word.
func escaped(text string) bool {
	return len(text) >= 3 && text[len(text)-3] == '%' || len(text) >= 2 && text[len(text)-2] == '\\'
}

// spelled is the length of the start of a text that spells these characters, or is cut off among them, or -1.
func spelled(text string, characters [][]string, done int) int {
	if len(characters) == 0 || done >= telling && strings.HasPrefix(text, "…") {
		return 0
	}
	for _, spelling := range characters[0] {
		if rest, ok := strings.CutPrefix(text, spelling); ok {
			if size := spelled(rest, characters[1:], done+1); size >= 0 {
				return len(spelling) + size
			}
		}
	}
	return -1
}
