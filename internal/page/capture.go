package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// CaptureOptions say what a capture gathers besides the usual.
type CaptureOptions struct {
	URLs    bool   `json:"urls,omitzero"`
	Markup  bool   `json:"markup,omitzero"`
	Classes bool   `json:"classes,omitzero"`
	Query   *Query `json:"query,omitzero"`
	Screen  []int  `json:"screen,omitzero"`
	// Alone leaves out all but the query's matches and what holds them. Such a capture says what they show and
	// where, but not what covers them or which record they are in, so no ref may be given from it.
	Alone bool `json:"alone,omitzero"`
	// SameRoots says that no shadow root can have come since the last capture, so that none need be looked for.
	SameRoots bool `json:"-"`
	// Unmasked leaves in the secrets that the page repeats.
	Unmasked bool `json:"-"`
	// Reuse accepts the last capture if the page has not changed since. It is not for what a caller is shown.
	Reuse bool `json:"-"`
}

func (o CaptureOptions) isPlain() bool {
	return !o.URLs && !o.Markup && !o.Classes && o.Query == nil && !o.Unmasked
}

// Query picks elements by a selector or by their text, or one by its key.
type Query struct {
	CSS      string `json:"css,omitzero"`
	XPath    string `json:"xpath,omitzero"`
	Text     string `json:"text,omitzero"`
	ID       int32  `json:"id,omitzero"`
	Document int32  `json:"-"`
}

// MaxElements is the most that a page may have. The largest real ones have a tenth of it.
const MaxElements = 500_000

// Why a page cannot be captured.
var (
	ErrTooManyElements = fmt.Errorf("the page has over %d elements", MaxElements)
	ErrTooDeep         = errors.New("the page's elements are nested too deeply")
)

// frameDeadline is how long a frame in another process may take before a capture goes on without it.
const frameDeadline = 2 * time.Second

// Capture returns the page as it is now.
func (t *Tab) Capture(ctx context.Context, options CaptureOptions) (*snapshot.Document, error) {
	plain := options.isPlain()
	if options.Reuse && plain && t.last != nil && t.isUnchanged(ctx) {
		return t.last, nil
	}
	if !options.Alone {
		t.Forget()
	}
	for attempt := 0; ; attempt++ {
		w, err := t.worldOf(ctx, t.main)
		var facts *snapshot.Facts
		if err == nil {
			facts, err = t.captureFrame(ctx, w, options)
		}
		if errors.Is(err, ErrDocumentGone) && attempt < 20 {
			if err = Sleep(ctx, time.Duration(attempt)*10*time.Millisecond); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, err
		}
		doc := snapshot.Build(facts, options.Markup)
		if mask := &t.space.secrets.Pages; !mask.Empty() && !options.Unmasked {
			doc.Rewrite(mask.Apply)
		}
		t.browser.mu.Lock()
		defer t.browser.mu.Unlock()
		if doc.Status = t.status; t.unreachable != "" {
			doc.URL = t.unreachable
		}
		if plain {
			t.last = doc
		}
		return doc, nil
	}
}

// Forget keeps the last capture from being used again.
func (t *Tab) Forget() { t.last = nil }

// ErrChanged says that the page is not as [Tab.Presume] took it to be.
var ErrChanged = errors.New("the page has changed")

// Presume takes the last capture for the page as it is now, if accepts does, and so saves the round trip of asking.
// If that is wrong, the next call into the page does nothing and fails with ErrChanged.
func (t *Tab) Presume(accepts func(*snapshot.Document) bool) bool {
	if t.last == nil || t.last.HasFrames() {
		return false
	}
	w, err := t.worldAt(t.last.Root.Key.Document)
	if err != nil || !accepts(t.last) {
		return false
	}
	w.queue("demandUnchanged")
	return true
}

