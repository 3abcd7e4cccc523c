package pagelens

import "testing"

func TestNormalizeURL(t *testing.T) {
	for typed, want := range map[string]string{
		"shop.test/cart": "https://shop.test/cart", " localhost:3000/a?b=1 ": "http://localhost:3000/a?b=1",
		"127.0.0.1:80": "http://127.0.0.1:80", "[::1]:8080/": "http://[::1]:8080/", "HTTP://shop.test/100%": "HTTP://shop.test/100%",
		"about:blank": "about:blank",
		"":            "", "http://": "", "two words": "", "5": "", "javascript:alert(1)": "", "ftp://shop.test": "", "./missing.html": "", "http://shop.test:port": "",
	} {
		if got, err := NormalizeURL(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("NormalizeURL(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestParseTarget(t *testing.T) {
	for typed, want := range map[string]string{
		"@12": "@12", "ref=12": "@12", "@btn042": "@42", "12": `"12"`, "@alice": `"@alice"`, "@bob123": `"@bob123"`,
		"CSS=a.b": "css=a.b", "text=@12": `text="@12"`, "a=b": `"a=b"`,
	} {
		if got, err := ParseTarget(typed); err != nil || got.String() != want {
			t.Errorf("ParseTarget(%q) = %v, %v; want %s", typed, got, err, want)
		}
	}
	for _, typed := range []string{"", " ", "css=", "ref=x"} {
		if _, err := ParseTarget(typed); err == nil {
			t.Errorf("ParseTarget(%q) is accepted", typed)
		}
	}
}

func TestHoldsText(t *testing.T) {
	for _, c := range []struct {
		old, filled, now string
		want             bool
	}{
		{"", "5551234567", "(555) 123-4567", true},
		{"", "5551234567", "+1 (555) 123-4567", true},
		{"", "ab1", "AB1", true},
		{"", "1234.5", "$1,234.50", true},
		{"x", "", "(___) ___", true},
		{"", "1.5", "15", false},
		{"", "-5", "5", false},
		{"", "12,50", "1,250", false},
		{"", "12,50", "12.5", true},
		{"", "500", "100", false},
		{"abc", "b", "abc", false},
		{"", "12ab", "12", false},
		{"old", "", "old", false},
	} {
		if got := holdsText(field{Value: c.old}, field{Value: c.now}, c.filled); got != c.want {
			t.Errorf("filling %q over %q left %q: taken is %v", c.filled, c.old, c.now, got)
		}
	}
}
