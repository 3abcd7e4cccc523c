package command

import (
	"context"
	"time"

	"github.com/pagelens/pagelens"
)

type waitArgs struct {
	What    string `arg:"[MS|TARGET]"`
	Gone    bool   `flag:"gone" help:"until the target can no longer be seen"`
	Enabled bool   `flag:"enabled" help:"until the target can be used"`
	Text    string `flag:"text" value:"TEXT" help:"until the page shows this text"`
	URL     string `flag:"url" value:"GLOB" help:"until the address matches; * stands for any text"`
	Idle    bool   `flag:"idle" help:"until the page has no request open and has stopped changing"`
	Narrowing
	Replying

	pause     Duration
	condition pagelens.Condition
}

func (a *waitArgs) Check(*Call) error {
	given := 0
	for _, set := range []bool{a.What != "" || a.Role != "", a.Text != "", a.URL != "", a.Idle} {
		if set {
			given++
		}
	}
	if given != 1 || a.Gone && a.Enabled || (a.Gone || a.Enabled) && a.What == "" && a.Role == "" {
		return usage("wait needs one thing to wait for", "use `wait MS`, `wait TARGET [--gone|--enabled]`, `wait --text T`, `wait --url GLOB` or `wait --idle`")
	}
	switch {
	case a.Text != "":
		a.condition = pagelens.HasText(a.Text)
	case a.URL != "":
		a.condition = pagelens.AtURL(a.URL)
	case a.Idle:
		a.condition = pagelens.Idle()
	case a.What == "0":
		a.pause = 1
	case a.Gone || a.Enabled || a.pause.Set(a.What) != nil:
		target, err := a.narrow(a.What)
		if a.condition = pagelens.Visible(target); a.Gone {
			a.condition = pagelens.Gone(target)
		} else if a.Enabled {
			a.condition = pagelens.Enabled(target)
		}
		return err
	}
	return nil
}

func (a *waitArgs) deadline(usual time.Duration) time.Duration {
	return usual + time.Duration(a.pause)
}

func wait(ctx context.Context, c *Call, args *waitArgs) (Result, error) {
	if args.pause > 0 {
		select {
		case <-time.After(time.Duration(args.pause)):
		case <-ctx.Done():
			return Result{}, ctx.Err()
		}
		verdict := "waited " + time.Duration(args.pause).Round(time.Millisecond).String()
		if page, err := c.Session.Page(); err != nil || page.Dialog() != nil {
			return changed(&pagelens.Change{Text: verdict}, nil) // time passes without a page too
		}
		args.condition = pagelens.Always(verdict)
	}
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		return page.Wait(ctx, args.condition, options...)
	})
}
