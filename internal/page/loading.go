package page

import (
	"context"
	"errors"
	"math"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
)

// loading is how far a tab's main frame has come.
type loading struct {
	// destination is the address of a navigation that has not yet replaced the document.
	destination string
	// expires is when to stop expecting a navigation that was announced and has not started.
	expires                          time.Time
	starts, startsAtLeaving, commits int
	parsed, loaded                   bool
	parsedAt, requestedAt            time.Time
	status                           int
	site                             string
	unreachable                      string // the address behind the browser's own error page
	failure                          string
	// leaving says that the caller has asked for another page, and visited that one has ever come.
	leaving, visited bool
	// loader is that of the document, and awaited that of the one asked for. The page may ask for others meanwhile.
	loader, awaited protocol.LoaderID
}

const announcement = 500 * time.Millisecond

func (l *loading) expect(url string) {
	if l.destination == "" || !l.expires.IsZero() {
		l.destination, l.expires = url, time.Now().Add(announcement)
	}
}

func (l *loading) navigating() bool {
	return l.destination != "" && (l.expires.IsZero() || time.Now().Before(l.expires))
}

func (t *Tab) commit(f *protocol.Frame) {
	t.commits++
	t.loader = f.LoaderID
	t.noteArrival()
	t.site = site(f.URL)
	t.destination, t.parsed, t.loaded, t.unreachable = "", false, false, f.UnreachableURL
	t.status, t.failure = t.enterDocument(string(f.LoaderID)), "it failed"
	t.amend(string(f.LoaderID), func(r *Request) { t.failure = r.Failure })
}

func (l *loading) noteArrival() {
	if l.awaited != "" && l.awaited == l.loader {
		l.leaving, l.visited = false, true
	}
}

func (t *Tab) watchLoading(s *cdp.Session) {
	b := t.browser
	markParsed := func() {
		if !t.parsed {
			t.parsed, t.parsedAt = true, time.Now()
		}
	}
	on(b, s, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.Disposition != page.ClientNavigationDispositionCurrentTab {
			t.announce(e.URL, false)
		} else if e.FrameID == t.main.id {
			t.expect(e.URL)
			t.requestedAt = time.Now()
			if t.leaving && t.starts > t.startsAtLeaving {
				t.interrupt(ErrStuck) // what the old page asks for now would replace the one that is on its way
			}
		}
	})
	on(b, s, page.WindowOpen, func(e page.EventWindowOpen) { t.announce(e.URL, !e.UserGesture) })
	on(b, s, page.FrameStartedNavigating, func(e page.EventFrameStartedNavigating) {
		if e.FrameID == t.main.id {
			t.destination, t.expires = e.URL, time.Time{}
			// So would what it has asked for just before.
			if t.starts++; t.leaving && t.starts > t.startsAtLeaving+1 && time.Since(t.requestedAt) < announcement {
				t.interrupt(ErrStuck)
			}
		}
	})
	on(b, s, page.NavigatedWithinDocument, func(e page.EventNavigatedWithinDocument) {
		if e.FrameID == t.main.id && (e.URL == t.destination || !t.expires.IsZero()) {
			t.destination = ""
		}
	})
	on(b, s, page.DomContentEventFired, func(page.EventDomContentEventFired) { markParsed() })
	on(b, s, page.LoadEventFired, func(page.EventLoadEventFired) { t.loaded = true })
	on(b, s, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) {
		if e.FrameID == t.main.id {
			if markParsed(); t.expires.IsZero() {
				t.destination = "" // it ended in a download, or with no content
			}
			t.loaded = true
		}
	})
}

// catchUpLoading finds out how far a page has come that was not held at its start.
func (t *Tab) catchUpLoading() {
	cdp.SendThen(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.readyState"}, locked(t.browser, func(state runtime.EvaluateResult) {
		if state.Result != nil && t.commits == 0 {
			t.parsed, t.loaded = string(state.Result.Value) != `"loading"`, string(state.Result.Value) == `"complete"`
		}
	}))
}

// Blocked is the reason of a request that the allowed hosts have kept from being sent.
const Blocked = "not an allowed domain"

// NavigationError is the network's reason why a page did not load.
type NavigationError struct{ URL, Reason string }

func (e *NavigationError) Error() string { return e.Reason }

// Navigate loads an address, and returns once its document is parsed.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	t.browser.mu.Lock()
	commits := t.commits
	t.awaited, t.startsAtLeaving = "", t.starts
	t.browser.mu.Unlock()
	go t.guardLeaving(ctx, giveUp)
	return t.load(ctx, func() (bool, error) {
		overtaken := false
		result, err := cdp.SendThen(t.session, page.Navigate, page.NavigateParams{URL: url}, locked(t.browser, func(r page.NavigateResult) {
			t.awaited, t.leaving = r.LoaderID, t.leaving && r.LoaderID != "" && !r.IsDownload
			t.noteArrival()
			overtaken = r.ErrorText == "net::ERR_ABORTED" && t.leaving && (t.commits > commits || t.starts > t.startsAtLeaving+1)
		})).Wait(ctx)
		if err == nil && overtaken {
			return false, ErrStuck
		}
		if refused, ok := errors.AsType[*cdp.Error](err); ok {
			return false, &NavigationError{url, refused.Message}
		}
		// An error status with no body gets the browser's own page, and is still an answer.
		if err == nil && result.ErrorText != "" && !result.IsDownload && result.ErrorText != errorStatus {
			if result.ErrorText != "net::ERR_ABORTED" {
				// The browser's error page follows, and would replace the document under the next command.
				soon, cancel := context.WithTimeout(ctx, time.Second)
				defer cancel()
				_ = t.browser.await(soon, func() bool { return t.loader == result.LoaderID }) // the failure to load is the one to tell
			}
			return false, t.refusal(string(result.LoaderID), &NavigationError{url, result.ErrorText})
		}
		if err == nil && result.IsDownload {
			err = t.browser.await(ctx, func() bool { return len(t.browser.transfers) > 0 || len(t.events) > 0 })
		}
		return result.LoaderID != "" && !result.IsDownload, err
	})
}

