package pagelens

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// notYet is a failure that waiting may cure. It builds its error only once that is final, because naming
// an element to the caller gives it a ref.
type notYet func() error

func (notYet) Error() string { return "not yet" }

// persist repeats an attempt while it fails with notYet, and leaves a tenth of the time for what follows.
func persist(ctx context.Context, attempt func() error) error {
	deadline, _ := ctx.Deadline()
	giveUp := deadline.Add(-min(time.Until(deadline)/10, 500*time.Millisecond))
	var last notYet
	for pause := 10 * time.Millisecond; ; pause = min(pause*3/2, 100*time.Millisecond) {
		started := time.Now()
		err := attempt()
		if waitable, ok := errors.AsType[notYet](err); ok {
			last = waitable
		} else if last != nil && errors.Is(err, context.DeadlineExceeded) {
			return last()
		} else if !errors.Is(err, page.ErrDocumentGone) {
			return err
		}
		if last != nil && time.Now().After(giveUp) {
			return last()
		}
		// A large page is left as much time as it takes to look at it.
		if err := page.Sleep(ctx, min(max(pause, time.Since(started)), max(time.Until(giveUp), pause/4))); err != nil && last == nil || errors.Is(err, context.Canceled) {
			return err
		}
	}
}

// search says how to look for a target.
type search struct {
	capture page.CaptureOptions
	// doc is searched in place of a new capture, if it is set.
	doc     *snapshot.Document
	partial bool
	// suits tells the elements that an action is meant for from others of their name.
	suits func(*snapshot.Node) bool
	// hidden accepts an element that a person cannot see, and run a fold.
	hidden, run bool
	// diffed says that the caller needs a plain capture anyway, to tell a change by.
	diffed bool
}

type exactKey struct{}

// Exactly makes [Target.In] need a whole text under a context. A [Durable] is meant so: once its row "Desk lamp"
// is gone, "Desk lamp shade" must not stand in for it.
func Exactly(ctx context.Context) context.Context { return context.WithValue(ctx, exactKey{}, true) }

// located is what a target matches in one capture.
type located struct {
	doc   *snapshot.Document
	nodes []*snapshot.Node
	scope snapshot.Scope
	// plain is doc, unless that has nodes that a query asked for, and so is no baseline for a diff.
	plain *snapshot.Document
}

func (l *located) node() *snapshot.Node { return l.nodes[0] }

// locateAll captures the page and returns all that a target matches.
func (p *Page) locateAll(ctx context.Context, t Target, s search) (*located, error) {
	var around *located
	var err error
	if t.in != nil && t.selector != nil && (t.in.selector != nil || t.in.ref != nil) {
		// A capture takes one query.
		if around, err = p.locateAll(ctx, *t.in, search{run: true}); err != nil {
			return nil, err
		}
	}
	if s.capture.Query = t.selector; t.selector == nil && t.in != nil {
		s.capture.Query = t.in.selector
	}
	captured, err := p.captureFor(ctx, t, s)
	if script, ok := errors.AsType[*page.ScriptError](err); ok && s.capture.Query != nil && script.Class != "RangeError" {
		return nil, &UsageError{t.String() + " is not a valid selector", "check its syntax; to go by visible text, use text=…"}
	} else if err != nil {
		return nil, err
	}
	found, err := p.match(ctx, captured, t, s)
	if err != nil || t.in == nil {
		return found, err
	}

	if around == nil {
		if around, err = p.match(ctx, *found, *t.in, search{partial: ctx.Value(exactKey{}) == nil, run: true}); err != nil {
			return nil, err
		}
	}
	if around.scope.IsRun() && around.doc == found.doc {
		found.nodes = slices.DeleteFunc(found.nodes, func(n *snapshot.Node) bool { return !around.scope.Holds(n) })
		return found, nil
	}
	var anchors []*snapshot.Node
	for _, anchor := range around.nodes {
		if around.doc != found.doc {
			anchor = found.doc.Node(anchor.Key)
		}
		if anchor != nil && !anchor.IsUnseen() {
			anchors = append(anchors, anchor)
		}
	}
	// "Desk lamp" means that row, although there is a "Desk lamp shade" too.
	if whole := found.doc.Find(t.in.seen); t.in.seen.Text != "" && len(whole) > 0 {
		if near := found.doc.Near(found.nodes, whole); len(near) > 0 || len(whole) == len(anchors) || whole[0].Closest((*snapshot.Node).IsEntry) != nil {
			found.nodes = near
			return found, nil
		}
	}
	found.nodes = found.doc.Near(found.nodes, anchors)
	return found, nil
}

