package pagelens

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/sifr"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Rule is where a style comes from.
type Rule = page.Rule

// Fault is a reason why an element cannot be seen or used.
type Fault struct {
	// Effect is "hidden", "clipped", "covered" or "unusable".
	Effect string `json:"effect"`
	// Selector is that of the element at fault.
	Selector string `json:"selector"`
	Property string `json:"property,omitzero"`
	Value    string `json:"value,omitzero"`
	Rule     *Rule  `json:"rule,omitzero"`
	// Cause is what is at fault besides, or instead of, a style.
	Cause string `json:"cause,omitzero"`
}

func (f Fault) String() string {
	var has []string
	if f.Property != "" {
		style := snapshot.Quote(f.Property + ": " + f.Value)
		if f.Rule != nil && f.Rule.Selector != "" {
			style += fmt.Sprintf(" (rule %s in %s)", snapshot.Quote(snapshot.Shorten(f.Rule.Selector, 120)), snapshot.Quote(f.Rule.Source))
		} else if f.Rule != nil {
			style += " (" + f.Rule.Source + ")"
		}
		has = append(has, style)
	}
	if f.Cause != "" {
		has = append(has, f.Cause)
	}
	return fmt.Sprintf("%s: %s has %s", f.Effect, snapshot.Quote(f.Selector), strings.Join(has, " and "))
}

// StackingContext is an element that stacks its content as one, and the style that makes it do so.
type StackingContext = sifr.Cause

// Inspection is the result of [Page.Inspect].
type Inspection struct {
	Element Element `json:"element"`
	// Faults is empty if a person can see and use it.
	Faults []Fault `json:"faults"`
	// Obstacle is what covers it, if that is something with a ref.
	Obstacle *Element `json:"obstacle,omitzero"`
	OnScreen bool     `json:"on_screen"`
	Box      Box      `json:"box"`
	// Stacking is the stacking contexts that it is or is in, innermost first.
	Stacking  []StackingContext `json:"stacking"`
	Styles    map[string]string `json:"styles"`
	Selectors []string          `json:"selectors"`
}

func (i *Inspection) String() string {
	lines := []string{i.Element.String()}
	for _, fault := range i.Faults {
		lines = append(lines, fault.String())
	}
	switch {
	case i.Obstacle != nil:
		lines = append(lines, fmt.Sprint("in the way: ", i.Obstacle))
	case len(i.Faults) == 0 && i.OnScreen:
		lines = append(lines, "visible, and a click reaches it")
	case len(i.Faults) == 0:
		lines = append(lines, "visible after scrolling, and a click then reaches it")
	}
	var stacking, styles, selectors []string
	for _, context := range i.Stacking {
		stacking = append(stacking, snapshot.Quote(context.Selector)+" by "+snapshot.Quote(context.Cause))
	}
	for _, property := range slices.Sorted(maps.Keys(i.Styles)) {
		styles = append(styles, property+": "+i.Styles[property])
	}
	for _, selector := range i.Selectors {
		selectors = append(selectors, snapshot.Quote(selector))
	}
	return joinLines(append(lines, fmt.Sprint("box: ", i.Box), "stacking: "+strings.Join(append(stacking, "the page"), ", in "),
		"styles: "+snapshot.Quote(strings.Join(styles, "; ")), "selectors: "+strings.Join(selectors, " "))...)
}

// pageFault is a Fault as the page script tells it.
type pageFault struct {
	Fault
	ID int32 `json:"id"`
}

// Inspect says why an element is hidden, covered or clipped, and names the element and the rule at fault.
// It also finds a hidden element by its text.
func (p *Page) Inspect(ctx context.Context, target Target) (*Inspection, error) {
	return onPage(ctx, p, func(ctx context.Context) (*Inspection, error) {
		var found *located
		err := persist(ctx, func() (err error) {
			found, err = p.locate(ctx, target, search{suits: isControl, hidden: true})
			if _, missing := errors.AsType[notYet](err); missing && target.seen.Text != "" {
				byText := Target{written: target.written, selector: &page.Query{Text: target.seen.Text}, nth: target.nth}
				if unseen, failed := p.locate(ctx, byText, search{hidden: true}); !errors.As(failed, new(notYet)) {
					found, err = unseen, failed
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		return p.inspect(ctx, target, found.doc, found.node().Element())
	})
}

func (p *Page) inspect(ctx context.Context, target Target, doc *snapshot.Document, n *snapshot.Node) (*Inspection, error) {
	tab := p.tab()
	told, err := page.Ask[struct {
		Inspection
		Faults []pageFault `json:"faults"`
	}](ctx, tab, n.Key, "inspect")
	if err != nil {
		return nil, err
	}
	i := &told.Inspection
	i.Element, i.OnScreen = p.element(doc, n), n.Is(snapshot.OnScreen)
	if n.IsUnseen() {
		i.Element.item = target.String()
	} else {
		i.Box = n.Box
	}
	prefix, err := tab.FramePrefix(ctx, n.Key.Document)
	if err != nil {
		return nil, err
	}
	for index := range i.Selectors {
		i.Selectors[index] = prefix + i.Selectors[index]
	}
	for _, fault := range told.Faults {
		if err := p.addFault(ctx, i, n.Key.Document, fault); err != nil {
			return nil, err
		}
	}
	if n.IsUnseen() {
		if len(i.Faults) == 0 {
			i.Faults = []Fault{{Effect: "hidden", Selector: i.Selectors[0], Cause: "nothing in it that a person can see"}}
		}
		return i, nil
	}

	aim, err := tab.Aim(ctx, n.Key, page.ToReach)
	if err == nil {
		err = page.Tell(ctx, tab, n.Key.Document, "scrollBack")
	}
	if err != nil || aim.Reached || len(aim.Obstacle) == 0 || slices.ContainsFunc(i.Faults, func(f Fault) bool { return f.Effect == "unusable" && f.Property != "" }) {
		return i, err
	}
	covered := int32(0)
	if aim.Obstacle[0].Document == n.Key.Document {
		covered = n.Key.ID
	}
	cover, err := page.Ask[pageFault](ctx, tab, aim.Obstacle[0], "inspectCover", covered)
	if err != nil {
		return nil, err
	}
	if obstacle := doc.Obstacle(n, aim.Obstacle); obstacle != nil {
		i.Obstacle = new(p.element(doc, obstacle))
	}
	return i, p.addFault(ctx, i, aim.Obstacle[0].Document, cover)
}

func (p *Page) addFault(ctx context.Context, i *Inspection, document int32, fault pageFault) error {
	prefix, err := p.tab().FramePrefix(ctx, document)
	if err == nil && fault.Property != "" {
		fault.Rule, err = p.tab().RuleOf(ctx, snapshot.Key{Document: document, ID: fault.ID}, fault.Property)
	}
	fault.Selector = prefix + fault.Selector
	i.Faults = append(i.Faults, fault.Fault)
	return err
}