// Leave says whether the caller wants another page. Until that is there, this one's questions are dismissed.
func (t *Tab) Leave(leaving bool) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.leaving, t.startsAtLeaving = leaving, math.MaxInt32; leaving && t.dialog != nil && !t.dialog.LeavesPage() {
		t.dialog = nil
		cdp.Send(t.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
	}
}

// guardLeaving gives up a navigation that waits for long, and for no server.
func (t *Tab) guardLeaving(ctx context.Context, giveUp context.CancelCauseFunc) {
	const looks = 4
	for idle := 0; Sleep(ctx, time.Second) == nil; {
		t.browser.mu.Lock()
		idle++
		for _, r := range t.requests {
			if r.kind == "Document" && r.frame == t.main.id && r.status == 0 && !r.background && t.awaited == "" {
				idle = 0
			}
		}
		stuck := t.leaving && t.site != "" && idle >= looks
		if t.browser.mu.Unlock(); stuck {
			giveUp(ErrStuck)
		}
	}
}

// refusal names the address that a navigation was redirected to, if that is not allowed.
func (t *Tab) refusal(loader string, failed *NavigationError) *NavigationError {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.amend(loader, func(r *Request) {
		if !t.browser.Hosts.Allow(r.URL) {
			failed = &NavigationError{r.URL, Blocked}
		}
	})
	return failed
}

const errorStatus = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error {
	return t.load(ctx, func() (bool, error) { return true, cdp.Do(ctx, t.session, page.Reload, page.ReloadParams{}) })
}

// ErrNoHistory says that there is no page to go back or forward to.
var ErrNoHistory = errors.New("there is no such page in this tab's history")

// Travel goes back or forward by so many pages.
func (t *Tab) Travel(ctx context.Context, pages int) error {
	history, err := cdp.Call(ctx, t.session, page.GetNavigationHistory, protocol.Empty{})
	if err != nil {
		return err
	}
	index := int(history.CurrentIndex) + pages
	if index < 0 || index >= len(history.Entries) || index == 0 && history.Entries[0].URL == "about:blank" {
		return ErrNoHistory
	}
	return t.load(ctx, func() (bool, error) {
		t.browser.mu.Lock()
		t.expect(history.Entries[index].URL)
		t.browser.mu.Unlock()
		return false, cdp.Do(ctx, t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[index].ID})
	})
}

// load runs a function that starts a navigation and says whether a new document is sure to come.
func (t *Tab) load(ctx context.Context, start func() (bool, error)) error {
	t.browser.mu.Lock()
	commits := t.commits
	t.browser.mu.Unlock()
	replaces, err := start()
	if err == nil {
		err = t.awaitParsed(ctx, func() bool { return !replaces || t.commits > commits && !t.leaving })
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		t.stopLoading() // the page answers nothing while a navigation is open
	}
	return err
}

func (t *Tab) awaitParsed(ctx context.Context, also func() bool) error {
	for {
		// No event marks the end of an announcement.
		soon, cancel := context.WithTimeout(ctx, announcement/5)
		err := t.browser.await(soon, func() bool { return !t.navigating() && t.parsed && also() })
		if cancel(); err == nil || ctx.Err() != nil || errors.Is(err, cdp.ErrClosed) {
			return err
		}
	}
}

func (t *Tab) stopLoading() { cdp.Send(t.session, page.StopLoading, protocol.Empty{}) }

// Responds reports whether the page answers in time. It first gives up a navigation that is under way.
func (t *Tab) Responds(ctx context.Context) bool {
	t.browser.mu.Lock()
	if t.navigating() && t.commits > 0 {
		t.stopLoading()
	}
	t.browser.mu.Unlock()
	return cdp.Do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) == nil
}

// LoadFailure is why the current document is the browser's error page, or nil.
func (t *Tab) LoadFailure() *NavigationError {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.unreachable == "" || t.status != 0 {
		return nil
	}
	return &NavigationError{t.unreachable, t.failure}
}

// Unused reports whether the tab has never been sent anywhere.
func (t *Tab) Unused() bool {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.site == "" && t.main.world == nil && t.destination == ""
}

// Blank reports whether it is as NewTab made it.
func (t *Tab) Blank() bool {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return !t.visited && !t.borrowed && t.opener == nil && t.site == ""
}

// Arrived reports whether the page that the caller has left for has begun to come.
func (t *Tab) Arrived() bool {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return !t.leaving && t.commits > 0
}

// AwaitParsed returns once no navigation is under way and the document is parsed.
func (t *Tab) AwaitParsed(ctx context.Context) error {
	return t.awaitParsed(ctx, func() bool { return true })
}
