package page

import (
	"context"
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Aim is where a pointer reaches an element, in the tab's viewport, or what is in the way.
type Aim struct {
	Reached bool
	X, Y    float64
	// Obstacle is the element in the way and all that hold it. It is empty if the target cannot be brought on screen.
	Obstacle []snapshot.Key
	Scrolled bool

	key     snapshot.Key
	purpose Purpose
	guarded bool
	// worlds are the target's document and those around it.
	worlds []*world
}

type pageAim struct {
	Reached  bool    `json:"reached"`
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Obstacle []int32 `json:"obstacle"`
}

// Purpose is what an element is aimed at for.
type Purpose int

// A pointer must reach the element itself, but a drop may land on anything in it, or on the thing being dragged.
// ToClick promises a click at once, and so saves a round trip by putting up its guard too.
const (
	ToReach Purpose = iota
	ToClick
	ToDrop
)

// Aim finds a point at which an element can be clicked. If there is none where the page is now, it scrolls,
// also to get the element out from under a fixed header or footer. Where that fails too, it scrolls back.
func (t *Tab) Aim(ctx context.Context, key snapshot.Key, purpose Purpose) (*Aim, error) {
	w, err := t.worldAt(key.Document)
	if err != nil {
		return nil, err
	}
	aim := &Aim{key: key, purpose: purpose, worlds: []*world{w}}
	for w.parent != nil {
		if w, err = t.worldOf(ctx, w.parent); err != nil {
			return nil, err
		}
		aim.worlds = append(aim.worlds, w)
	}
	if purpose == ToClick && len(aim.worlds) == 1 {
		w.queue("guardClick", key.ID)
		defer func() {
			if aim.guarded = aim.Reached; !aim.guarded {
				send[any](w, "endGuard")
			}
		}()
	}
	var obstacle []snapshot.Key
	for _, alignment := range []string{"", "center", "end", "start"} {
		if aim.Scrolled = alignment != ""; aim.Scrolled && len(aim.worlds) > 1 {
			if err := aim.revealFrames(ctx, alignment); err != nil {
				return nil, err
			}
		}
		if err := aim.take(ctx, alignment); err != nil || aim.Reached {
			return aim, err
		}
		if len(obstacle) == 0 {
			obstacle = aim.Obstacle
		}
	}
	aim.Obstacle = obstacle
	send[any](aim.worlds[0], "scrollBack")
	return aim, nil
}

// revealFrames scrolls a target in a frame into view. Other processes follow only after a frame or two, and so
// does the browser's map of where to send input.
func (a *Aim) revealFrames(ctx context.Context, alignment string) error {
	send[any](a.worlds[0], "reveal", a.key.ID, alignment)
	for _, w := range slices.Concat(a.worlds[len(a.worlds)-1:], a.worlds) {
		if _, err := send[any](w, "nextFrame").wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *Aim) take(ctx context.Context, alignment string) error {
	inner := a.worlds[0]
	found, err := send[pageAim](inner, "aim", a.key.ID, alignment, a.purpose == ToDrop).wait(ctx)
	for _, outer := range a.worlds[1:] {
		if err != nil || !found.Reached {
			break
		}
		var owner int32
		if owner, err = outer.ownerOf(ctx, inner.frame); err == nil {
			found, err = send[pageAim](outer, "aimThrough", owner, found.X, found.Y).wait(ctx)
		}
		inner = outer
	}
	a.Reached, a.X, a.Y, a.Obstacle = found.Reached, found.X, found.Y, nil
	for _, id := range found.Obstacle {
		a.Obstacle = append(a.Obstacle, snapshot.Key{Document: inner.document, ID: id})
	}
	return err
}

// mouseEvent is the protocol's, except that a wheel's zero delta is sent, as it must be.
type mouseEvent struct {
	Type    string  `json:"type"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Button  string  `json:"button,omitzero"`
	Buttons int     `json:"buttons"`
	Clicks  int     `json:"clickCount"`
	DeltaX  float64 `json:"deltaX"`
	DeltaY  float64 `json:"deltaY"`
}

type sentInput = cdp.Reply[protocol.Empty]

func (t *Tab) mouse(event mouseEvent) sentInput {
	return cdp.Send(t.session, protocol.Command[mouseEvent, protocol.Empty]{Method: input.DispatchMouseEvent.Method}, event)
}

func awaitInput(ctx context.Context, sent ...sentInput) error {
	for _, reply := range sent {
		if _, err := reply.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Outcome is what became of guarded input.
type Outcome string

// The outcomes. Input that was stopped reached nothing.
const (
	Landed  Outcome = "landed"
	Stopped Outcome = "stopped"
	Unseen  Outcome = "unseen"
)

// guarded sends input while the documents watch where it lands. With no guard named, one is up already.
// A watch that is given must take its pulse next.
func (t *Tab) guarded(ctx context.Context, worlds []*world, guard string, id int32, watch *Watch, sendInput func() error) (Outcome, error) {
	// Input does not queue behind calls into the page, so the guards must be up first.
	var armed []pending[any]
	for _, w := range worlds {
		if guard != "" {
			armed, id = append(armed, send[any](w, guard, id)), 0
		}
	}
	var err error
	for _, reply := range armed {
		if err == nil {
			_, err = reply.wait(ctx)
		}
	}
	delivered := err == nil
	if delivered {
		err = sendInput()
	}
	var ended []pending[Outcome]
	for _, w := range worlds {
		ended = append(ended, send[Outcome](w, "endGuard"))
	}
	if !delivered {
		return Stopped, err
	}
	if err != nil {
		return Landed, err
	}
	if watch != nil {
		watch.AskAhead()
	}
	// Only input that has landed makes the page leave, and then it answers nothing until the next one is there.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		if t.browser.await(ctx, t.navigating) == nil {
			cancel()
		}
	}()
	outcome := Unseen
	for _, reply := range ended {
		own, err := reply.wait(ctx)
		if err != nil || own == Landed {
			return Landed, nil
		}
		if own == Stopped {
			outcome = Stopped
		}
	}
	return outcome, nil
}

// Click clicks once or twice where it was aimed. A watch that is given must take its pulse next.
func (t *Tab) Click(ctx context.Context, aim *Aim, clicks int, watch *Watch) (Outcome, error) {
	guard := "guardClick"
	if aim.guarded {
		guard = ""
	}
	return t.guarded(ctx, aim.worlds, guard, aim.key.ID, watch, func() error {
		// The events go out together: awaiting each one costs a frame.
		sent := []sentInput{t.mouse(mouseEvent{Type: "mouseMoved", X: aim.X, Y: aim.Y})}
		for click := 1; click <= clicks; click++ {
			sent = append(sent,
				t.mouse(mouseEvent{Type: "mousePressed", X: aim.X, Y: aim.Y, Button: "left", Buttons: 1, Clicks: click}),
				t.mouse(mouseEvent{Type: "mouseReleased", X: aim.X, Y: aim.Y, Button: "left", Clicks: click}))
		}
		return awaitInput(ctx, sent...)
	})
}

// Hover moves the pointer to where it was aimed.
func (t *Tab) Hover(ctx context.Context, aim *Aim) error {
	return awaitInput(ctx, t.mouse(mouseEvent{Type: "mouseMoved", X: aim.X, Y: aim.Y}))
}

// Wheel turns the wheel over a point.
func (t *Tab) Wheel(ctx context.Context, x, y, across, down float64) error {
	return awaitInput(ctx, t.mouse(mouseEvent{Type: "mouseMoved", X: x, Y: y}), t.mouse(mouseEvent{Type: "mouseWheel", X: x, Y: y, DeltaX: across, DeltaY: down}))
}

// Drag presses where it was aimed, and lets go where aimDrop says once the drag has begun.
func (t *Tab) Drag(ctx context.Context, from *Aim, aimDrop func() (*Aim, error)) (Outcome, error) {
	// The browser would hand a native drag to the system, so it is taken over and played back.
	dragged := make(chan *input.DragData, 1)
	cdp.On(t.session, input.DragIntercepted, func(e input.EventDragIntercepted) {
		select {
		case dragged <- e.Data:
		default:
		}
	})
	cdp.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer cdp.Send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})

	x, y := from.X, from.Y
	release := func() error {
		return awaitInput(ctx, t.mouse(mouseEvent{Type: "mouseReleased", X: x, Y: y, Button: "left", Clicks: 1}))
	}
	outcome, err := t.guarded(ctx, from.worlds, "guardClick", from.key.ID, nil, func() error {
		return awaitInput(ctx, t.mouse(mouseEvent{Type: "mouseMoved", X: x, Y: y}), t.mouse(mouseEvent{Type: "mousePressed", X: x, Y: y, Button: "left", Buttons: 1, Clicks: 1}))
	})
	if err != nil {
		return outcome, err
	}
	var to *Aim
	if outcome == Landed {
		// The drag must begin before any scrolling takes its source away.
		if err = awaitInput(ctx, t.mouse(mouseEvent{Type: "mouseMoved", X: x + 4, Y: y + 4, Button: "left", Buttons: 1})); err == nil {
			to, err = aimDrop()
		}
	}
	if to == nil {
		_ = release() // the first error is the one to tell
		return outcome, err
	}

	const steps = 8
	var data *input.DragData
	drag := func(kind input.DispatchDragEventType) error {
		return cdp.Do(ctx, t.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: x, Y: y, Data: data})
	}
	// The last step is taken twice: sortable lists act on a move within the target.
	for step := 1; step <= steps+1 && err == nil; step++ {
		share := float64(min(step, steps)) / steps
		x, y = from.X+(to.X-from.X)*share, from.Y+(to.Y-from.Y)*share
		select {
		case data = <-dragged:
			if err := drag(input.DispatchDragEventTypeDragEnter); err != nil {
				return Landed, err
			}
		default:
		}
		if data == nil {
			err = awaitInput(ctx, t.mouse(mouseEvent{Type: "mouseMoved", X: x, Y: y, Button: "left", Buttons: 1}))
		} else if step >= steps {
			err = drag(input.DispatchDragEventTypeDragOver)
		}
		if step >= steps && err == nil {
			err = Sleep(ctx, 60*time.Millisecond) // they look where the pointer is only now and then
		}
	}
	if data != nil && err == nil {
		err = drag(input.DispatchDragEventTypeDrop)
	}
	if err != nil {
		return Landed, err
	}
	return Landed, release()
}
