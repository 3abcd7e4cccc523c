package pagelens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/secret"
	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

// Event is something that happened beside the page's content: an alert, a dialog, a download, a new tab,
// a failed request, an uncaught error, a form that refused to submit, or a file chooser.
type Event = page.Event

// Change is what an action did.
type Change struct {
	// Text is the whole reply, as a model reads it.
	Text string `json:"text"`
	// Element is what was acted on.
	Element Element `json:"element,omitzero"`
	// Changed is false only if the page did nothing that could be seen.
	Changed bool `json:"changed"`
	// Navigated says that the tab shows another page.
	Navigated bool    `json:"navigated"`
	Title     string  `json:"title"`
	URL       string  `json:"url"`
	Events    []Event `json:"events"`
	// Pending names what the page was still busy with when settling gave up.
	Pending []string `json:"pending"`
	// Dialog waits for an answer, if it is set.
	Dialog *Dialog `json:"dialog,omitzero"`
	// Page is the tab to go on in: a new one that the action opened, or else the same.
	Page *Page `json:"-"`

	view *snapshot.View
}

func (c *Change) String() string { return c.Text }

// Items returns what appeared or changed, or the new page, as a tree.
func (c *Change) Items() []*Item {
	if c.view == nil {
		return []*Item{}
	}
	return c.view.Items()
}

func (c *Change) eventLines() string {
	var lines []string
	for _, event := range c.Events {
		lines = append(lines, event.Text)
	}
	if len(c.Pending) > 0 {
		pending := requestList(c.Pending[:min(3, len(c.Pending))], c.URL)
		if more := len(c.Pending) - 3; more > 0 {
			pending += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, "Still pending: "+pending)
	}
	return joinLines(lines...)
}

// requestList gives only the path of a request to the page's own site.
func requestList(requests []string, address string) string {
	list := strings.Join(requests, ", ")
	if site := secret.Site(address); strings.HasPrefix(site, "http") {
		return strings.ReplaceAll(list, " "+site+"/", " /")
	}
	return list
}

// begin starts a reply with its verdict, which is led by what came after the last one.
func (s *step) begin() (change *Change, verdict string) {
	p := s.page
	change = &Change{Page: p, Pending: slices.Compact(s.pending), Events: p.tab().TakeEvents()}
	if verdict = s.verdict; s.node != nil {
		change.Element = s.named()
		told := change.Element
		if s.options.terse && told.Ref != 0 {
			if told.item = fmt.Sprint("@", told.Ref); s.target.ref != nil {
				told.Context = ""
			}
		}
		if s.stateful && s.comparison != nil && s.diff != nil {
			if now := s.current(); now != nil && isControl(now) {
				if ref := p.refs.Show(s.after, now); !s.options.terse || s.asTold == nil || !s.asTold(now) || now.States.Has(snapshot.Invalid) {
					told.item = snapshot.DescribeState(now, ref)
				}
				change.Changed = !s.diff.Empty()
				s.diff.Omit(now)
			}
		}
		verdict += " " + told.String()
	}
	if late := s.late(); late != "" {
		verdict = joinLines("Since the last reply:", late, verdict)
	}
	return change, verdict
}

// current is the target in the latest capture, or nil.
func (s *step) current() *snapshot.Node {
	if scope, _ := s.page.refs.Resolve(s.after, s.named().Ref); scope.Node != nil {
		return scope.Node
	}
	return s.after.Node(s.node.Key)
}

// late shows what changed between the last reply and this action.
func (s *step) late() string {
	p := s.page
	if p.settled == nil || s.before == nil || s.before == p.settled || s.options.quiet {
		return ""
	}
	c := compare(p.settled, s.before)
	if p.settled = s.before; c.diff == nil {
		return "URL: " + snapshot.BareURL(s.before.URL)
	}
	if !c.changed() {
		return ""
	}
	view, err := c.render(p.refs, snapshot.Options{Budget: s.options.limit() / 4})
	if err != nil {
		return "(the page changed)"
	}
	return view.Text
}

// heldUp is the reply of a step that has opened a dialog.
func (s *step) heldUp(dialog *Dialog) *Change {
	s.comparison = nil
	change, verdict := s.begin()
	change.Changed, change.Dialog = true, dialog
	change.Events = append(change.Events, Event{Kind: page.EventDialog, Text: fmt.Sprintf("Dialog: %s; %s", dialog.String(), dialogAdvice(dialog))})
	change.Text = joinLines(verdict, change.eventLines())
	return change
}

