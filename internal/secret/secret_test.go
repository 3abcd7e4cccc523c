package secret

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMaskHidesEverySpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z][a-zA-Z0-9é密"\\%&<+/@#-]{6,20}`).Draw(t, "value")
		var mask Mask
		mask.Hide("WORD", value)
		quoted, _ := json.Marshal(value)
		for _, spelled := range []string{
			value, strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)),
			html.EscapeString(value), string(quoted[1 : len(quoted)-1]),
		} {
			if got := mask.Apply(mask.Apply("(" + spelled + ")")); got != "({{WORD}})" {
				t.Fatalf("%s became %s", spelled, got)
			}
		}
	})
}

func TestMask(t *testing.T) {
	var mask Mask
	for name, value := range map[string]string{"WORD": "correct horse", "CVV": "123", "CARD": "4111111111111111", "WEAK": "password"} {
		mask.Hide(name, value)
	}
	for text, want := range map[string]string{
		`"You typed correct ho…"`:              `"You typed {{WORD}}…"`,
		`"…rrect horse, it says"`:              `"…{{WORD}}, it says"`,
		`@123 "1234" value="123"`:              `@123 "1234" value="{{CVV}}"`,
		`card 4111 1111 1111 1111`:             `card {{CARD}}`,
		`[input type="password"] "Password"`:   `[input type="password"] "Password"`,
		`"correct answer" "your password now"`: `"correct answer" "your {{WEAK}} now"`,
	} {
		if got := mask.Apply(text); got != want {
			t.Errorf("%s became %s, and not %s", text, got, want)
		}
	}
}

func TestAllows(t *testing.T) {
	grant := Grant{Sites: []string{"http://shop.test/cart", "https://login.test", "about:blank"}}
	for address, want := range map[string]bool{
		"http://SHOP.test:80/a%zz": true, "https://shop.test/": true, "https://login.test?next=1": true,
		"http://login.test/": false, "http://shop.test:81/": false, "http://shop.test.other.test/": false,
		"http://shop.test@other.test/": false, "about:blank": false, "data:text/html,http://shop.test": false,
	} {
		if grant.Allows(address) != want {
			t.Errorf("Allows(%s) is not %t", address, want)
		}
	}
}
