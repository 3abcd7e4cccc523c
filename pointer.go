package pagelens

import (
	"context"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

func clicking(verdict string, target Target, clicks int) action {
	return action{verdict: verdict, target: &target, search: search{suits: isControl}, purpose: page.ToClick, input: func(ctx context.Context, s *step) error {
		outcome, err := s.page.tab().Click(ctx, s.aim, clicks, s.watch)
		return s.landed(s.doc, s.node, outcome, err)
	}}
}

// Click clicks an element, at a point where nothing else would get the click.
func (p *Page) Click(ctx context.Context, target Target, options ...Option) (*Change, error) {
	return p.act(ctx, clicking("clicked", target, 1), options)
}

// DoubleClick clicks an element twice.
func (p *Page) DoubleClick(ctx context.Context, target Target, options ...Option) (*Change, error) {
	return p.act(ctx, clicking("double-clicked", target, 2), options)
}

// Hover moves the pointer over an element.
func (p *Page) Hover(ctx context.Context, target Target, options ...Option) (*Change, error) {
	return p.act(ctx, action{verdict: "hovered", target: &target, search: search{suits: isControl}, anyState: true, input: func(ctx context.Context, s *step) error {
		return p.tab().Hover(ctx, s.aim)
	}}, options)
}

// Check turns a checkbox, radio button or switch on. One that is on already is left alone.
func (p *Page) Check(ctx context.Context, target Target, options ...Option) (*Change, error) {
	return p.act(ctx, toggling("checked", target, true), options)
}

// Uncheck turns a checkbox or switch off. One that is off already is left alone.
func (p *Page) Uncheck(ctx context.Context, target Target, options ...Option) (*Change, error) {
	return p.act(ctx, toggling("unchecked", target, false), options)
}

var isToggle = (*snapshot.Node).IsToggle

func toggling(verdict string, target Target, on bool) action {
	isSet := func(n *snapshot.Node) bool {
		return n.States.Has(snapshot.Checked|snapshot.Pressed) == on && !n.States.Has(snapshot.Mixed)
	}
	a := clicking(verdict, target, 1)
	a.search.suits, a.stateful, a.asTold = isToggle, true, isSet
	a.check = func(_ context.Context, s *step) error {
		if inner := s.doc.Only(s.node, isToggle); inner != nil {
			s.node = inner
		}
		switch {
		case !isToggle(s.node):
			return &NotActionableError{Element: s.named(), Reason: "not a checkbox, radio button or switch", Advice: "use `click`"}
		case isSet(s.node):
			s.verdict = "already " + verdict
			return errDone
		case !on && s.node.Role == "radio":
			return &NotActionableError{Element: s.named(), Reason: "a radio button", Advice: "check another of its group"}
		}
		return s.usable(s.doc, s.node)
	}
	a.verify = func(ctx context.Context, s *step) error {
		if now := s.current(); now != nil && s.node.States.Has(snapshot.Mixed) && !now.States.Has(snapshot.Mixed) && !isSet(now) {
			// From its mixed state it has gone the other way first.
			err := s.click(ctx, s.after, now)
			if err == nil {
				err = s.settle(ctx)
			}
			if err != nil || s.comparison == nil {
				return final(err)
			}
		}
		// A row that leaves once it is ticked hands its element on, so only the same record counts.
		scope, _ := s.page.refs.Resolve(s.after, s.named().Ref)
		if now := scope.Node; now != nil && !isSet(now) {
			return &NotAppliedError{s.named(), "was clicked, but the page did not let it be " + verdict, "it may depend on another choice"}
		}
		return nil
	}
	return a
}

// Drag drags one element onto another.
func (p *Page) Drag(ctx context.Context, from, to Target, options ...Option) (*Change, error) {
	return p.act(ctx, action{
		verdict: "dragged", target: &from, search: search{suits: isControl},
		check: func(ctx context.Context, s *step) (err error) {
			s.node = s.node.Element() // the ids of texts last only until the next capture
			s.drop, err = p.locate(ctx, to, search{})
			return err
		},
		input: func(ctx context.Context, s *step) error {
			outcome, err := p.tab().Drag(ctx, s.aim, func() (*page.Aim, error) {
				aim, err := p.tab().Aim(ctx, s.drop.node().Key, page.ToDrop)
				if err == nil && !aim.Reached {
					return nil, final(s.covered(s.drop.doc, s.drop.node(), aim.Obstacle))
				}
				return aim, err
			})
			s.scrolled = true
			return s.landed(s.doc, s.node, outcome, err)
		},
	}, options)
}
