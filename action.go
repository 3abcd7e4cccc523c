package pagelens

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// An action is what differs between the commands that all run through one loop: resolve the target, scroll it
// into view, check it, send input, let the page settle, verify, and report.
type action struct {
	// verdict begins the reply: "clicked".
	verdict string
	target  *Target
	search  search
	// anyState accepts a target that is disabled, and unaimed one that no pointer can reach.
	anyState, unaimed bool
	purpose           page.Purpose
	// stateful says that the verdict shows the target's new state, which is effect enough.
	stateful bool
	// asTold reports whether that state is just the one asked for, and so no news.
	asTold func(now *snapshot.Node) bool
	// check may refuse before anything is scrolled. It returns errDone if there is nothing to do.
	check  func(context.Context, *step) error
	input  func(context.Context, *step) error
	verify func(context.Context, *step) error
}

var errNoAnswer = &TimeoutError{"the page to answer after the input", "the input was sent, so do not repeat it; if the page hangs, `open` leaves it"}

var errDone = errors.New("there is nothing to do")

// step is one action under way.
type step struct {
	action
	page    *Page
	options *options
	watch   *page.Watch

	// doc is the capture that node comes from, and before the plain one that the effects are measured against.
	doc, before *snapshot.Document
	node        *snapshot.Node
	element     Element
	aim         *page.Aim
	// from is the address that the step began at, or was told to open.
	from string
	// drop is where a drag ends.
	drop *located
	// secret says that the keys go into a field whose value is never shown.
	secret bool
	// scrolled says that the step scrolled only to reach its target, which is no effect.
	scrolled bool
	tried    bool
	// sending says that the input may have reached the page.
	sending bool
	settlement
}

func (p *Page) act(ctx context.Context, a action, options []Option) (*Change, error) {
	s := &step{action: a, page: p, options: gather(options)}
	return onPage(ctx, p, func(ctx context.Context) (*Change, error) {
		return s.finish(ctx, persist(ctx, func() error {
			if err := s.attempt(ctx); !errors.Is(err, page.ErrChanged) {
				return err
			}
			return s.attempt(ctx)
		}))
	})
}

func (s *step) attempt(ctx context.Context) (err error) {
	s.endWatch()
	s.element, s.aim, s.sending = Element{}, nil, false
	if err := s.resolve(ctx); err != nil {
		return err
	}
	if s.from = s.before.URL; s.node != nil && !s.anyState {
		if err := s.usable(s.doc, s.node); err != nil {
			return err
		}
	}
	if s.check != nil {
		err = s.check(ctx, s)
	}
	if err == nil || errors.Is(err, errDone) {
		err = cmp.Or(s.tellTarget(ctx), err)
	}
	if err != nil {
		return err
	}
	var document int32
	if actedIn := cmp.Or(s.node, s.before.Focused()); actedIn != nil {
		document = actedIn.Key.Document
	}
	if s.watch, err = s.page.tab().Watch(ctx, document); err != nil {
		return err
	}
	if s.node != nil && !s.unaimed {
		if s.aim, err = s.aimAt(ctx, s.doc, s.node, s.purpose); err != nil {
			s.endWatch()
			return err
		}
	}
	if err := s.watch.Ready(ctx, s.aim); err != nil {
		return err
	}
	if s.node != nil {
		s.named() // now, as its ref ends with the page
	}
	s.sending = true
	err = s.input(ctx, s)
	if errors.Is(err, page.ErrDocumentGone) {
		return nil // the input has been sent, and must not be sent to the next page too
	}
	return err
}

func (s *step) resolve(ctx context.Context) (err error) {
	plain := s.options.capture()
	plain.Reuse, s.tried = !s.tried, true
	if s.target == nil {
		s.before, err = s.page.capture(ctx, plain)
		s.doc = s.before
		return err
	}
	if plain.Reuse && !plain.URLs && s.aimsAtOnce(ctx) && s.page.tab().Presume(s.resolvesIn) {
		return nil
	}
	s.search.capture, s.search.diffed = plain, true
	found, err := s.page.locate(ctx, *s.target, s.search)
	if err != nil {
		return err
	}
	s.doc, s.before, s.node = found.doc, found.plain, found.node()
	return nil
}

// aimsAtOnce reports whether nothing is decided or told between finding the target and aiming at it.
func (s *step) aimsAtOnce(ctx context.Context) bool {
	return s.check == nil && !s.unaimed && ctx.Value(witnessKey{}) == nil
}

// resolvesIn takes the target from a capture, if it is plain which one that is and it can be used.
func (s *step) resolvesIn(doc *snapshot.Document) bool {
	n := s.page.plainly(doc, *s.target, s.search)
	if n == nil || s.usable(doc, n) != nil {
		return false
	}
	s.doc, s.before, s.node = doc, doc, n
	return true
}

