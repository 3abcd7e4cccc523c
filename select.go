package pagelens

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

func isList(n *snapshot.Node) bool { return n.Role == "combobox" || n.Role == "listbox" }

// Select chooses options by their labels, in a native list or one that the page draws itself.
func (p *Page) Select(ctx context.Context, target Target, labels []string, options ...Option) (*Change, error) {
	if len(labels) == 0 {
		return nil, &UsageError{"there is no option to select", "name one or more by their labels"}
	}
	var native *nativeList
	var custom *customList
	written, labels := labels, slices.Clone(labels)
	return p.act(ctx, action{
		verdict: "selected in", target: &target, search: search{suits: isList}, stateful: true,
		asTold: func(now *snapshot.Node) bool { return native == nil || now.Value == strings.Join(labels, ", ") },
		check: func(ctx context.Context, s *step) (err error) {
			for at, label := range written {
				if labels[at], err = s.reveal(ctx, label); err != nil {
					return err
				}
			}
			f, err := p.field(ctx, s.node.Key)
			if native, custom = nil, (&customList{step: s, field: f, labels: labels}); err != nil || f.Kind != "select" {
				if err == nil && !mayOpenList(s.node) {
					return &NotActionableError{Element: s.named(), Reason: "not a list", Advice: "`click` it, and then the option"}
				}
				s.verdict = "selected " + quoted(written) + " in" // its own state may not show the choice
				return err
			}
			native = &nativeList{step: s, key: f.key}
			return native.find(ctx, labels, f.Multiple)
		},
		input: func(ctx context.Context, _ *step) error {
			if native != nil {
				_, err := page.Ask[any](ctx, p.tab(), native.key, "chooseOptions", native.chosen)
				return err
			}
			return custom.choose(ctx)
		},
		verify: func(ctx context.Context, _ *step) error {
			if native != nil {
				return native.verify(ctx)
			}
			return custom.verify()
		},
	}, options)
}

// mayOpenList reports whether it is safe to click a node in search of options. A link or a submit button would do something else.
func mayOpenList(n *snapshot.Node) bool {
	opens := n.States.Has(snapshot.Collapsed | snapshot.Expanded)
	return isList(n) || opens || takesText(n) || n.Role == "radiogroup" || n.Role == "menu" || n.Role == "" && n.Class != snapshot.Text ||
		n.Role == "button" && n.Is(snapshot.HasPopup)
}

func quoted(labels []string) string {
	const limit = 15
	var text []string
	for _, label := range labels[:min(limit, len(labels))] {
		text = append(text, snapshot.Quote(snapshot.Shorten(label, 60)))
	}
	if len(labels) > limit {
		text = append(text, fmt.Sprintf("and %d more", len(labels)-limit))
	}
	return strings.Join(text, " ")
}

func (s *step) noSuchOption(label string, offered []string) error {
	wanted := snapshot.Canonical(label)
	advice := "it has no options yet"
	if like := slices.DeleteFunc(slices.Clone(offered), func(other string) bool { return !strings.Contains(snapshot.Canonical(other), wanted) }); len(like) > 0 {
		advice = "the nearest are " + quoted(like)
	} else if len(offered) > 0 {
		advice = "its options are " + quoted(offered)
	}
	return &NotFoundError{What: fmt.Sprintf("%s among the options of %v", snapshot.Quote(label), s.named()), Advice: advice}
}

// nativeList is a select element. Its pop-up is the browser's own and takes no input, so it is set by script.
type nativeList struct {
	*step
	key    snapshot.Key
	chosen []int
}

type nativeOption struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

func (l *nativeList) options(ctx context.Context) ([]nativeOption, error) {
	return page.Ask[[]nativeOption](ctx, l.page.tab(), l.key, "listOptions")
}

func (l *nativeList) find(ctx context.Context, labels []string, multiple bool) error {
	if len(labels) > 1 && !multiple {
		return &NotActionableError{Element: l.named(), Reason: "a list of one choice", Advice: "name one option; quote a label that has spaces"}
	}
	options, err := l.options(ctx)
	if err != nil {
		return err
	}
	for _, label := range labels {
		at := slices.IndexFunc(options, func(o nativeOption) bool { return o.Label == label })
		if at < 0 {
			at = slices.IndexFunc(options, func(o nativeOption) bool { return snapshot.Canonical(o.Label) == snapshot.Canonical(label) })
		}
		if at < 0 {
			at = slices.IndexFunc(options, func(o nativeOption) bool { return o.Value == label })
		}
		if at < 0 {
			at = endingIn(options, label)
		}
		if at < 0 {
			return notYet(func() error {
				var offered []string
				for _, option := range options {
					offered = append(offered, option.Label)
				}
				return l.noSuchOption(label, offered)
			})
		}
		if options[at].Disabled {
			return &NotActionableError{Element: Element{item: fmt.Sprintf("the option %s of %v", snapshot.Quote(label), l.named())}, Reason: "disabled", Advice: "choose another"}
		}
		l.chosen = append(l.chosen, at)
	}
	return nil
}

