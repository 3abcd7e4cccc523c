package pagelens_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pagelens/pagelens"
)

func connect(t *testing.T, address string, options ...pagelens.LaunchOption) *pagelens.Browser {
	t.Helper()
	browser := ok(pagelens.Connect(t.Context(), address, append(options, pagelens.Downloads(t.TempDir()))...))(t)
	t.Cleanup(func() { check(t, browser.Close()) })
	return browser
}

func TestAttachLeavesTheUsersTabsAsTheyWere(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s := serve(t, map[string]string{
		"/mail": `<title>Mail</title><h1>Inbox</h1><script>document.cookie = 'user=ada'</script>`,
		"/work": `<h1 id=h></h1><script>h.append(document.cookie)</script><a href=/more target=_blank>More</a>`,
		"/more": `<h1>There is more</h1>`,
	})
	profile, address, _ := runningBrowser(t, s.URL+"/mail")
	list := func() string {
		response := ok(http.Get(address + "/json/list"))(t)
		defer response.Body.Close()
		return string(ok(io.ReadAll(response.Body))(t))
	}
	eventually(t, func() bool { return strings.Contains(list(), `"Mail"`) })

	browser := ok(pagelens.Attach(ctx, pagelens.Profile(profile), pagelens.Downloads(t.TempDir())))(t)
	tabs := ok(browser.HostTabs(ctx))(t)
	if len(tabs) != 1 || browser.Current() != nil {
		t.Fatalf("it lists %v, and has taken %v", tabs, browser.Current())
	}
	theirs := ok(browser.Borrow(ctx, tabs[0].Number))(t)
	if contains(t, ok(theirs.Snapshot(ctx))(t), "Inbox"); code(theirs.Close(ctx)) != "denied" {
		t.Error("the user's tab may be closed")
	}
	page := ok(browser.Open(ctx, s.URL+"/work"))(t)
	contains(t, ok(page.Snapshot(ctx))(t), "user=ada")
	contains(t, ok(page.Click(ctx, pagelens.Name("More")))(t), "There is more")
	check(t, browser.Close())
	eventually(t, func() bool { return strings.Count(list(), `"type": "page"`) == 1 })
	contains(t, list(), s.URL+"/mail")

	_, err := pagelens.Attach(ctx, pagelens.Profile(t.TempDir()))
	contains(t, err, "no running Chrome allows debugging")
}

func TestRemoteBrowserTakesUploadsAndTellsOfItsEnd(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	s := serve(t, map[string]string{"/": `<input type=file id=f aria-label=Attach onchange="this.files[0].text().then(t => out.append(t, ' as ', this.files[0].type))">
		<button onclick="f.click()">Choose</button><p id=out></p><a href="data:text/plain,kept" download=notes.txt>Notes</a>`})
	_, address, process := runningBrowser(t, "about:blank")
	page := ok(connect(t, address).Open(ctx, s.URL))(t)
	for _, target := range []string{"Attach", "Choose"} {
		file := filepath.Join(t.TempDir(), "note.json")
		check(t, os.WriteFile(file, []byte("from "+target), 0o600))
		ok(page.Upload(ctx, pagelens.Name(target), []string{file}))(t)
		ok(page.Wait(ctx, pagelens.HasText("from "+target+" as application/json")))(t)
	}
	change := ok(page.Click(ctx, pagelens.Name("Notes")))(t)
	if len(change.Events) != 1 || string(ok(os.ReadFile(change.Events[0].Path))(t)) != "kept" {
		t.Errorf("the download gave %v", change)
	}
	check(t, process.Kill())
	if _, err := page.Snapshot(ctx); code(err) != "browser_gone" {
		t.Errorf("after its end: %v", err)
	}
}

func TestNoErrorHoldsAnEndpointsToken(t *testing.T) {
	t.Parallel()
	refusing, closed, other := serve(t, nil), serve(t, nil), serve(t, nil)
	refusing.HandleFunc("/s3cret/", func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.String(), http.StatusUnauthorized) })
	closed.Close()
	for s, cause := range map[*site]string{refusing: "401 Unauthorized", closed: "refused", other: "cannot connect"} {
		for _, scheme := range []string{"ws", "http"} {
			_, err := pagelens.Connect(t.Context(), fmt.Sprintf("%s://user:s3cret@%v/s3cret/?token=s3cret", scheme, s.Listener.Addr()))
			if contains(t, err, cause); strings.Contains(fmt.Sprint(err), "s3cret") {
				t.Errorf("the token is in %q", err)
			}
		}
	}
}