func (t *Tab) isUnchanged(ctx context.Context) bool {
	documents, whole := t.last.Documents()
	var asked []pending[bool]
	for _, document := range documents {
		w, err := t.worldAt(document)
		if err != nil || !whole {
			return false
		}
		asked = append(asked, send[bool](w, "isUnchanged"))
	}
	ctx, cancel := context.WithTimeout(ctx, frameDeadline)
	defer cancel()
	return !slices.ContainsFunc(asked, func(reply pending[bool]) bool {
		unchanged, _ := reply.wait(ctx)
		return !unchanged
	})
}

func (t *Tab) captureFrame(ctx context.Context, w *world, options CaptureOptions) (*snapshot.Facts, error) {
	text, err := t.walk(ctx, w, options)
	if thrown, ok := errors.AsType[*ScriptError](err); ok && thrown.Class == "RangeError" {
		err = ErrTooDeep
	}
	if errors.Is(err, ErrDocumentGone) {
		t.browser.mu.Lock()
		if w.frame.world == w {
			w.frame.dropDocument(t) // it was replaced without a navigation, as by a javascript: URL
		}
		t.browser.mu.Unlock()
	}
	if err != nil {
		return nil, err
	}
	facts, err := snapshot.Parse(w.document, text)
	if err != nil || len(facts.Frames) == 0 {
		return facts, err
	}
	var mu sync.Mutex
	each(t.framesWhere(func(f *frame) bool { return f.parent == w.frame }), func(f *frame) {
		owner, err := w.ownerOf(ctx, f)
		at := slices.IndexFunc(facts.Frames, func(n *snapshot.Node) bool { return n.Key.ID == owner })
		if err != nil || at < 0 {
			return
		}
		options := options
		if rest, decided := facts.QueryFor(owner); decided && rest != "" {
			options.Query = &Query{CSS: rest}
		} else if decided {
			options.Query = nil
		}
		if inner, err := t.captureInner(ctx, w, f, options, facts.Frames[at].Screen()); err == nil {
			mu.Lock()
			defer mu.Unlock()
			facts.Graft(facts.Frames[at], inner)
		}
	})
	return facts, context.Cause(ctx)
}

func (t *Tab) captureInner(ctx context.Context, outer *world, f *frame, options CaptureOptions, screen []int) (*snapshot.Facts, error) {
	t.browser.mu.Lock()
	proc := f.process
	t.browser.mu.Unlock()
	if proc != outer.process {
		if proc.hangs.Load() {
			return nil, errSlowFrame
		}
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, frameDeadline, errSlowFrame)
		defer func() {
			if cancel(); errors.Is(context.Cause(ctx), errSlowFrame) {
				proc.awaitRevival()
			}
		}()
	}
	w, err := t.worldOf(ctx, f)
	if err != nil {
		return nil, err
	}
	options.Screen = screen
	return t.captureFrame(ctx, w, options)
}

var errSlowFrame = errors.New("the frame does not answer")

// awaitRevival spares later captures the wait for a process that hangs, until it answers again.
func (p *process) awaitRevival() {
	p.hangs.Store(true)
	go func() {
		_ = cdp.Do(context.Background(), p.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) // any end will do
		p.hangs.Store(false)
	}()
}

// ownerOf returns the id of the element that shows a frame.
func (w *world) ownerOf(ctx context.Context, f *frame) (int32, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if id, ok := w.owners[f.id]; ok {
		return id, nil
	}
	owner, err := cdp.Call(ctx, w.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id})
	if err != nil {
		return 0, asGone(err)
	}
	ids, _, err := handOver[[]int32](ctx, w, "adopt", []protocol.BackendNodeID{owner.BackendNodeID})
	if err != nil || len(ids) == 0 {
		return 0, errors.Join(err, ErrDocumentGone)
	}
	w.owners[f.id] = ids[0]
	return ids[0], nil
}

// Sleep waits for a time, or until the context ends.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Location asks the page for its title and address. What the browser knows of them lags behind.
func (t *Tab) Location(ctx context.Context) (title, url string, err error) {
	w, err := t.worldOf(ctx, t.main)
	if err != nil {
		return "", "", err
	}
	both, err := send[[2]string](w, "titleAndAddress").wait(ctx)
	return both[0], both[1], err
}