// closedTab is the reply of a step after which the tab has closed itself.
func (s *step) closedTab(ctx context.Context) (*Change, error) {
	s.comparison = nil
	change, verdict := s.begin()
	change.Changed, change.Page = true, s.page.browser.Current()
	text := "The tab has closed."
	if change.Page != nil {
		text = fmt.Sprintf("The tab has closed; tab %d is the current one.", change.Page.number)
	}
	change.Events = append(change.Events, Event{Kind: page.EventTab, Text: text})
	change.Text = joinLines(verdict, change.eventLines())
	if change.Page != nil && !s.options.quiet {
		if view, err := change.Page.Diff(context.WithoutCancel(ctx), Budget(s.options.limit()/2)); err == nil {
			change.Text = joinLines(change.Text, view.Text)
		}
	}
	return change, nil
}

// report builds the reply of a step that has settled.
func (s *step) report(ctx context.Context) (*Change, error) {
	p := s.page
	change, verdict := s.begin()
	if s.comparison == nil {
		change.Changed, change.Text = true, joinLines(verdict, change.eventLines())
		return change, nil
	}
	p.roamed = p.roamed || s.diff == nil || s.movedView() || p.scrolledUnseen(s.before)
	p.settled, p.acted = s.after, s.verdict != ""
	change.Title, change.URL, change.Navigated = s.after.Title, s.after.URL, s.diff == nil
	if failed := p.tab().LoadFailure(); failed != nil && change.Navigated {
		return nil, &NavigationError{s.after.URL, failed.Reason}
	}
	s.tellEffect(ctx)
	s.addEvents(change)
	if popups := p.tab().TakePopups(); len(popups) > 0 {
		return s.reportPopups(ctx, change, verdict, popups)
	}

	s.revealIf(s.movedView())
	aside := joinLines(s.passingLines(), s.focusLine(), change.eventLines())
	change.Changed = change.Changed || s.changed() || s.movedView() || aside != ""
	if !change.Changed && !s.stateful {
		aside, change.Changed = s.faintEffects()
	}
	if s.options.quiet {
		if change.Navigated && s.options.terse {
			verdict = cmp.Or(verdict, "opened") + s.whereTo()
		} else if change.Navigated {
			aside = joinLines("URL: "+snapshot.BareURL(change.URL), aside)
		}
		change.Text = joinLines(verdict, aside)
		return change, nil
	}
	if p.viewed != nil && change.Navigated {
		s.comparison.before = p.viewed // only what the caller has seen is folded as a repeat
	}
	o := s.options.Options
	o.Onward = p.acted
	o.Spent += tokens.Count(verdict) + tokens.Count(aside) + 2
	view, err := s.render(p.refs, o)
	if _, small := errors.AsType[*snapshot.BudgetError](err); small && s.verdict != "" {
		// The action is done, so this is no failure.
		change.Text = joinLines(verdict, "(what changed does not fit the budget)", aside)
		return change, nil
	} else if err != nil {
		return nil, err
	}
	p.saw(s.after, s.options)
	change.view = view
	if change.Navigated {
		change.Text = joinLines(verdict, aside, view.Text)
	} else {
		change.Text = joinLines(verdict, view.Text, aside)
	}
	return change, p.stamp(ctx, s.options, view.Shown)
}

// longQuery is the length from which a query is mostly the page's own bookkeeping.
const longQuery = 40

// whereTo says in few tokens which page a step has led to, unless that is the one asked for.
func (s *step) whereTo() (text string) {
	if address := s.after.URL; address != s.from {
		if site := secret.Site(address); site == secret.Site(s.from) {
			address = strings.TrimPrefix(address, site)
		}
		if path, query, _ := strings.Cut(address, "?"); len(query) > longQuery {
			text = " → " + snapshot.BareURL(path) + "?…"
		} else {
			text = " → " + snapshot.BareURL(address)
		}
	} else if s.verdict != "" {
		text = " → the same address"
	}
	if s.after.Status >= 400 {
		text += fmt.Sprint(" Status: ", s.after.Status)
	}
	return text
}

