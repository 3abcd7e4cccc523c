// Package tokens counts the tokens of a text as the o200k_base vocabulary does.
package tokens

// Preload loads the vocabulary ahead of its first use.
func Preload() { vocabulary() }

// Count is exact. Whatever promises a budget is checked with it.
func Count(text string) int { return countDownTo(text, 0) }

// Fits reports whether a text has at most so many tokens. It is exact too, and quicker.
func Fits(text string, limit int) bool { return countDownTo(text, limit) <= limit }

// countDownTo starts from a token for each byte, which is the most, and stops once the count is low enough.
func countDownTo(text string, enough int) int {
	count := len(text)
	if count <= enough {
		return count
	}
	for m := (merger{pairs: vocabulary()}); text != "" && count > enough; {
		size := pieceSize(text)
		count -= size - m.count(text[:size])
		text = text[size:]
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

// CountLong counts a text of any size in pieces, since a long run without spaces takes memory for each byte.
// Each cut may add a token or two.
func CountLong(text string) (count int) {
	const piece = 8 << 10
	for ; len(text) > piece; text = text[piece:] {
		count += Count(text[:piece])
	}
	return count + Count(text)
}
