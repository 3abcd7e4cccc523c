package pagelens_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagelens/pagelens"
)

func code(err error) string {
	if known, is := errors.AsType[pagelens.Error](err); is {
		return known.Code()
	}
	return fmt.Sprint(err)
}

// proxy forwards plain requests for those who log in as ada, and counts them.
func proxy(t *testing.T) (host string, forwarded *atomic.Int32) {
	forwarded = &atomic.Int32{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:p@ss-word")) {
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		} else if name := r.URL.Hostname(); r.Method == http.MethodConnect && name == "127.0.0.1" {
			t.Errorf("the proxy was asked for a tunnel to %s", r.Host)
		} else if name == "127.0.0.1" || name == "localhost" {
			forwarded.Add(1)
			(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), forwarded
}

func TestAllowedDomainsHoldForEveryKindOfRequest(t *testing.T) {
	allow := pagelens.AllowDomains("LocalHost")
	for name, start := range map[string]func(*testing.T) *pagelens.Browser{
		"launched": func(t *testing.T) *pagelens.Browser { return launch(t, allow) },
		"isolated": func(t *testing.T) *pagelens.Browser { return ok(launch(t, allow).Isolate(t.Context()))(t) },
		"proxied": func(t *testing.T) *pagelens.Browser {
			host, _ := proxy(t)
			return launch(t, allow, pagelens.Proxy("ada:p%40ss-word@"+host))
		},
		"remote": func(t *testing.T) *pagelens.Browser {
			_, address, _ := runningBrowser(t, "about:blank")
			return connect(t, address, allow)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Not even a connection may reach it.
			var reached atomic.Int32
			other := httptest.NewUnstartedServer(http.NotFoundHandler())
			other.Config.ConnState = func(net.Conn, http.ConnState) { reached.Add(1) }
			other.Start()
			defer other.Close()
			fill := strings.NewReplacer("OTHER", other.URL, "SOCKET", "ws"+other.URL[4:]).Replace
			tries := fill(`Promise.allSettled([fetch('OTHER/fetch', {mode: 'no-cors'}), new Promise(end => new WebSocket('SOCKET').onclose = end)])`)
			own := serve(t, map[string]string{
				"/": fill(`<link rel=preconnect href=OTHER><link rel=prefetch href=OTHER/p><img src=OTHER/i><iframe src=OTHER/f></iframe>
					<a href=OTHER/tab target=_blank>Tab</a><script>navigator.sendBeacon('OTHER/b'); new EventSource('OTHER/e')</script>`),
				"/worker.js":  tries + `.then(() => postMessage(0))`,
				"/service.js": `oninstall = e => e.waitUntil(` + tries + `)`,
			})
			own.Handle("/away", http.RedirectHandler(other.URL+"/redirect", http.StatusFound))

			ctx := t.Context()
			page := ok(start(t).Open(ctx, own.byName()))(t)
			eval(t, page, `await `+tries+`; await new Promise(end => new Worker('worker.js').onmessage = end)
				await navigator.serviceWorker.register('service.js'); await navigator.serviceWorker.ready; 0`)
			contains(t, page.Requests(false), "not an allowed domain")
			contains(t, ok(page.Click(ctx, pagelens.Name("Tab")))(t), "New tab")
			for _, address := range []string{other.URL, own.byName() + "/away"} {
				if _, err := page.Goto(ctx, address); code(err) != "denied" {
					t.Errorf("opening %s: %v", address, err)
				}
			}
			if reached.Load() > 0 {
				t.Error("the other host was reached")
			}
		})
	}
}