// endingIn finds the only option whose label is a path, such as "Europe / Lisbon", that ends in this step.
func endingIn(options []nativeOption, step string) int {
	ends := func(o nativeOption) bool {
		return slices.ContainsFunc([]string{" | ", " / ", " > ", " › "}, func(separator string) bool {
			at := strings.LastIndex(o.Label, separator)
			return at >= 0 && snapshot.Canonical(o.Label[at+len(separator):]) == snapshot.Canonical(step)
		})
	}
	at := slices.IndexFunc(options, ends)
	if slices.ContainsFunc(options[at+1:], ends) {
		return -1
	}
	return at
}

func (l *nativeList) verify(ctx context.Context) error {
	if l.after.Node(l.key) == nil {
		return nil
	}
	options, err := l.options(ctx)
	// A list that acts on a choice, such as one that moves it to another list, then goes back to its first option.
	if err == nil && !l.changed() && slices.ContainsFunc(l.chosen, func(at int) bool { return at >= len(options) || !options[at].Selected }) {
		return &NotAppliedError{l.named(), "went back to its old choice", "the page does not allow this one now"}
	}
	return err
}

// customList is a list that the page draws. It is opened, searched and clicked as a person would.
type customList struct {
	*step
	field  field
	labels []string
	// kept says that an option was chosen already.
	kept bool
}

const (
	// forOptions is how long a list may take to show an option, once it is open or has been searched.
	forOptions = 2 * time.Second
	// beforeSearch is how long an open list may stay empty before its search field is used.
	beforeSearch = 300 * time.Millisecond
)

func isOption(n *snapshot.Node) bool {
	return n.Role == "option" || strings.HasPrefix(n.Role, "menuitem") || n.Role == "treeitem"
}

// offered returns the options of the list in a capture: those inside it, or else those that opening it has shown.
func (l *customList) offered(doc *snapshot.Document) (options []*snapshot.Node) {
	own := doc.Node(l.node.Key)
	if own != nil {
		options = slices.DeleteFunc(slices.Clone(doc.Within(own)), func(n *snapshot.Node) bool { return !isOption(n) && n.Role != "radio" })
	}
	if len(options) > 0 {
		return options
	}
	wasOpen := l.node.States.Has(snapshot.Expanded)
	for _, n := range doc.Nodes {
		if isOption(n) && (wasOpen && n.Role == "option" || l.before.Node(n.Key) == nil) {
			options = append(options, n)
		}
	}
	if len(options) > 0 {
		return options
	}
	return slices.DeleteFunc(snapshot.Compare(l.before, doc).Added(), func(n *snapshot.Node) bool { return n.Name == "" || takesText(n) || n.Class == snapshot.Region })
}

// labelled returns the option with a label. One that has a title and a description goes by its title too.
func labelled(options []*snapshot.Node, label string) *snapshot.Node {
	wanted := snapshot.Canonical(label)
	for _, wording := range []func(*snapshot.Node) string{
		(*snapshot.Node).Label,
		func(n *snapshot.Node) string { title, _, _ := strings.Cut(n.Content(), "\n"); return title },
	} {
		if at := slices.IndexFunc(options, func(n *snapshot.Node) bool { return snapshot.Canonical(wording(n)) == wanted }); at >= 0 {
			return options[at]
		}
	}
	return nil
}

func (l *customList) choose(ctx context.Context) error {
	for _, label := range l.labels {
		if err := l.pick(ctx, label); err != nil {
			return final(err) // input has been sent, so the step must not start again
		}
	}
	// A list of several choices stays open.
	if err := page.Sleep(ctx, 10*poll); err != nil || l.watch.Loading() != "" {
		return err
	}
	doc, err := l.page.capture(ctx, page.CaptureOptions{})
	if err != nil {
		return err
	}
	own := doc.Node(l.node.Key)
	return l.abandon(ctx, nil, own != nil && own.States.Has(snapshot.Expanded))
}

// isChosen reports whether an option is part of the list's value. Some lists call the one under the cursor selected.
func (l *customList) isChosen(option *snapshot.Node, label string) bool {
	several := option.Closest(func(n *snapshot.Node) bool { return n.States.Has(snapshot.Multiple) }) != nil
	chosen := option.States.Has(snapshot.Checked) || option.States.Has(snapshot.Selected) && (several || showsChoice(l.doc, l.node, label))
	l.kept = l.kept || chosen
	return chosen
}

// showsChoice reports whether a label stands in or beside a list, other than as an option on offer.
func showsChoice(doc *snapshot.Document, list *snapshot.Node, label string) bool {
	around := list
	for around.Parent != nil && around.Parent.Box.Height <= list.Box.Height+80 {
		around = around.Parent
	}
	return slices.ContainsFunc(doc.Within(around), func(n *snapshot.Node) bool {
		offer := n.Closest(isOption)
		return (offer == nil || offer.States.Has(snapshot.Selected|snapshot.Checked)) && strings.Contains(snapshot.Gist(n.Name+n.Value), snapshot.Gist(label))
	})
}

