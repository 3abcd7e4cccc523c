package pagelens

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Condition is a state of the page to wait for.
type Condition struct {
	// what completes "waiting for …".
	what string
	// test returns the verdict once the state is reached, and else "".
	test func(context.Context, *Page) (verdict string, err error)
}

func matching(what string, target Target, test func(p *Page, doc *snapshot.Document, seen []*snapshot.Node) string) Condition {
	return Condition{fmt.Sprint(target, what), func(ctx context.Context, p *Page) (string, error) {
		found, err := p.locateAll(ctx, target, search{partial: true, diffed: true})
		if err != nil {
			return "", err
		}
		return test(p, found.doc, target.picked(slices.DeleteFunc(found.nodes, (*snapshot.Node).IsUnseen))), nil
	}}
}

// Visible holds once a target can be seen. A part of a name is enough.
func Visible(target Target) Condition {
	return matching(" to appear", target, func(p *Page, doc *snapshot.Document, seen []*snapshot.Node) string {
		if len(seen) == 0 {
			return ""
		}
		return fmt.Sprint("found ", p.element(doc, seen[0]))
	})
}

// Enabled holds once a control can be seen and used.
func Enabled(target Target) Condition {
	return matching(" to be enabled", target, func(p *Page, doc *snapshot.Document, seen []*snapshot.Node) string {
		seen = prefer(prefer(seen, isControl), func(n *snapshot.Node) bool { return snapshot.Canonical(n.Name) == snapshot.Canonical(target.seen.Text) })
		for _, n := range seen {
			if !n.States.Has(snapshot.Disabled | snapshot.Inert) {
				return fmt.Sprint(p.element(doc, n), " is enabled")
			}
		}
		return ""
	})
}

// Gone holds once a target cannot be seen.
func Gone(target Target) Condition {
	verdict := fmt.Sprint(target, " is gone")
	c := matching(" to go", target, func(_ *Page, _ *snapshot.Document, seen []*snapshot.Node) string {
		if len(seen) > 0 {
			return ""
		}
		return verdict
	})
	return Condition{c.what, func(ctx context.Context, p *Page) (string, error) {
		reached, err := c.test(ctx, p)
		if stale, ok := errors.AsType[*RefError](err); ok && p.refs.Issued(stale.Ref) {
			return verdict, nil
		}
		return reached, err
	}}
}

// HasText holds once the page shows a text anywhere, also across links and markup.
func HasText(text string) Condition {
	return Condition{"the text " + snapshot.Quote(text), func(ctx context.Context, p *Page) (string, error) {
		doc, err := p.capture(ctx, page.CaptureOptions{})
		if err != nil || !strings.Contains(snapshot.Canonical(doc.Root.Content()+" ."), snapshot.Canonical(text)) {
			return "", err
		}
		return "found " + snapshot.Quote(text), nil
	}}
}

// AtURL holds once the address matches a pattern, in which * stands for any text. Without a * a part is enough.
func AtURL(pattern string) Condition {
	expression := regexp.QuoteMeta(pattern)
	if strings.Contains(pattern, "*") {
		expression = strings.ReplaceAll(expression, `\*`, ".*") + "$"
	}
	matches := regexp.MustCompile(strings.ToValidUTF8(expression, "")).MatchString
	return Condition{"the address " + snapshot.Quote(pattern), func(ctx context.Context, p *Page) (string, error) {
		_, address, err := p.tab().Location(ctx)
		if err != nil || !matches(address) {
			return "", err
		}
		return "reached " + snapshot.BareURL(p.withoutSecrets(address)), nil
	}}
}

// idleSpell is how long a page must do nothing to count as idle.
const idleSpell = 500 * time.Millisecond

// Idle holds once the page has had no request open and no change for half a second. Polling and clocks do not count.
func Idle() Condition {
	return Condition{"the page to be idle", func(ctx context.Context, p *Page) (string, error) {
		watch := p.tab().WatchAll()
		defer watch.End()
		var pending []string
		for busyAt := time.Now(); ; {
			pulse, err := watch.Pulse(ctx)
			if err == nil {
				if pending = pulse.Pending; len(pending) > 0 {
					busyAt = time.Now()
				}
				if min(time.Since(busyAt), pulse.StillFor) >= idleSpell {
					return "idle", nil
				}
				err = page.Sleep(ctx, 4*poll)
			}
			if errors.Is(err, context.DeadlineExceeded) {
				return "", &TimeoutError{"the page to be idle: " + strings.Join(append(pending, "it keeps changing")[:max(1, min(3, len(pending)))], ", "), "wait for a text or an element instead"}
			} else if err != nil {
				return "", err
			}
		}
	}}
}

// Wait returns once a condition holds, and replies with what has changed since the last reply.
func (p *Page) Wait(ctx context.Context, condition Condition, options ...Option) (*Change, error) {
	return onPage(ctx, p, func(ctx context.Context) (*Change, error) {
		s := &step{action: action{stateful: true}, page: p, options: gather(options), before: p.settled}
		err := persist(ctx, func() (err error) {
			p.tab().Forget() // so only the capture that met the condition can serve for the reply too
			if s.verdict, err = condition.test(ctx, p); err != nil || s.verdict != "" {
				return err
			}
			return notYet(func() error {
				return &TimeoutError{condition.what, "take a snapshot to see what the page shows, or allow longer with --timeout"}
			})
		})
		if err == nil {
			err = p.tab().AwaitParsed(ctx)
		}
		if err == nil {
			err = s.captureAfter(ctx, page.CaptureOptions{Reuse: true})
		}
		if err != nil {
			return nil, err
		}
		return s.report(ctx)
	})
}

// Always holds at once. Waiting for it only tells what has happened since the last reply.
func Always(verdict string) Condition {
	return Condition{test: func(context.Context, *Page) (string, error) { return verdict, nil }}
}
