package command

import (
	"context"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens"
)

// acting is the arguments of a command whose reply is a change.
type acting interface{ options(*Call) []pagelens.Option }

// act runs an action on the current tab.
func act(c *Call, args acting, run func(*pagelens.Page, []pagelens.Option) (*pagelens.Change, error)) (Result, error) {
	page, err := c.Session.Page()
	if err != nil {
		return Result{}, err
	}
	return changed(run(page, args.options(c)))
}

func changed(change *pagelens.Change, err error) (Result, error) {
	if err != nil {
		return Result{}, err
	}
	return Result{Text: change.Text, Change: change, Data: func() any {
		return struct {
			*pagelens.Change
			Nodes []*pagelens.Item `json:"nodes"`
		}{change, change.Items()}
	}}, nil
}

type openArgs struct {
	URL string `arg:"URL"`
	Replying
}

func (a *openArgs) Check(c *Call) (err error) {
	a.URL, err = c.Address(a.URL)
	return err
}

func open(ctx context.Context, c *Call, args *openArgs) (Result, error) {
	page, err := c.Session.blankOrCurrent(ctx, c)
	if err != nil {
		return Result{}, err
	}
	return changed(page.Goto(ctx, args.URL, args.options(c)...))
}

// Aiming is the arguments of an action on a target.
type Aiming struct {
	Target string `arg:"TARGET"`
	Narrowing
	Replying
	target pagelens.Target
}

func (a *Aiming) Check(*Call) (err error) {
	a.target, err = a.narrow(a.Target)
	return err
}

func onTarget(action func(*pagelens.Page, context.Context, pagelens.Target, ...pagelens.Option) (*pagelens.Change, error)) func(context.Context, *Call, *Aiming) (Result, error) {
	return func(ctx context.Context, c *Call, args *Aiming) (Result, error) {
		return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
			return action(page, ctx, args.target, options...)
		})
	}
}

type textArgs struct {
	Aiming
	Text string `arg:"TEXT" text:""`
}

func withText(action func(*pagelens.Page, context.Context, pagelens.Target, string, ...pagelens.Option) (*pagelens.Change, error)) func(context.Context, *Call, *textArgs) (Result, error) {
	return func(ctx context.Context, c *Call, args *textArgs) (Result, error) {
		return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
			return action(page, ctx, args.target, args.Text, options...)
		})
	}
}

func navigating(action func(*pagelens.Page, context.Context, ...pagelens.Option) (*pagelens.Change, error)) func(context.Context, *Call, *Replying) (Result, error) {
	return func(ctx context.Context, c *Call, args *Replying) (Result, error) {
		return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
			return action(page, ctx, options...)
		})
	}
}

type pressArgs struct {
	Key string `arg:"KEY"`
	Replying
}

func press(ctx context.Context, c *Call, args *pressArgs) (Result, error) {
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		return page.Press(ctx, args.Key, options...)
	})
}

type selectArgs struct {
	Aiming
	Labels []string `arg:"LABEL..." text:""`
}

func choose(ctx context.Context, c *Call, args *selectArgs) (Result, error) {
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		return page.Select(ctx, args.target, args.Labels, options...)
	})
}

type uploadArgs struct {
	Aiming
	Files []string `arg:"FILE..."`
}

func upload(ctx context.Context, c *Call, args *uploadArgs) (_ Result, err error) {
	for index, name := range args.Files {
		if args.Files[index], err = c.Readable(name); err != nil {
			return Result{}, err
		}
	}
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		return page.Upload(ctx, args.target, args.Files, options...)
	})
}

type dragArgs struct {
	Aiming
	To string `arg:"TO"`
}

func drag(ctx context.Context, c *Call, args *dragArgs) (Result, error) {
	to, err := pagelens.ParseTarget(args.To)
	if err != nil {
		return Result{}, err
	}
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		return page.Drag(ctx, args.target, to, options...)
	})
}

type scrollArgs struct {
	Where  string `arg:"DIRECTION|TARGET"`
	Pixels string `arg:"[PIXELS]"`
	Narrowing
	Replying
}

func scroll(ctx context.Context, c *Call, args *scrollArgs) (Result, error) {
	direction := pagelens.Direction(strings.ToLower(args.Where))
	pixels, err := strconv.Atoi(args.Pixels)
	if args.Pixels != "" && (err != nil || pixels < 1 || !direction.Valid()) {
		return Result{}, usage("PIXELS is a number from 1, after a direction", "write `scroll down 500`, or `scroll down --in TARGET` for a pane")
	}
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		if !direction.Valid() {
			target, err := args.narrow(args.Where)
			if err != nil {
				return nil, err
			}
			return page.ScrollTo(ctx, target, options...)
		}
		if args.In != "" {
			pane, err := pagelens.ParseTarget(args.In)
			if err != nil {
				return nil, err
			}
			options = append(options, pagelens.Within(pane))
		}
		return page.Scroll(ctx, direction, pixels, options...)
	})
}

type dialogArgs struct {
	Answer string  `arg:"accept|dismiss"`
	Text   *string `arg:"[TEXT]" text:""`
	Replying
}

func (a *dialogArgs) Check(*Call) (err error) {
	a.Answer, err = oneOf("an answer to a dialog", a.Answer, "accept", "dismiss")
	return err
}

func dialog(ctx context.Context, c *Call, args *dialogArgs) (Result, error) {
	return act(c, args, func(page *pagelens.Page, options []pagelens.Option) (*pagelens.Change, error) {
		if args.Answer == "accept" {
			return page.AcceptDialog(ctx, args.Text, options...)
		}
		return page.DismissDialog(ctx, options...)
	})
}
