package pagelens

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/redact"
)

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"shop.test/cart?token=a#b", "http://ada:pw@[::1]:80/", "file:///a/%2e%2e/b", "about:blank", `https://a.test\@b.test`, "9222"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if endpoint, ok := chrome.ParseEndpoint(typed); ok && strings.ContainsAny(strings.SplitN(endpoint.String(), "//", 2)[1], "/?@") {
			t.Errorf("the endpoint prints as %v", endpoint)
		}
		if masked := redact.Tokens("https://a.test/?" + typed + "&token=SECRET"); strings.HasSuffix(masked, "SECRET") {
			t.Errorf("it is masked as %s", masked)
		}
		address, err := NormalizeURL(typed)
		if err != nil {
			return
		}
		scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
		if !strings.Contains(" http https file data about ", " "+scheme+" ") {
			t.Errorf("it opens %q", address)
		}
		if _, bare := splitLogin(address); strings.HasPrefix(scheme, "http") && (page.Hosts{"only.test"}).Allow(bare) && !strings.Contains(strings.ToLower(bare), "only.test") {
			t.Errorf("%q is allowed", bare)
		}
		if path := FilePath(address); strings.Contains(path+"/", "/../") {
			t.Errorf("its path is %q", path)
		}
	})
}

func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{"@12", "ref=btn042", "css=a", `testid=a"b`, "Add to cart"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		target, err := ParseTarget(typed)
		if err == nil && (target.String() == "" || target.ref != nil && *target.ref < 0) {
			t.Errorf("it is %+v", target)
		}
	})
}

func FuzzParseState(f *testing.F) {
	f.Add([]byte(`{"version":1,"cookies":[{"name":"a","value":"b","domain":".a.test","expires":-1,"sameSite":"None","partitionKey":"https://b.test"}],
		"origins":[{"origin":"https://a.test","localStorage":[{"name":"c","value":"d"}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := ParseState(data)
		if err != nil {
			return
		}
		written, _ := json.Marshal(state)
		if again, err := ParseState(written); err != nil || len(again.Cookies) != len(state.Cookies) || len(again.Origins) != len(state.Origins) {
			t.Errorf("%s reads as %v (%v)", written, again, err)
		}
	})
}
