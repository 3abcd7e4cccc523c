package page

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Watch follows what a page does from the start of an action until it has settled.
type Watch struct {
	tab     *Tab
	worlds  []*world
	started time.Time
	commits int
	// ahead is the next pulse, if that has been sent ahead.
	ahead *earlyPulse
	// Navigated says that the page has been replaced since the start.
	Navigated bool
}

// Pulse is what a page is doing at one moment.
type Pulse struct {
	// Pending names the work that is known to be under way.
	Pending []string
	// Stirring says that the page has just changed, or has had an answer that it may be about to show.
	Stirring bool
	// Unknown says that it has asked for something whose end cannot be seen, such as a timer of unknown length.
	Unknown bool
	// Timer is the shortest delay among the action's timers that have not fired, and Due the time until the first
	// does. Both are negative if there are none.
	Timer, Due time.Duration
	// Mutations counts the changes to the DOM, which has been still for StillFor.
	Mutations int
	StillFor  time.Duration
	// Grown says that elements or shadow roots have been added.
	Grown bool
	// Told says that there is an event, a new tab or a file chooser to report.
	Told     bool
	Sent     []string
	Restyled []snapshot.Key
	Invalid  []Invalid
}

// Invalid is a field that kept its form from being submitted.
type Invalid struct {
	Key     snapshot.Key
	Problem string
}

// Watch starts to follow the main document and, if it is another, the one that is acted in.
func (t *Tab) Watch(ctx context.Context, document int32) (*Watch, error) {
	w := t.WatchLoad()
	t.Forget()
	t.browser.mu.Lock()
	t.acting = true
	t.browser.mu.Unlock()
	main, err := t.worldOf(ctx, t.main)
	if err != nil {
		return nil, err
	}
	w.follow(ctx, main)
	if inner, err := t.worldAt(document); err == nil && inner != main {
		w.follow(ctx, inner)
	}
	return w, nil
}

