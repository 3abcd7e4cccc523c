package page

import (
	"context"
	"errors"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Why a tab can no longer be used.
var (
	ErrTabClosed  = errors.New("the tab was closed")
	ErrTabCrashed = errors.New("the tab crashed")
	// ErrStuck says that the page, by a script that does not end, keeps the next from loading.
	ErrStuck = errors.New("the page cannot be left")
)

// Tab is one tab with its frames. Its methods are for one caller at a time.
type Tab struct {
	browser *Browser
	id      target.ID
	session *cdp.Session
	space   *Space
	opener  *Tab
	// borrowed says that it is a host's own.
	borrowed bool
	// last is the latest capture, if that was a plain one.
	last *snapshot.Document

	// Guarded by the browser's lock.
	frames     map[protocol.FrameID]*frame
	main       *frame
	goneDocs   []int32
	ended      error
	dialog     *Dialog
	interrupts map[*context.CancelCauseFunc]bool
	events     []Event
	chooser    *fileChooser
	// backstage says that it is not the caller's to see.
	backstage bool
	loading
	popping
	traffic
	journal
}

// Event is something that happened beside the page's content.
type Event struct {
	Kind EventKind `json:"kind"`
	// Text is the line that reports it.
	Text string `json:"text"`
	// Path is where a download was saved.
	Path string `json:"path,omitzero"`
}

// EventKind tells events apart.
type EventKind string

// The kinds of events.
const (
	EventAlert    EventKind = "alert"
	EventDialog   EventKind = "dialog"
	EventDownload EventKind = "download"
	EventTab      EventKind = "tab"
	EventRequest  EventKind = "request_failed"
	EventError    EventKind = "error"
	EventInvalid  EventKind = "form_invalid"
	EventChooser  EventKind = "file_chooser"
)

func newTab(b *Browser, attached target.EventAttachedToTarget) *Tab {
	t := &Tab{
		browser: b, id: attached.TargetInfo.TargetID, session: b.conn.Session(string(attached.SessionID)),
		space: b.spaceOf(attached.TargetInfo), opener: b.openerOf(attached.TargetInfo), borrowed: b.borrowed[attached.TargetInfo.TargetID],
		frames: map[protocol.FrameID]*frame{}, interrupts: map[*context.CancelCauseFunc]bool{},
	}
	t.parsed, t.loaded = true, true
	t.resetTraffic()
	if t.borrowed {
		t.opener = nil
	}
	if t.opener != nil {
		defer t.opener.admit(t)
	}
	on(b, t.session, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.end(ErrTabCrashed) })
	t.watchDialogs()
	if !t.borrowed {
		t.fit()
	}
	cdp.Send(t.session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	t.main = t.frame(protocol.FrameID(t.id))
	t.adopt(t.session, t.main)
	if b.Guest {
		t.catchUpLoading()
	}
	return t
}

func (t *Tab) fit() sentInput {
	size := emulation.SetDeviceMetricsOverrideParams{Width: int64(t.space.width), Height: int64(t.space.height), DeviceScaleFactor: 1}
	return cdp.Send(t.session, emulation.SetDeviceMetricsOverride, size)
}

// applySettings does for a guest's tab or frame what a browser of our own has done for all at its start.
func (b *Browser) applySettings(session *cdp.Session) {
	if b.intercept(session); b.UserAgent != "" {
		cdp.Send(session, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: b.UserAgent})
	}
	if b.IgnoreHTTPSErrors {
		cdp.Send(session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
}

// adopt sets up the session of a tab, or of a frame in a process of its own, and lets it run.
func (t *Tab) adopt(session *cdp.Session, root *frame) {
	b := t.browser
	proc := &process{session: session, root: root}
	root.moveTo(t, proc)
	t.watchFrames(proc)
	t.watchNetwork(session)
	on(b, session, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		thrown := describeException(e.ExceptionDetails)
		t.log("error", "Uncaught "+thrown)
		t.report(EventError, "Uncaught error: "+t.quote(thrown, 160))
	})
	on(b, session, runtime.ConsoleAPICalled, t.logCall)
	on(b, session, page.FileChooserOpened, func(e page.EventFileChooserOpened) {
		t.chooser = &fileChooser{session, e.BackendNodeID, e.Mode == page.FileChooserOpenedModeSelectMultiple}
	})
	on(b, session, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		if e.TargetInfo.Type != "iframe" {
			b.release(session, e.SessionID)
			return
		}
		inner := t.frame(protocol.FrameID(e.TargetInfo.TargetID))
		if e.TargetInfo.ParentFrameID != "" {
			inner.parent = t.frame(e.TargetInfo.ParentFrameID)
		}
		t.adopt(b.conn.Session(string(e.SessionID)), inner)
	})
	on(b, session, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		b.conn.Session(string(e.SessionID)).Detach()
	})
	cdp.Send(session, page.Enable, page.EnableParams{})
	cdp.Send(session, runtime.Enable, protocol.Empty{})
	cdp.Send(session, dom.Enable, dom.EnableParams{})
	cdp.Send(session, target.SetAutoAttach, autoAttach)
	cdp.SendThen(session, page.GetFrameTree, protocol.Empty{}, locked(b, func(found page.GetFrameTreeResult) { t.catchUp(proc, found.FrameTree) }))
	if b.Guest {
		b.applySettings(session)
	}
	cdp.Send(session, runtime.RunIfWaitingForDebugger, protocol.Empty{})
}

