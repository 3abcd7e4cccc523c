package pagelens

import (
	"context"
	"errors"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

const (
	// settleLimit is when settling gives up.
	settleLimit = 3 * time.Second
	// startLimit is when it gives up on a new page that is busy with its own scripts.
	startLimit = 2 * settleLimit
	// shortTimer is the longest timer to wait for once there is an effect. A longer one usually hides a toast.
	shortTimer = time.Second
	// quietSpell is how long a page must do nothing before "no change" is said, or a timer of unknown length is
	// given up on. Work that goes through a worker or a socket leaves no other sign.
	quietSpell = 300 * time.Millisecond
	// emptySpell is how long a new page that shows nothing is given to draw itself.
	emptySpell = time.Second
	// twoBeats is how long a clock may take to show that it is one.
	twoBeats = 2200 * time.Millisecond
	poll     = 5 * time.Millisecond
)

// settlement is what a page did after an action.
type settlement struct {
	// comparison is nil if the page did not answer.
	*comparison
	pulse   page.Pulse
	pending []string
	// prompted says that the action was seen to set something off.
	prompted bool
	// passing are the messages that appeared meanwhile, by the capture that has them.
	passing []*snapshot.Document
}

// allowance is the time to settle in. Its end moves towards the latest while a new page keeps a pulse waiting.
type allowance struct{ end, latest time.Time }

// pulse fails with context.DeadlineExceeded once the time is up.
func (a *allowance) pulse(ctx context.Context, watch *page.Watch) (page.Pulse, error) {
	starting, asked, deadline := watch.Navigated, time.Now(), a.end
	if starting {
		deadline = a.latest
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	pulse, err := watch.Pulse(ctx)
	if held := time.Since(asked); starting && held > 10*poll {
		a.end = a.end.Add(min(held, a.latest.Sub(a.end)))
	}
	if err == nil && time.Now().After(a.end) {
		err = context.DeadlineExceeded
	}
	return pulse, err
}

// settle waits until the page has done all that the action set off, and captures it.
func (s *step) settle(ctx context.Context) error {
	start := time.Now()
	deadline, _ := ctx.Deadline()
	longest := min(startLimit, time.Until(deadline)*3/4)
	allowed := allowance{start.Add(min(settleLimit, longest)), start.Add(longest)}

	s.settlement = settlement{}
	s.watch.AskAhead()
	var nextGlance time.Time
	mutations, calm := 0, false // at the last capture
	for first := true; ; first = false {
		pulse, err := allowed.pulse(ctx, s.watch)
		if errors.Is(err, context.DeadlineExceeded) {
			return s.giveUp(ctx)
		} else if err != nil {
			return err
		}
		s.pulse = pulse
		s.prompted = s.prompted || first && pulse.Mutations > 0 || pulse.Timer >= 0 || pulse.Unknown || len(pulse.Sent) > 0
		quiet := min(time.Since(start), pulse.StillFor) >= quietSpell
		busy := len(pulse.Pending) > 0 || pulse.Stirring || pulse.Timer >= 0 && pulse.Timer <= shortTimer || pulse.Unknown && time.Since(start) < quietSpell
		stale := pulse.Mutations != mutations
		// While it is busy the page gets a glance now and then, for a message that will be gone by the end.
		glance := busy && stale && !s.watch.Navigated && time.Now().After(nextGlance) && len(s.passing) < 8
		if glance || !busy && (stale || !calm || quiet) {
			started := time.Now()
			// The watch sees what is added to a page without frames. Before "no change" all is searched anyway.
			sameRoots := !quiet && !pulse.Grown && !s.watch.Navigated && s.before != nil && !s.before.HasFrames()
			if err := s.captureAfter(ctx, page.CaptureOptions{SameRoots: sameRoots}); err != nil {
				return err
			}
			mutations, calm, nextGlance = pulse.Mutations, !busy, time.Now().Add(max(50*time.Millisecond, 3*time.Since(started)))
			if glance && s.diff != nil && !s.diff.Empty() {
				s.passing = append(s.passing, s.after)
			}
			if !busy && s.isOver(quiet, time.Since(start), time.Until(allowed.end)) && !s.mayBeTicker(ctx, time.Since(start)) {
				return nil
			}
		}
		pause := poll
		if quiet {
			pause = 10 * poll
		}
		if err := page.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// isOver decides, at a moment when the page is not busy, whether there is anything left to wait for.
func (s *step) isOver(quiet bool, elapsed, left time.Duration) bool {
	if s.diff == nil {
		return s.after.Root.Leaves > 0 || elapsed > emptySpell || s.after.URL == "about:blank" && s.before != nil
	}
	effect := s.stateful || s.changed() || s.pulse.Told || len(s.pulse.Invalid) > 0 || len(s.passing) > 0 || s.movedView()
	return effect || quiet && (s.pulse.Due < 0 || s.pulse.Due > left)
}

// mayBeTicker reports whether all that has changed is a number that may have been ticking unnoticed on a new page.
// Its next beat will tell.
func (s *step) mayBeTicker(ctx context.Context, elapsed time.Duration) bool {
	if s.prompted || s.stateful || s.diff == nil || elapsed > twoBeats || !s.diff.OnlyNumbers() {
		return false
	}
	isNew, _ := page.Ask[bool](ctx, s.page.tab(), s.after.Root.Key, "adoptTickers") // if it fails, so does the next pulse
	return isNew
}

// movedView reports whether the action itself has scrolled the page.
func (s *step) movedView() bool {
	return s.comparison.scrolled() && (!s.scrolled || s.moved())
}

func (s *step) captureAfter(ctx context.Context, options page.CaptureOptions) error {
	options.URLs = s.options.capture().URLs
	after, err := s.page.capture(ctx, options)
	if err == nil {
		s.comparison = compare(s.before, after)
	}
	return err
}

// giveUp names what is still pending, and captures the page if it answers.
func (s *step) giveUp(ctx context.Context) error {
	if address := s.watch.Loading(); address != "" {
		s.comparison, s.pending = nil, []string{"loading " + snapshot.BareURL(s.page.withoutSecrets(address))}
		return nil
	}
	switch s.pending = s.pulse.Pending; {
	case len(s.pending) > 0:
	case (s.pulse.Stirring || s.pulse.StillFor < quietSpell) && s.pulse.Mutations > 0:
		s.pending = []string{"the page is still changing"}
	default:
		s.pending = []string{"the page's scripts"}
	}
	err := s.captureAfter(ctx, page.CaptureOptions{})
	if errors.Is(err, context.DeadlineExceeded) && s.before != nil {
		return errNoAnswer
	}
	return err
}