func (l *customList) pick(ctx context.Context, label string) error {
	p := l.page
	var opened, searched time.Time
	var search *field
	deadline, _ := ctx.Deadline()
	for {
		doc, err := p.capture(ctx, page.CaptureOptions{})
		if err != nil {
			return err
		}
		options, own := l.offered(doc), doc.Node(l.node.Key)
		option := labelled(options, label)
		waited := time.Since(opened)
		switch typable := l.searchField(doc); {
		case option != nil && l.isChosen(option, label):
			return nil // a click would take it out again
		case option != nil && option.States.Has(snapshot.Disabled):
			return errors.Join(l.abandon(ctx, search, !opened.IsZero()), final(l.usable(doc, option)))
		case option != nil:
			err := l.click(ctx, doc, option)
			if _, moving := errors.AsType[notYet](err); !moving || waited > forOptions && !opened.IsZero() {
				return err
			}
		case opened.IsZero():
			if opened = time.Now(); own != nil && !own.States.Has(snapshot.Expanded) && (len(options) == 0 || !isOption(options[0])) {
				if err := l.click(ctx, doc, own); err != nil {
					return err
				}
			}
		case search == nil && typable != nil && (waited > beforeSearch || len(options) > 0):
			f, err := p.field(ctx, typable.Key)
			if err == nil {
				_, err = l.replace(ctx, f, searchText(label), true)
			}
			if search, searched = &f, time.Now(); err != nil {
				return err
			}
		case time.Until(deadline) < 3*quietSpell && waited > beforeSearch || waited > forOptions && time.Since(searched) > forOptions && !l.isFetching(ctx):
			var offered []string
			for _, n := range options {
				offered = append(offered, n.Label())
			}
			return errors.Join(l.abandon(ctx, search, true), l.noSuchOption(label, offered))
		}
		if err := page.Sleep(ctx, 4*poll); err != nil {
			return err
		}
	}
}

// searchText is what to type for an option. One such as `Create "red"` is made from the text that it quotes.
func searchText(label string) string {
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(label), `"`)
	verb, _, _ := strings.Cut(strings.ToLower(label), " ")
	if len(parts) == 3 && slices.Contains([]string{"add", "create", "new", "use"}, verb) {
		return parts[1]
	}
	return label
}

func (l *customList) isFetching(ctx context.Context) bool {
	pulse, err := l.watch.Pulse(ctx)
	return err == nil && (len(pulse.Pending) > 0 || pulse.Stirring)
}

// searchField is the text field that has the focus once the list is open, if it is the list's.
func (l *customList) searchField(doc *snapshot.Document) *snapshot.Node {
	n := doc.Focused()
	if n == nil || n.Tag != "input" || !takesText(n) || n.States.Has(snapshot.Readonly) {
		return nil
	}
	if was := l.before.Focused(); was != nil && was.Key == n.Key && n.Key != l.field.key {
		return nil
	}
	return n
}

// abandon takes back a search and closes the list.
func (l *customList) abandon(ctx context.Context, search *field, open bool) error {
	if search != nil {
		if now, err := l.page.field(ctx, search.key); err == nil && now.Kind == "text" {
			if _, err := l.replace(ctx, now, search.Value, false); err != nil {
				return final(err)
			}
		}
	}
	if !open {
		return nil
	}
	// With no list open, Escape would close the dialog around it.
	if doc, err := l.page.capture(ctx, page.CaptureOptions{}); err != nil || len(l.offered(doc)) == 0 {
		return err
	}
	if err := l.page.tab().PressNamed(ctx, "Escape"); err != nil {
		return err
	}
	if err := page.Sleep(ctx, quietSpell); err != nil {
		return err
	}
	doc, err := l.page.capture(ctx, page.CaptureOptions{})
	if err != nil {
		return err
	}
	if own := doc.Node(l.node.Key); own != nil && own.States.Has(snapshot.Expanded) && !l.node.States.Has(snapshot.Expanded) {
		return final(l.click(ctx, doc, own))
	}
	return nil
}

// verify looks for each label in or near the list, or else for any sign that the page took the choice.
func (l *customList) verify() error {
	own := l.after.Node(l.node.Key)
	if own == nil {
		return nil
	}
	for _, label := range l.labels {
		shows := l.kept || showsChoice(l.after, own, label)
		option := labelled(l.offered(l.after), label)
		stillOffered := option != nil && isOption(option) && !option.States.Has(snapshot.Selected|snapshot.Checked) && len(l.pulse.Restyled) == 0
		if !shows && (!l.changed() && len(l.pulse.Restyled) == 0 || stillOffered && len(l.diff.Added()) == len(l.offered(l.after))) {
			return &NotAppliedError{l.named(), "did not take " + snapshot.Quote(label), "the option was clicked; the page may not allow it now"}
		}
	}
	return nil
}
