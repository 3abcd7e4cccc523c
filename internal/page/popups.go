package page

import (
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/pagelens/pagelens/internal/cdp"
)

// maxPopups is how many tabs that pages have opened may be open at once.
const maxPopups = 20

// popping is the tabs that a tab opens.
type popping struct {
	popups []*Tab
	// These are of the one that it has last announced.
	popupURL string
	popupAt  time.Time
	unasked  bool
}

func (p *popping) announce(url string, unasked bool) {
	p.popupURL, p.popupAt, p.unasked = url, time.Now(), unasked
}

func (p *popping) opening() bool { return p.popupURL != "" && time.Since(p.popupAt) < 2*announcement }

// admit takes note of a tab that this one has opened.
func (t *Tab) admit(popup *Tab) {
	open := 0
	for _, other := range t.browser.tabs {
		if other.space == t.space && other.opener != nil && !other.backstage {
			open++
		}
	}
	popup.expect(t.popupURL)
	switch t.popupURL = ""; {
	case open >= maxPopups:
		popup.backstage = true
		cdp.Send(t.browser.root, target.CloseTarget, target.CloseTargetParams{TargetID: popup.id})
		if t.unasked {
			// Else a timer would keep the browser busy with opening and closing them.
			cdp.Send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "window.open = () => null"})
		}
		t.report(EventTab, "A new tab was blocked, as too many are open; `tab close N` closes one.")
	case t.unasked:
		// It must not become the current one, or any advert could take the caller's next step.
		t.report(EventTab, "The page has opened a tab by itself; `tabs` lists it.")
	default:
		t.popups = keepLatest(t.popups, popup)
	}
}

// TakePopups returns the tabs that input has opened since the last call, and that are still open.
func (t *Tab) TakePopups() (popups []*Tab) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	popups, t.popups = t.popups, nil
	return slices.DeleteFunc(popups, func(popup *Tab) bool { return popup.ended != nil })
}