// named returns the target as the caller is told of it.
func (s *step) named() Element {
	if s.element.item == "" {
		if s.element = s.page.element(s.doc, s.node); s.node.IsUnseen() {
			s.element.item = s.target.String()
		}
	}
	return s.element
}

func (s *step) endWatch() {
	if s.watch != nil {
		s.watch.End()
		s.watch = nil
	}
}

func (s *step) usable(doc *snapshot.Document, n *snapshot.Node) error {
	refuse := func(reason, advice string) error {
		return notYet(func() error {
			return &NotActionableError{Element: s.page.element(doc, n), Reason: reason, Advice: advice}
		})
	}
	switch {
	case n.States.Has(snapshot.Disabled):
		return refuse("disabled", "something on the page must enable it first, such as a required field")
	case n.States.Has(snapshot.Inert) && doc.Modal:
		return s.covered(doc, n, nil)
	case n.States.Has(snapshot.Inert):
		return refuse("inert", "the page has switched this part off; use the part that is active")
	}
	return nil
}

// aimAt scrolls a node into view if need be, and finds where to click it.
func (s *step) aimAt(ctx context.Context, doc *snapshot.Document, n *snapshot.Node, purpose page.Purpose) (*page.Aim, error) {
	aim, err := s.page.tab().Aim(ctx, n.Key, purpose)
	if err != nil {
		return nil, err
	}
	if !aim.Reached {
		return nil, s.covered(doc, n, aim.Obstacle)
	}
	s.scrolled = s.scrolled || aim.Scrolled
	return aim, nil
}

// covered names what is in a node's way, and the controls that may remove it.
func (s *step) covered(doc *snapshot.Document, n *snapshot.Node, lineage []snapshot.Key) error {
	return notYet(func() error {
		p := s.page
		err := &NotActionableError{Element: p.element(doc, n), Reason: "covered"}
		obstacle := doc.Obstacle(n, lineage)
		switch {
		case obstacle == nil && len(lineage) == 0:
			err.Reason, err.Advice = "out of a pointer's reach", "`inspect` says what clips it"
		case obstacle == nil:
			err.Reason, err.Advice = "covered by an empty layer, or takes no clicks", "`press Escape` may close the layer; `inspect` names it"
		default:
			err.Obstacle, err.Advice = new(p.element(doc, obstacle)), "close it first; `press Escape` may"
			controls := slices.DeleteFunc(slices.Clone(doc.Within(obstacle)[1:]), func(inner *snapshot.Node) bool { return !isControl(inner) })
			if controls = prefer(controls, func(inner *snapshot.Node) bool { return !inner.IsLink() }); len(controls) > 0 {
				err.Advice = "its controls are " + listed(p.elements(doc, controls, 6), " ")
			}
		}
		return err
	})
}

// click aims at a node and clicks it, as one part of a step.
func (s *step) click(ctx context.Context, doc *snapshot.Document, n *snapshot.Node) error {
	aim, err := s.aimAt(ctx, doc, n, page.ToClick)
	if err != nil {
		return err
	}
	outcome, err := s.page.tab().Click(ctx, aim, 1, nil)
	return s.landed(doc, n, outcome, err)
}

func (s *step) landed(doc *snapshot.Document, n *snapshot.Node, outcome page.Outcome, err error) error {
	// Input that no guard saw may have been swallowed by a listener of the page, so it is not sent again.
	if outcome != page.Stopped || err != nil && !errors.Is(err, page.ErrDocumentGone) {
		return err
	}
	return notYet(func() error {
		return &NotActionableError{Element: s.page.element(doc, n), Reason: "moving, or losing the focus, as the input arrives", Advice: "the input was held back; try again once the page is still"}
	})
}

// finish takes a step on from its input, which has ended with this error.
func (s *step) finish(ctx context.Context, err error) (*Change, error) {
	sent := s.watch != nil
	switch {
	case errors.Is(err, errDone):
		s.comparison, err = compare(s.before, s.before), nil
	case err == nil:
		if err = s.settle(ctx); err == nil && s.verify != nil && s.comparison != nil && s.diff != nil {
			err = s.verify(ctx, s)
		}
	}
	if dialog, ok := errors.AsType[*page.Dialog](err); ok && sent {
		// What the page does once it is answered is still this step's effect.
		s.page.interrupted = s
		return s.heldUp(dialog), nil
	}
	s.endWatch()
	if sent && errors.Is(context.Cause(ctx), page.ErrTabClosed) {
		return s.closedTab(ctx)
	}
	if _, explained := errors.AsType[Error](err); s.sending && !explained && errors.Is(err, context.DeadlineExceeded) {
		return nil, errNoAnswer
	}
	if rejected, ok := errors.AsType[*NotAppliedError](err); ok && s.comparison != nil && s.changed() {
		if view, err := s.render(s.page.refs, snapshot.Options{Budget: 300}); err == nil {
			rejected.Advice += "; the page answered:\n" + view.Text
			s.page.settled = s.after
		}
	}
	if err != nil {
		return nil, err
	}
	return s.report(ctx)
}