// captureFor returns the capture to look for a target in.
func (p *Page) captureFor(ctx context.Context, t Target, s search) (captured located, err error) {
	if s.doc != nil {
		return located{doc: s.doc}, nil
	}
	if s.diffed && s.capture.Query != nil {
		// Most selectors match what a plain capture has anyway, and then that one serves for both.
		few, err := p.capture(ctx, page.CaptureOptions{Query: s.capture.Query, Alone: true})
		if err != nil || t.in == nil && !s.hidden && !slices.ContainsFunc(few.Matches, few.Shows) {
			return located{doc: few}, err
		}
		plain := s.capture
		plain.Query = nil
		if captured.plain, err = p.capture(ctx, plain); err != nil {
			return captured, err
		}
		if !slices.ContainsFunc(few.Matches, func(key snapshot.Key) bool { return few.Shows(key) != captured.plain.Shows(key) }) {
			captured.doc, captured.plain.Matches = captured.plain, few.Matches
			return captured, nil
		}
	}
	if captured.doc, err = p.capture(ctx, s.capture); s.capture.Query == nil {
		captured.plain = captured.doc
	}
	return captured, err
}

func (p *Page) match(ctx context.Context, captured located, t Target, s search) (*located, error) {
	doc := captured.doc
	found := &located{doc: doc, plain: captured.plain}
	switch {
	case t.ref != nil:
		return p.matchRef(ctx, found, *t.ref, s)
	case t.selector != nil:
		for _, key := range doc.Matches {
			if n := doc.Node(key); n == nil && t.seen.Role == "" {
				found.nodes = append(found.nodes, snapshot.Unseen(key))
			} else if n != nil && n.HasRole(t.seen.Role) {
				found.nodes = append(found.nodes, n)
			}
		}
	default:
		t.seen.Partial = s.partial
		found.nodes = doc.Find(t.seen)
	}
	return found, nil
}

func (p *Page) matchRef(ctx context.Context, found *located, ref int, s search) (*located, error) {
	scope, stale := p.refs.Resolve(found.doc, ref)
	if stale != nil && stale.Unseen != nil {
		key := *stale.Unseen
		if connected, _ := page.Ask[bool](ctx, p.tab(), key, "isConnected"); connected {
			// It is hidden, or a mere wrapper that a capture passes over unless asked for it.
			s.capture.Query = &page.Query{ID: key.ID, Document: key.Document}
			doc, err := p.capture(ctx, s.capture)
			if err != nil {
				return nil, err
			}
			found.doc = doc
			if scope, stale = p.refs.Resolve(doc, ref); doc.Node(key) == nil {
				scope, stale = snapshot.Scope{Node: snapshot.Unseen(key)}, nil
			}
		}
	}
	if stale != nil {
		return nil, &RefError{ref, stale.Reason, p.elements(found.doc, stale.Candidates, 5)}
	}
	if scope.IsRun() && !s.run {
		return nil, &UsageError{Ref(ref).String() + " is a fold, not an element", "open it with `snapshot " + Ref(ref).String() + "`"}
	}
	found.scope, found.nodes = scope, []*snapshot.Node{scope.First(found.doc)}
	return found, nil
}

// prefer keeps the nodes that pass a test, unless none does.
func prefer(nodes []*snapshot.Node, test func(*snapshot.Node) bool) []*snapshot.Node {
	if kept := slices.DeleteFunc(slices.Clone(nodes), func(n *snapshot.Node) bool { return !test(n) }); len(kept) > 0 {
		return kept
	}
	return nodes
}

func isControl(n *snapshot.Node) bool { return n.Class == snapshot.Control }