func describeException(details *runtime.ExceptionDetails) string {
	text := details.Text
	if thrown := details.Exception; thrown != nil && thrown.Description != "" {
		text = thrown.Description
	} else if thrown != nil && cdp.Unmarshal(thrown.Value, &text) != nil {
		text = string(thrown.Value)
	}
	message, _, _ := strings.Cut(text, "\n    at ")
	return message
}

const eventsOfAKind = 3

// report notes an event for the next reply. A page that fails in a loop adds only its first few.
func (t *Tab) report(kind EventKind, text string) {
	event := Event{Kind: kind, Text: text}
	same := 0
	for _, earlier := range t.events {
		if earlier.Kind == kind {
			same++
		}
	}
	if same < eventsOfAKind && !slices.Contains(t.events, event) {
		t.events = append(t.events, event)
	}
}

// quote prints a page's message in an event.
func (t *Tab) quote(text string, limit int) string {
	return snapshot.Quote(snapshot.Shorten(t.space.secrets.Mask(text), limit))
}

// TakeEvents returns the events since the last call.
func (t *Tab) TakeEvents() (events []Event) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	events, t.events = t.events, nil
	return events
}

// ID tells it from the browser's other tabs.
func (t *Tab) ID() string { return string(t.id) }

// Borrowed reports whether it is a host's own.
func (t *Tab) Borrowed() bool { return t.borrowed }

// Opener is the tab that opened this one, or nil.
func (t *Tab) Opener() *Tab { return t.opener }

// Enter begins a command. Its context ends, with the reason, when a dialog opens or the tab goes: the page
// answers no call after that.
func (t *Tab) Enter(ctx context.Context) (context.Context, func(), error) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.ended != nil {
		return nil, nil, t.ended
	}
	if t.dialog != nil {
		return nil, nil, t.dialog
	}
	ctx, interrupt := context.WithCancelCause(ctx)
	t.interrupts[&interrupt] = true
	return ctx, func() {
		t.browser.mu.Lock()
		defer t.browser.mu.Unlock()
		delete(t.interrupts, &interrupt)
		interrupt(nil)
	}, nil
}

func (t *Tab) interrupt(cause error) {
	for interrupt := range t.interrupts {
		(*interrupt)(cause)
	}
}

func (t *Tab) end(cause error) {
	t.ended, t.dialog = cause, nil
	t.interrupt(cause)
}

// Ended is why the tab can no longer be used, or nil.
func (t *Tab) Ended() error {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.ended
}

// Info returns the tab's title and address. The browser answers even while the page does not.
func (t *Tab) Info(ctx context.Context) (title, url string, err error) {
	info, err := cdp.Call(ctx, t.browser.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id})
	if err != nil {
		return "", "", err
	}
	return info.TargetInfo.Title, info.TargetInfo.URL, nil
}

// Activate brings the tab to the front, unless a person is using the browser too.
func (t *Tab) Activate() {
	if !t.browser.Guest || !t.browser.Headed {
		cdp.Send(t.browser.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: t.id})
	}
}

// Close closes the tab, whatever its page is doing.
func (t *Tab) Close(ctx context.Context) error {
	b := t.browser
	cdp.Send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	return b.await(ctx, func() bool { return !slices.Contains(b.tabs, t) })
}

// DropFailures forgets the errors and failed requests of a page that the caller is leaving.
func (t *Tab) DropFailures() {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	if t.main.world != nil {
		t.events = slices.DeleteFunc(t.events, func(e Event) bool { return e.Kind == EventError || e.Kind == EventRequest })
	}
}
