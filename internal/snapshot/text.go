package snapshot

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote puts page text in JSON quotes. Nothing in it can end the quotes or the line.
func Quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(to []byte, text string) []byte {
	return append(appendEscaped(append(to, '"'), text), '"')
}

func appendEscaped(to []byte, text string) []byte {
	done := 0
	for at, r := range text {
		if r >= ' ' && r != '"' && r != '\\' && (r < 0x7f || r > 0x9f) && r != '\u2028' && r != '\u2029' {
			continue
		}
		to = append(to, text[done:at]...)
		done = at + utf8.RuneLen(r)
		switch r {
		case '"', '\\':
			to = append(to, '\\', byte(r))
		case '\n':
			to = append(to, `\n`...)
		case '\t':
			to = append(to, `\t`...)
		default:
			to = fmt.Appendf(to, `\u%04x`, r)
		}
	}
	return append(to, text[done:]...)
}

// Shorten cuts a text to so many characters, with an ellipsis.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count := 0
	for at := range text {
		if count++; count > limit {
			return strings.TrimRight(text[:at], " ") + "…"
		}
	}
	return text
}

// BareURL makes an address safe to print outside quotes: a data: URL may hold spaces and quotes.
func BareURL(url string) string {
	var safe strings.Builder
	for _, b := range []byte(url) {
		if b <= ' ' || b == '"' || b >= 0x7f {
			fmt.Fprintf(&safe, "%%%02X", b)
		} else {
			safe.WriteByte(b)
		}
	}
	return Shorten(safe.String(), 200)
}

// Plural is a count with its noun: "1 link", "2 links".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// OneLine collapses the white space of a text that has line breaks.
func OneLine(text string) string {
	if !strings.ContainsAny(text, "\n\t") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// HasWord reports whether a text has a letter or a digit.
func HasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

func withoutNumbers(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// Gist keeps the letters and digits of a text, in lower case.
func Gist(text string) string {
	return strings.Map(func(r rune) rune {
		if isWordRune(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// says reports whether a name has all the words of a text in it.
func says(name, text string) bool {
	if strings.Contains(name, text) || !HasWord(text) || len(text) > 2*len(name)+40 {
		return strings.Contains(name, text)
	}
	name = Gist(name)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isWordRune(r) }) {
		// In order, so that a text which only shares some short words with it is not lost.
		var found bool
		if _, name, found = strings.Cut(name, Gist(word)); !found {
			return false
		}
	}
	return true
}

// Canonical is a name as targets compare it: case, spacing and a label's closing ":" or "*" do not matter.
func Canonical(name string) string {
	name = strings.ToLower(strings.Join(strings.Fields(name), " "))
	if trimmed := strings.TrimRight(name, " :*："); trimmed != "" {
		return trimmed
	}
	return name
}

// CountWords takes two characters for a word in the scripts that have no spaces.
func CountWords(text string) int {
	halves, inWord := 0, false
	for _, r := range text {
		switch {
		case r >= 0x2e80 && r < 0xac00:
			halves++
			inWord = false
		case r == ' ' || r == '\n':
			inWord = false
		case !inWord:
			halves += 2
			inWord = true
		}
	}
	return (halves + 1) / 2
}

// PieceEnd is where to split a long text so that the first piece has about so many bytes: after a sentence or a word.
func PieceEnd(text string, size int) int {
	if len(text) <= size*3/2 {
		return len(text)
	}
	for _, boundary := range []string{"\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[size/2:size], boundary); at >= 0 {
			return size/2 + at + len(boundary)
		}
	}
	for !utf8.RuneStart(text[size]) {
		size--
	}
	return size
}

// Excerpt cuts a long text down to the words around the first place where it has a part, in any letter case.
func Excerpt(text, part string) string {
	const lead, size = 60, 160
	text = OneLine(text)
	lower := strings.ToLower(text)
	at := utf8.RuneCountInString(lower[:max(0, strings.Index(lower, Canonical(part)))])
	if runes := []rune(text); len(runes) > size && at > lead {
		text = "…" + string(runes[at-lead:])
	}
	return Shorten(text, size)
}

// SaysLoading reports whether a text says no more than that.
func SaysLoading(text string) bool {
	return strings.EqualFold(strings.TrimRight(text, "0123456789 .…#"), "loading")
}