// Ready returns once the page is being watched. Input does not queue behind calls into the page, so it must wait.
// An aim has done that for its own document.
func (w *Watch) Ready(ctx context.Context, aim *Aim) error {
	for _, in := range w.worlds {
		if aim == nil || aim.worlds[0] != in {
			if _, err := send[any](in, "ready").wait(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// WatchLoad starts to follow a page that is about to be replaced, without a word to it.
func (t *Tab) WatchLoad() *Watch {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	t.sent, t.chooser, t.socketAt = nil, nil, time.Time{}
	w := &Watch{tab: t, started: time.Now(), commits: t.commits}
	if t.opener != nil && t.main.world == nil {
		w.started, w.commits = time.Time{}, -1 // a new tab has been loading since before
	}
	return w
}

// WatchAll starts to follow all that the page is doing, whenever it began.
func (t *Tab) WatchAll() *Watch {
	w := t.WatchLoad()
	w.started = time.Time{}
	return w
}

func (w *Watch) follow(ctx context.Context, in *world) {
	if in.hooks == "" {
		// Where this fails, the page's timers are of unknown length.
		made, _ := invoke[any](in.session, callParams{Function: "() => " + hooksScript(), Object: in.pageDocument}).reply.Wait(ctx)
		in.hooks = made.Result.ObjectID
	}
	invoke[any](in.session, invocation(in.hooks, "start"))
	in.queue("beginWatch")
	w.interceptChooser(in, true)
	w.worlds = append(w.worlds, in)
}

// interceptChooser takes over the file chooser during an action. A person who has a window needs it back afterwards.
func (w *Watch) interceptChooser(in *world, intercept bool) {
	if intercept != in.process.interceptsChooser && (intercept || w.tab.browser.Headed) {
		in.process.interceptsChooser = intercept
		cdp.Send(in.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: intercept})
	}
}

// End leaves the page as it was.
func (w *Watch) End() {
	for _, in := range w.worlds {
		in.early = nil
		in.sendLater("endWatch")
		cdp.SendLater(in.session, callFunction[any](), invocation(in.hooks, "stop"))
		w.interceptChooser(in, false)
	}
	w.worlds = nil
	w.tab.browser.mu.Lock()
	defer w.tab.browser.mu.Unlock()
	w.tab.acting = false
}

// Loading is the address of a page that is on its way, or "".
func (w *Watch) Loading() string {
	t := w.tab
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.navigating() {
		return t.destination
	}
	return ""
}

// Pulse lets the page run what it has queued, and returns what it is still doing. It waits out a navigation.
func (w *Watch) Pulse(ctx context.Context) (Pulse, error) {
	t := w.tab
	for {
		replaced := false
		err := t.awaitParsed(ctx, func() bool {
			replaced, w.commits = t.commits != w.commits, t.commits
			return true
		})
		if err != nil {
			return Pulse{}, err
		}
		if w.Navigated = w.Navigated || replaced; replaced || len(w.worlds) == 0 {
			w.worlds = nil
			main, err := t.worldOf(ctx, t.main)
			if errors.Is(err, ErrDocumentGone) {
				continue
			} else if err != nil {
				return Pulse{}, err
			}
			w.follow(ctx, main)
		}
		pulse, err := w.askPage(ctx)
		if err != nil {
			return pulse, err
		}
		if w.addTraffic(&pulse) {
			return pulse, nil
		}
	}
}

type pagePulse struct {
	Mutations int     `json:"mutations"`
	StillFor  float64 `json:"stillFor"`
	Timers    int     `json:"timers"`
	Changing  bool    `json:"changing"`
	Drawing   bool    `json:"drawing"`
	Grown     bool    `json:"grown"`
	Animating bool    `json:"animating"`
	Restyled  []int32 `json:"restyled"`
	Invalid   []struct {
		ID      int32  `json:"id"`
		Problem string `json:"problem"`
	} `json:"invalid"`
	Capturing bool `json:"capturing"`
}

type timerPulse struct {
	Counted  int     `json:"counted"`
	Shortest float64 `json:"shortest"`
	DueIn    float64 `json:"dueIn"`
	Fired    bool    `json:"fired"`
}

type earlyPulse struct {
	in      *world
	pulse   pending[pagePulse]
	capture pending[walked]
}

// AskAhead sends the next pulse now, and the capture that is likely to follow it. No input may come after that.
func (w *Watch) AskAhead() {
	if w.ahead == nil && len(w.worlds) == 1 {
		in := w.worlds[0]
		w.ahead = &earlyPulse{in, send[pagePulse](in, "pulseBeforeCapture"), send[walked](in, "captureAfterPulse", in.request(CaptureOptions{}))}
	}
}

// ask takes the pulse of one document.
func (w *Watch) ask(ctx context.Context, in *world) (pagePulse, error) {
	ahead := w.ahead
	if w.ahead, in.early = nil, nil; ahead == nil || ahead.in != in {
		return send[pagePulse](in, "pulse").wait(ctx)
	}
	own, err := ahead.pulse.wait(ctx)
	if own.Capturing {
		in.early = &ahead.capture
	}
	return own, err
}

func (w *Watch) askPage(ctx context.Context) (Pulse, error) {
	milliseconds := func(count float64) time.Duration { return time.Duration(count * float64(time.Millisecond)) }
	pulse := Pulse{Timer: -1, Due: -1, StillFor: time.Hour}
	for _, in := range slices.Clone(w.worlds) {
		own, err := w.ask(ctx, in)
		if errors.Is(err, ErrDocumentGone) {
			w.worlds = slices.DeleteFunc(w.worlds, func(other *world) bool { return other == in })
			pulse.Stirring = true
			continue
		} else if err != nil {
			return pulse, err
		}
		timers := timerPulse{Shortest: -1}
		if own.Timers > 0 {
			timers, err = invoke[timerPulse](in.session, invocation(in.hooks, "pending")).wait(ctx)
			// A timer that has fired since the page was asked may have left it work.
			pulse.Stirring = pulse.Stirring || timers.Fired
		}
		if err == nil && timers.Shortest >= 0 && (pulse.Timer < 0 || milliseconds(timers.Shortest) < pulse.Timer) {
			pulse.Timer, pulse.Due = milliseconds(timers.Shortest), milliseconds(timers.DueIn)
		}
		pulse.Unknown = pulse.Unknown || own.Timers > timers.Counted
		pulse.Grown = pulse.Grown || own.Grown || in.hooks == ""
		pulse.Mutations += own.Mutations
		pulse.StillFor = min(pulse.StillFor, milliseconds(own.StillFor))
		pulse.Stirring = pulse.Stirring || own.Changing || own.Drawing && own.StillFor < 60
		if own.Animating {
			pulse.Pending = append(pulse.Pending, "an animation")
		}
		for _, id := range own.Restyled {
			pulse.Restyled = append(pulse.Restyled, snapshot.Key{Document: in.document, ID: id})
		}
		for _, field := range own.Invalid {
			pulse.Invalid = append(pulse.Invalid, Invalid{snapshot.Key{Document: in.document, ID: field.ID}, field.Problem})
		}
	}
	return pulse, nil
}

const (
	// afterAnswer is how long a page is given to start showing a server's answer.
	afterAnswer = 20 * time.Millisecond
	// forExtras is how long a new page is given for its images, and for what it asks of other sites.
	forExtras = 700 * time.Millisecond
)

// addTraffic adds what the browser knows. It reports false if a navigation has overtaken the pulse.
func (w *Watch) addTraffic(pulse *Pulse) bool {
	t := w.tab
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.navigating() || t.commits != w.commits {
		return false
	}
	young := time.Since(t.parsedAt) < forExtras
	for _, r := range t.requests {
		foreign := w.Navigated && !young && site(r.url) != t.site
		if !r.background && !r.started.Before(w.started) && !foreign && t.frames[r.frame] != nil {
			pulse.Pending = append(pulse.Pending, r.String())
		}
	}
	for _, transfer := range t.browser.transfers {
		if transfer.tab == t && !transfer.started.Before(w.started) {
			pulse.Pending = append(pulse.Pending, "the download of "+snapshot.Quote(transfer.name))
		}
	}
	slices.Sort(pulse.Pending)
	pulse.Stirring = pulse.Stirring || t.opening() || w.Navigated && young && !t.loaded || time.Since(t.answeredAt) < afterAnswer
	pulse.Unknown = pulse.Unknown || !t.socketAt.IsZero()
	pulse.Told = len(t.popups) > 0 || t.chooser != nil || slices.ContainsFunc(t.events, func(e Event) bool { return e.Kind == EventAlert || e.Kind == EventDownload })
	pulse.Sent = t.sent
	return true
}
