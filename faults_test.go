package pagelens_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pagelens/pagelens"
)

// Whatever a page does, each call answers, and the next page can be opened.
func TestEveryPageCanBeLeft(t *testing.T) {
	for name, script := range map[string]string{
		"an endless loop":          `for (;;);`,
		"endless promises":         `(function again() { Promise.resolve().then(again) })()`,
		"endless alerts":           `for (;;) alert(1)`,
		"a storm of questions":     `setInterval(() => confirm(1))`,
		"a loop on leaving":        `onbeforeunload = onpagehide = () => { for (;;); }`,
		"a storm of mutations":     `setInterval(() => out.innerHTML = '<p>'.repeat(200) + Math.random())`,
		"endless reloads":          `location.search = 'again'`,
		"built-ins that are wrong": `for (const o of [Array.prototype, Object, JSON, Promise]) for (const k of Reflect.ownKeys(o)) o[k] = null; setTimeout = Map = null`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, map[string]string{"/next": "Welcome home",
				"/": `<button onclick="` + script + `">Go</button><div id=out></div><script>if (location.search) location.search = Math.random()</script>`})
			page := ok(launch(t).Open(t.Context(), s.URL))(t)
			soon, cancel := context.WithTimeout(t.Context(), 2*time.Second)
			defer cancel()
			if _, err := page.Click(soon, pagelens.Name("Go")); err != nil && code(err) != "timeout" && code(err) != "navigation_failed" {
				t.Errorf("the click gave %v", err)
			}
			contains(t, ok(page.Goto(t.Context(), s.URL+"/next"))(t), "Welcome home")
		})
	}
}

func TestFrameThatHangsDoesNotHoldUpThePage(t *testing.T) {
	t.Parallel()
	other := serve(t, map[string]string{"/": `<script>onmessage = () => { for (;;); }</script>`})
	s := serve(t, map[string]string{"/": `<button onclick="this.append(' again')">Go</button><iframe src="` + other.byName() + `"></iframe>`})
	page := ok(launch(t).Open(t.Context(), s.URL))(t)
	eval(t, page, `document.readyState == 'complete' || await new Promise(loaded => onload = loaded); frames[0].postMessage(0, '*')`)
	contains(t, ok(page.Click(t.Context(), pagelens.Name("Go")))(t), "Go again")
}

func TestPopUpsAreBoundedAndTakeNoTurn(t *testing.T) {
	s := serve(t, map[string]string{"/": `<h1>Home</h1><script>for (let n = 0; n < 30; n++) window.open('about:blank')</script>`})
	browser, ctx := launch(t), t.Context()
	page := ok(browser.NewPage(ctx))(t)
	change := ok(page.Goto(ctx, s.URL))(t)
	if contains(t, change, "blocked"); browser.Current() != page || len(browser.Pages()) != 21 {
		t.Errorf("tab %d of %d is the current one", browser.Current().Number(), len(browser.Pages()))
	}
}

func TestServiceWorkersStart(t *testing.T) {
	t.Parallel()
	page := ok(launch(t).Open(t.Context(), serve(t, nil).URL))(t)
	contains(t, eval(t, page, `navigator.serviceWorker.register('service.js'); (await navigator.serviceWorker.ready).scope`), "http")
}

func TestPageOverTheLimitIsRefused(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	page := ok(launch(t).Open(ctx, serve(t, map[string]string{"/": "<div hidden id=out></div>"}).URL))(t)
	ok(page.Eval(ctx, `out.innerHTML = '<br>'.repeat(500001); 0`))(t)
	if _, err := page.Snapshot(ctx); code(err) != "limit" {
		t.Errorf("it gave %v", err)
	}
}

func TestKilledBrowserGivesErrors(t *testing.T) {
	t.Parallel()
	browser, ctx := launch(t), t.Context()
	page := ok(browser.Open(ctx, cart))(t)
	check(t, ok(os.FindProcess(browser.PID()))(t).Kill())
	eventually(t, func() bool { return browser.Ping(ctx) != nil })
	for name, call := range map[string]func() (any, error){
		"Snapshot": func() (any, error) { return page.Snapshot(ctx) },
		"Click":    func() (any, error) { return page.Click(ctx, pagelens.Name("Pay")) },
		"Goto":     func() (any, error) { return page.Goto(ctx, cart) },
		"State":    func() (any, error) { return browser.State(ctx) },
		"Isolate":  func() (any, error) { return browser.Isolate(ctx) },
	} {
		if _, err := call(); code(err) != "browser_gone" {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestPDFHasNoSecret(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	page := ok(launch(t).Open(ctx, `data:text/html,<input aria-label="Card number">`))(t)
	ok(page.Fill(ctx, pagelens.Name("Card number"), "4111111111111111"))(t)
	// The page has no other text, so any font in it is the number's.
	if strings.Contains(string(ok(page.PDF(ctx))(t)), "/Font") {
		t.Error("the number is in the PDF")
	}
}
