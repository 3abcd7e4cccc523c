package command

import (
	"context"

	"github.com/pagelens/pagelens"
)

// Scoping is the arguments of a view of the page, or of one element.
type Scoping struct {
	Target string `arg:"[TARGET]"`
	Narrowing
	scope []pagelens.Option
}

func (s *Scoping) check(*Call) error {
	if s.Target == "" && s.Narrowing == (Narrowing{}) {
		return nil
	}
	target, err := s.narrow(s.Target)
	s.scope = []pagelens.Option{pagelens.Within(target)}
	return err
}

type snapshotArgs struct {
	Scoping
	Sizing
	Interactive bool `flag:"interactive" short:"i" help:"only controls, and the headings, alerts and field errors needed to use them"`
	Diff        bool `flag:"diff" help:"only what has changed since the last view"`
	URLs        bool `flag:"urls" help:"add the targets of links"`
	Positions   bool `flag:"positions" help:"add the middle of each item, in the viewport"`
	Stamp       bool `flag:"stamp" help:"write each ref into the page as data-pagelens-ref"`
}

type viewData struct {
	Title  string           `json:"title"`
	URL    string           `json:"url"`
	Status int              `json:"status,omitzero"`
	Nodes  []*pagelens.Item `json:"nodes"`
}

func dataOf(view *pagelens.Snapshot) *viewData {
	return &viewData{view.Title, view.URL, view.Status, view.Items()}
}

func snapshot(ctx context.Context, c *Call, args *snapshotArgs) (Result, error) {
	page, err := c.Session.Page()
	if err != nil {
		return Result{}, err
	}
	options := when(append(args.options(), args.scope...), map[*bool]pagelens.Option{
		&args.Interactive: pagelens.Interactive(), &args.URLs: pagelens.URLs(), &args.Positions: pagelens.Positions(), &args.Stamp: pagelens.Stamp(),
	})
	take := page.Snapshot
	if args.Diff {
		take = page.Diff
	}
	view, err := take(ctx, options...)
	if err != nil {
		return Result{}, err
	}
	return Result{view.Text, func() any { return dataOf(view) }}, nil
}

type findArgs struct {
	Text string `arg:"[TEXT]"`
	Narrowing
	Sizing
	URLs bool `flag:"urls" help:"add the targets of links"`
}

func find(ctx context.Context, c *Call, args *findArgs) (Result, error) {
	if args.Text == "" && args.Role == "" {
		return Result{}, usage("find needs a text or a role", "write `find lamp`, or `find --role button`")
	}
	target, err := args.narrow(args.Text)
	if err != nil {
		return Result{}, err
	}
	page, err := c.Session.Page()
	if err != nil {
		return Result{}, err
	}
	found, err := page.Find(ctx, target, when(args.options(), map[*bool]pagelens.Option{&args.URLs: pagelens.URLs()})...)
	if err != nil {
		return Result{}, err
	}
	return result(found.Text, found), nil
}
