// Package tokens counts the tokens of a text as the o200k_base vocabulary does.
package tokens

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

// The vocabulary takes 13 ms to load, so a CLI call that counts nothing must not pay for it.
var vocabulary = sync.OnceValue(codec.NewO200kBase)

// Preload loads the vocabulary ahead of its first use.
func Preload() { vocabulary() }

// Count is exact. Whatever promises a budget is checked with it.
func Count(text string) int {
	count, err := vocabulary().Count(text)
	if err != nil {
		return len(text) // no token is shorter than a byte
	}
	return count
}

// Estimate is a quick guess, for planning what to show.
func Estimate(text string) int {
	const unit = 16
	weight, inWord := 0, false
	for _, r := range text {
		letter := r|0x20 >= 'a' && r|0x20 <= 'z'
		switch {
		case letter && inWord:
			weight++
		case letter:
			weight += 13
		case r == ' ':
		case r >= '0' && r <= '9':
			weight += 10
		case r < 0x80:
			weight += 12
		case r < 0x2000:
			weight += 6
		default:
			weight += 14
		}
		inWord = letter
	}
	return (weight + unit - 1) / unit
}

// CountLong counts a text of any size in pieces, since a long run without spaces takes quadratic time.
// Each cut may add a token.
func CountLong(text string) (count int) {
	const piece = 8 << 10
	for ; len(text) > piece; text = text[piece:] {
		count += Count(text[:piece])
	}
	return count + Count(text)
}