func TestLoginsGoOnlyWhereTheyBelong(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s := serve(t, nil)
	s.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if user != "" && strings.HasPrefix(r.Host, "localhost") {
			t.Errorf("another origin got the login of %s", user)
		}
		if user != "wren" || password != "tin:cup" {
			w.Header().Set("WWW-Authenticate", `Basic realm="site"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, "<h1>Hello %s</h1>", user)
	})
	host, forwarded := proxy(t)
	page := ok(launch(t, pagelens.Proxy("http://ada:p%40ss-word@"+host)).NewPage(ctx))(t)
	as := func(login string) string { return strings.Replace(s.URL, "//", "//"+login+"@", 1) + "/private" }
	contains(t, ok(page.Goto(ctx, as("wren:wrong")))(t), "Status: 401")
	change := ok(page.Goto(ctx, as("wren:tin%3Acup")))(t)
	if contains(t, change, "Hello wren"); strings.Contains(fmt.Sprint(change, page.Requests(false)), "cup") || forwarded.Load() == 0 {
		t.Errorf("%d requests went through the proxy, and the reply is %v", forwarded.Load(), change)
	}
	contains(t, ok(page.Goto(ctx, s.byName()+"/private"))(t), "Status: 401")

	_, address, _ := runningBrowser(t, "about:blank")
	page = ok(connect(t, address, pagelens.HTTPLogin(as("wren:tin%3Acup")), pagelens.UserAgent("Tester/1")).NewPage(ctx))(t)
	contains(t, ok(page.Goto(ctx, s.URL+"/private"))(t), "Hello wren")
	contains(t, eval(t, page, "navigator.userAgent"), "Tester/1")

	page = ok(launch(t, pagelens.Proxy("http://ada:wrong@"+host)).NewPage(ctx))(t)
	refused, err := page.Goto(ctx, s.URL)
	if known, is := errors.AsType[pagelens.Error](err); is {
		contains(t, known.Hint(), "proxy")
	} else {
		contains(t, refused, "Status: 407")
	}
}

func TestCertificatesAreCheckedUnlessIgnored(t *testing.T) {
	t.Parallel()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.UserAgent()) }))
	defer server.Close()
	_, err := launch(t).Open(t.Context(), server.URL)
	contains(t, err, "ERR_CERT")
	page := ok(launch(t, pagelens.IgnoreHTTPSErrors(), pagelens.UserAgent("Tester/1")).Open(t.Context(), server.URL))(t)
	contains(t, ok(page.Snapshot(t.Context()))(t), "Tester/1")
}

func TestProfileKeepsWhatWasStoredAndServesOneBrowser(t *testing.T) {
	t.Parallel()
	s, profile := serve(t, map[string]string{"/": "Home"}), pagelens.Profile(filepath.Join(t.TempDir(), "new"))
	first := launch(t, profile)
	eval(t, ok(first.Open(t.Context(), s.URL))(t), `document.cookie = 'user=ada; max-age=999'; localStorage.theme = 'dark'`)
	_, err := pagelens.Launch(t.Context(), profile)
	contains(t, err, "is in use")
	check(t, first.Close())
	contains(t, eval(t, ok(launch(t, profile).Open(t.Context(), s.URL))(t), `[document.cookie, localStorage.theme]`), `["user=ada","dark"]`)
}

func TestIsolatedBrowsersShareNothing(t *testing.T) {
	t.Parallel()
	s, browser := serve(t, map[string]string{"/": "Home"}), launch(t)
	for n := range 3 {
		own := ok(browser.Isolate(t.Context()))(t)
		seen := eval(t, ok(own.Open(t.Context(), s.URL))(t), fmt.Sprintf(`document.cookie = 'u%d=1'; localStorage.u%[1]d = 1; [document.cookie, ...Object.keys(localStorage)]`, n))
		if contains(t, seen, fmt.Sprintf(`["u%d=1","u%[1]d"]`, n)); len(own.Pages()) != 1 || len(browser.Pages()) != 0 {
			t.Errorf("it has %d tabs, and its parent %d", len(own.Pages()), len(browser.Pages()))
		}
	}
}

func TestFailedLoadLeavesTheOldState(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s, browser := serve(t, map[string]string{"/": "Home"}), launch(t)
	eval(t, ok(browser.Open(ctx, s.URL))(t), `document.cookie = 'user=ada'; localStorage.theme = 'dark'`)
	before := ok(browser.State(ctx))(t)
	items := pagelens.OriginState{Origin: s.URL, LocalStorage: []pagelens.StoredItem{{Name: "theme", Value: "light"}, {Name: "new", Value: "1"}}}
	good := pagelens.Cookie{Name: "user", Value: "bob", Domain: "127.0.0.1"}
	for _, bad := range []pagelens.State{
		{Origins: []pagelens.OriginState{items}, Cookies: []pagelens.Cookie{good, {Name: "a;b", Value: "\n", Domain: "127.0.0.1"}}},
		{Origins: []pagelens.OriginState{items, {Origin: s.byName(), LocalStorage: []pagelens.StoredItem{{Name: "big", Value: strings.Repeat("x", 11<<20)}}}}, Cookies: []pagelens.Cookie{good}},
	} {
		contains(t, browser.LoadState(ctx, &bad), "the state is damaged")
		if after := ok(browser.State(ctx))(t); fmt.Sprint(after) != fmt.Sprint(before) {
			t.Errorf("the state was %v, and is %v", before, after)
		}
	}
	if asked := slices.DeleteFunc(s.asked(), func(path string) bool { return path != "/" }); len(asked) != 1 || len(browser.Pages()) != 1 {
		t.Errorf("the server was asked for %v, and there are %d tabs", asked, len(browser.Pages()))
	}
}

func TestLimitedFilesCannotBeFramedOrLinked(t *testing.T) {
	t.Parallel()
	folder, browser := t.TempDir(), launch(t)
	check(t, os.WriteFile(filepath.Join(folder, "private.txt"), []byte("diary"), 0o600))
	check(t, os.WriteFile(filepath.Join(folder, "page.html"), []byte(`<a href=private.txt>Link</a><iframe src=private.txt></iframe>`), 0o600))
	browser.LimitFiles(func(path string) bool { return filepath.Base(path) == "page.html" })
	page := ok(browser.Open(t.Context(), "file://"+filepath.ToSlash(folder)+"/page.html"))(t)
	view := ok(page.Snapshot(t.Context()))(t)
	if _, err := page.Click(t.Context(), pagelens.Name("Link")); code(err) != "denied" || strings.Contains(view.Text, "diary") {
		t.Errorf("the link gives %v, and the page is %v", err, view)
	}
}
