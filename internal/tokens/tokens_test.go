package tokens

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
	"pgregory.net/rapid"
)

var (
	update    = flag.Bool("update", false, "rewrite o200k_base.bin")
	reference = codec.NewO200kBase()
)

// spellings returns the bytes of each token, in the order of their ranks.
func spellings() (all []string) {
	for {
		text, err := reference.Decode([]uint{uint(len(all))})
		if err != nil {
			return all
		}
		all = append(all, text)
	}
}

// TestVocabulary derives the merges from the reference's strings. A token's pair is the last merge in encoding it.
func TestVocabulary(t *testing.T) {
	all := spellings()
	tokens := map[string]uint32{}
	for rank, text := range all {
		if tokens[text] = uint32(rank); len(text) == 1 {
			tokens[text] = uint32(text[0])
		}
	}
	count := len(all) - byteTokens
	want := make([]byte, pairBytes*count)
	for index, text := range all[byteTokens:] {
		var parts []string
		for at := range len(text) {
			parts = append(parts, text[at:at+1])
		}
		for len(parts) > 2 {
			best, lowest := -1, uint32(len(all))
			for at := range len(parts) - 1 {
				if token, ok := tokens[parts[at]+parts[at+1]]; ok && token < lowest {
					best, lowest = at, token
				}
			}
			if best < 0 {
				t.Fatalf("no merges lead to %q", text)
			}
			parts = slices.Replace(parts, best, best+2, parts[best]+parts[best+1])
		}
		for plane := range pairBytes {
			want[plane*count+index] = byte(pairOf(tokens[parts[0]], tokens[parts[1]]) >> (8 * (pairBytes - 1 - plane)))
		}
	}
	if *update {
		if err := os.WriteFile("o200k_base.bin", want, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if merges != string(want) {
		t.Error("o200k_base.bin is not the reference's vocabulary; run `make update`")
	}
}

// The reference departs from o200k_base's expression in two ways: it drops DEL, and splits a line of spaces.
var misread = regexp.MustCompile(`\x7f|[\r\n][\t\v\f\x{85}\pZ]+[\r\n]`)

func TestCountWhereTheReferenceErrs(t *testing.T) {
	for _, token := range []string{"\x7f", "\n \n"} {
		if !slices.Contains(spellings(), token) || Count(token) != 1 {
			t.Errorf("%q is one token, and counts as %d", token, Count(token))
		}
	}
}

func TestCountEqualsReference(t *testing.T) {
	awkward := []string{" ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u0085", "\u3000", "/", "'", "'s", "'LL", "'ſ", "a", "A", "ǅ", "ʰ", "\u0301", "中", "7", "½", "\"", "😀", "\x00", "\ufffd"}
	words := slices.DeleteFunc(spellings(), func(text string) bool { return !utf8.ValidString(text) || misread.MatchString(text) })
	fragment := rapid.OneOf(rapid.SampledFrom(awkward), rapid.SampledFrom(awkward), rapid.SampledFrom(words), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		for _, fragments := range rapid.SliceOfN(rapid.SliceOf(fragment), 50, 50).Draw(t, "texts") {
			text := strings.Join(fragments, "")
			if want, _ := reference.Count(text); Count(text) != want && !misread.MatchString(text) {
				t.Fatalf("%+q has %d tokens, not %d", text, want, Count(text))
			}
			if count := Count(text); !Fits(text, count) || count > 0 && Fits(text, count-1) {
				t.Fatalf("%+q does not just fit %d tokens", text, count)
			}
		}
	})
	for _, text := range []string{strings.Join(words, "."), strings.Repeat("a", 100_000), strings.Repeat("語", 30_000)} {
		if want, _ := reference.Count(text); Count(text) != want {
			t.Errorf("%.20q… has %d tokens, not %d", text, want, Count(text))
		}
	}
}

func BenchmarkCount(b *testing.B) {
	text := strings.Repeat("@12 [a] \"Desk lamp\" | @13 [input type=\"number\"] \"Quantity\" value=\"2\"\n", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Count(text)
	}
}
