package pagelens_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/chrome"
)

// ok stops the test at an error: ok(call())(t).
func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%q is not in:\n%v", want, got)
	}
}

func launch(t testing.TB, options ...pagelens.LaunchOption) *pagelens.Browser {
	t.Helper()
	browser := ok(pagelens.Launch(t.Context(), append(options, pagelens.Downloads(t.TempDir()))...))(t)
	t.Cleanup(func() { check(t, browser.Close()) })
	return browser
}

func eval(t *testing.T, page *pagelens.Page, script string) string {
	t.Helper()
	return string(ok(page.Eval(t.Context(), script))(t))
}

// site serves pages by their paths, and keeps the paths that it was asked for.
type site struct {
	*httptest.Server
	*http.ServeMux
	mu    sync.Mutex
	paths []string
}

func serve(t testing.TB, pages map[string]string) *site {
	s := &site{ServeMux: http.NewServeMux()}
	s.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", map[bool]string{true: "text/javascript", false: "text/html"}[strings.HasSuffix(r.URL.Path, ".js")])
		fmt.Fprint(w, pages[r.URL.Path]+" ")
	})
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.paths = append(s.paths, r.URL.Path)
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	return s
}

func (s *site) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.paths)
}

// byName is its address on another host than 127.0.0.1.
func (s *site) byName() string { return strings.Replace(s.URL, "127.0.0.1", "localhost", 1) }

// runningBrowser starts one as a farm or a user would, and returns its profile and its HTTP address.
func runningBrowser(t *testing.T, page string) (profile, address string, process *os.Process) {
	t.Helper()
	profile = ok(os.MkdirTemp("", "pagelens-test-"))(t)
	cmd := exec.Command(ok(chrome.Find("", false))(t), "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--remote-debugging-port=0", "--user-data-dir="+profile, page)
	check(t, cmd.Start())
	t.Cleanup(func() {
		_, _, _ = cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(profile)
	})
	eventually(t, func() bool { return len(chrome.DebuggingAddresses(profile)) > 0 })
	port, _, _ := strings.Cut(string(ok(os.ReadFile(filepath.Join(profile, "DevToolsActivePort")))(t)), "\n")
	return profile, "http://127.0.0.1:" + port, cmd.Process
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came to hold")
		}
	}
}