func (s *step) addEvents(change *Change) {
	var problems []string
	for _, field := range s.pulse.Invalid[:min(5, len(s.pulse.Invalid))] {
		if n := s.after.Node(field.Key); n != nil {
			problems = append(problems, fmt.Sprintf("%v says %s", s.page.element(s.after, n), snapshot.Quote(field.Problem)))
		}
	}
	if len(problems) > 0 {
		change.Events = append(change.Events, Event{Kind: page.EventInvalid, Text: "Form not submitted: " + strings.Join(problems, ", ")})
	}
	if s.page.tab().TakeChooser() != nil {
		change.Events = append(change.Events, Event{Kind: page.EventChooser, Text: "It asks for a file: use `upload` on it instead."})
	}
}

// reportPopups makes the newest of the tabs that a step has opened the current one, and shows it.
func (s *step) reportPopups(ctx context.Context, change *Change, verdict string, popups []*page.Tab) (*Change, error) {
	for _, tab := range popups {
		change.Page = s.page.browser.pageOf(tab)
		change.Events = append(change.Events, Event{Kind: page.EventTab, Text: fmt.Sprintf("New tab: %d", change.Page.number)})
	}
	change.Events[len(change.Events)-1].Text += ", now the current one"
	change.Page.Activate()
	o := *s.options
	o.Spent = tokens.Count(joinLines(verdict, change.eventLines())) + 1
	opened, err := change.Page.arrive(ctx, &o)
	if _, gone := errors.AsType[*GoneError](err); gone || errors.Is(change.Page.tab().Ended(), page.ErrTabClosed) {
		// It was only there to start a download, or to send something.
		change.Page, change.Changed = s.page, true
		change.Events = append(change.Events[:len(change.Events)-1], s.page.tab().TakeEvents()...)
		change.Events = append(change.Events, Event{Kind: page.EventTab, Text: "A tab opened and closed again."})
		change.Text = joinLines(verdict, change.eventLines())
		return change, nil
	} else if err != nil {
		opened = &Change{Text: "It cannot be shown: " + err.Error()}
	}
	text := joinLines(verdict, change.eventLines(), opened.Text)
	opened.Text, opened.Element, opened.Page = text, change.Element, change.Page
	opened.Changed, opened.Events = true, append(change.Events, opened.Events...)
	return opened, nil
}

// passingLines tells of the messages that came and went.
func (s *step) passingLines() string {
	if s.diff == nil {
		return ""
	}
	var lines []string
	for _, between := range s.passing {
		if between == s.after {
			continue
		}
		for _, n := range prefer(snapshot.Passing(s.before, between, s.after), (*snapshot.Node).IsNotice) {
			if snapshot.SaysLoading(n.Label()) && (s.stateful || s.changed()) {
				continue
			}
			line := snapshot.Quote(snapshot.Shorten(n.Label(), 160))
			if n.Class == snapshot.Region {
				line = fmt.Sprintf("@%d [%s] %s", s.page.refs.Show(between, n), n.Kind(), line)
			}
			if line = "+ " + line + " gone"; !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return joinLines(lines[max(0, len(lines)-3):]...)
}

// focusLine tells where the focus has gone, if that is all that happened.
func (s *step) focusLine() string {
	if s.changed() {
		return ""
	}
	now, was := s.after.Focused(), s.before.Focused()
	if now == nil || was != nil && was.Key == now.Key || s.node != nil && (s.node.Key == now.Key || s.stateful) {
		return ""
	}
	return fmt.Sprintf("~ %v focused", s.page.element(s.after, now))
}

// faintEffects says what there is to say when no text or control has changed, and whether that is a change.
func (s *step) faintEffects() (text string, changed bool) {
	var lines []string
	if len(s.pulse.Restyled) > 0 {
		lines = append(lines, "no text or control changed, but the look did")
		for _, key := range s.pulse.Restyled {
			if n := s.after.Node(key); n != nil && n.Leaves > 0 && n.Leaves < 6 && len(lines) < 4 && !s.options.quiet {
				lines = append(lines, fmt.Sprintf("~ %v restyled", s.page.element(s.after, n)))
			}
		}
	}
	if len(s.pulse.Sent) > 0 {
		lines = append(lines, "nothing shows it, but the page sent "+requestList(slices.Compact(s.pulse.Sent), s.after.URL))
	}
	if len(lines) > 0 {
		return joinLines(lines...), true
	}
	if s.pulse.Due >= 0 {
		return fmt.Sprintf("nothing yet; the page has set a timer that is due in %.1f s", s.pulse.Due.Seconds()), false
	}
	return s.noChange(), false
}