// meant keeps the matches that a target most likely means.
func (s search) meant(t Target, found *located) []*snapshot.Node {
	doc := found.doc
	nodes := prefer(found.nodes, func(n *snapshot.Node) bool { return !n.IsUnseen() })
	if t.ref == nil && t.selector == nil {
		if s.suits != nil {
			nodes = prefer(prefer(nodes, s.suits), isControl)
			// A row's checkbox that goes by the link beside it gives way to that link.
			if slices.ContainsFunc(nodes, (*snapshot.Node).IsLink) {
				nodes = prefer(nodes, func(n *snapshot.Node) bool { return !n.Is(snapshot.Hinted) || !n.IsToggle() })
			}
		}
		if s.partial {
			nodes = prefer(nodes, func(n *snapshot.Node) bool { return snapshot.Canonical(n.Name) == snapshot.Canonical(t.seen.Text) })
		}
		if s.run {
			// A section is meant, and not its entry in the table of contents.
			nodes = prefer(nodes, func(n *snapshot.Node) bool { return n.Class == snapshot.Heading || n.Class == snapshot.Region })
		}
		nodes = prefer(nodes, func(n *snapshot.Node) bool { return !doc.Behind(n) && !n.States.Has(snapshot.Inert) })
		nodes = outerOrInner(nodes, s.suits == nil)
	}
	return nodes
}

// locate captures the page and returns the one element that a target means.
func (p *Page) locate(ctx context.Context, t Target, s search) (*located, error) {
	found, err := p.locateAll(ctx, t, s)
	if err != nil {
		return nil, err
	}
	doc, nodes := found.doc, s.meant(t, found)
	if t.nth > len(nodes) || t.nth < 0 || len(nodes) == 0 {
		return nil, notYet(func() error { return p.notFound(doc, t, nodes, s) })
	}
	nodes = t.picked(nodes)
	if slices.ContainsFunc(nodes, func(n *snapshot.Node) bool { return !n.SameAs(nodes[0]) }) && (s.hidden || !nodes[0].IsUnseen()) {
		candidates := p.elements(doc, nodes, 10)
		for index := range candidates {
			if c := &candidates[index]; c.Context == "" && !nodes[index].IsUnseen() {
				c.Context = doc.Section(nodes[index])
			}
		}
		return nil, &AmbiguousError{t, len(nodes), candidates}
	}
	found.nodes = prefer(nodes, func(n *snapshot.Node) bool { return n.Is(snapshot.OnScreen) && !n.States.Has(snapshot.Covered) })[:1]
	if !found.scope.IsRun() {
		found.scope.Node = found.node()
	}
	if found.node().IsUnseen() && !s.hidden {
		return nil, notYet(func() error {
			return &NotActionableError{Element: Element{item: t.String()}, Reason: "hidden", Advice: "open what shows it first; `inspect` says why it is hidden"}
		})
	}
	return found, nil
}

// plainly returns the one element that a ref or a name means, or nil. Unlike locate it asks and tells nothing.
func (p *Page) plainly(doc *snapshot.Document, t Target, s search) *snapshot.Node {
	if t.in != nil || t.selector != nil || t.nth != 0 {
		return nil
	}
	if t.ref != nil {
		if scope, _ := p.refs.Resolve(doc, *t.ref); !scope.IsRun() {
			return scope.Node
		}
	} else if nodes := s.meant(t, &located{doc: doc, nodes: doc.Find(t.seen)}); len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}

// outerOrInner keeps one of two matches of which one holds the other, such as a menu item and its link.
func outerOrInner(nodes []*snapshot.Node, outer bool) (kept []*snapshot.Node) {
	for _, n := range nodes {
		switch last := len(kept) - 1; {
		case last < 0 || !kept[last].Holds(n):
			kept = append(kept, n)
		case !outer:
			kept[last] = n
		}
	}
	return kept
}

func (p *Page) notFound(doc *snapshot.Document, t Target, matches []*snapshot.Node, s search) error {
	err := &NotFoundError{What: t.String(), Nearest: p.elements(doc, matches, 5)}
	if s.suits == nil {
		s.suits = isControl
	}
	if len(matches) == 0 && t.seen.Text != "" {
		err.Nearest = p.elements(doc, doc.Nearest(t.seen.Text, s.suits, 5), 5)
	}
	return err
}

// await waits until a target means one element.
func (p *Page) await(ctx context.Context, t Target, s search) (found *located, err error) {
	err = persist(ctx, func() error {
		found, err = p.locate(ctx, t, s)
		return err
	})
	return found, err
}

// final turns a notYet into its error, where there is no second try.
func final(err error) error {
	if waitable, ok := errors.AsType[notYet](err); ok {
		return waitable()
	}
	return err
}
