package command

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable writes control characters as \u001b, so that no page can steer a terminal. JSON keeps its meaning.
func Printable(text string) string {
	var safe strings.Builder
	done := 0
	for at, r := range text {
		if (r < ' ' || r >= 0x7f && unicode.IsControl(r)) && r != '\n' && r != '\t' && !strings.HasPrefix(text[at:], "\r\n") {
			fmt.Fprintf(&safe, `%s\u%04x`, text[done:at], r)
			done = at + len(string(r))
		}
	}
	if done == 0 {
		return text
	}
	return safe.String() + text[done:]
}
