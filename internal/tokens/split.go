package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a set of kinds of characters.
type class uint8

const (
	upper class = 1 << iota
	lower
	caseless
	mark
	digit
	lineBreak
	space
	symbol
)

func classOf(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return caseless
	case r == '\r' || r == '\n':
		return lineBreak
	case unicode.IsSpace(r):
		return space
	case unicode.IsNumber(r):
		return digit
	case r >= utf8.RuneSelf && unicode.IsMark(r):
		return mark
	}
	return symbol
}

// skip returns the end of the run of a class that begins at a place, and the end of its last character of another.
func skip(text string, at int, run, other class) (end, last int) {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		own := classOf(r)
		if own&run == 0 {
			break
		}
		if at += size; own&other != 0 {
			last = at
		}
	}
	return at, last
}

// pieceSize is the length of a text's first piece, across whose end nothing merges. It follows o200k_base's
// regular expression, whose engine would be slower and would not fit in the extension.
func pieceSize(text string) int {
	r, size := utf8.DecodeRuneInString(text)
	first, start := classOf(r), 0
	if first&(space|symbol) != 0 {
		start = size // it may lead a word
	}
	if end := wordEnd(text, start); end > start {
		return end + contractionSize(text[end:])
	}
	if first == digit {
		for range 2 {
			if next, more := utf8.DecodeRuneInString(text[size:]); classOf(next) == digit {
				size += more
			}
		}
		return size
	}
	if r != ' ' {
		start = 0
	}
	if end, _ := skip(text, start, symbol|mark, 0); end > start {
		return len(text) - len(strings.TrimLeft(text[end:], "\r\n/"))
	}
	end, lastBreak := skip(text, 0, space|lineBreak, lineBreak)
	if lastBreak > 0 {
		return lastBreak
	}
	if end > size && end < len(text) {
		_, last := utf8.DecodeLastRuneInString(text[:end])
		return end - last // that space leads what follows
	}
	return end
}

// wordEnd passes over capitals and then small letters. Letters without case count as either.
func wordEnd(text string, start int) int {
	capitals, lastCaseless := skip(text, start, upper|caseless|mark, caseless|mark)
	end, _ := skip(text, capitals, lower|caseless|mark, 0)
	if end == capitals && lastCaseless > 0 {
		return lastCaseless
	}
	return end
}

func contractionSize(text string) int {
	if strings.HasPrefix(text, "'") {
		for _, ending := range []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
			if len(text) >= len(ending) && strings.EqualFold(text[:len(ending)], ending) {
				return len(ending)
			}
		}
	}
	return 0
}
