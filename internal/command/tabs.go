package command

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens"
)

func tabs(ctx context.Context, c *Call, _ *struct{}) (Result, error) {
	browser, err := c.Session.Browser()
	if err != nil {
		return Result{}, err
	}
	list, err := browser.HostTabs(ctx)
	if err != nil {
		return Result{}, err
	}
	for _, page := range browser.Pages() {
		info, err := page.Info(ctx)
		if err != nil {
			return Result{}, err
		}
		list = append(list, info)
	}
	slices.SortFunc(list, func(a, b pagelens.Tab) int { return a.Number - b.Number })
	var lines []string
	for _, tab := range list {
		lines = append(lines, tab.String())
	}
	return result(linesOr(lines, "no tab is open"), map[string]any{"tabs": append([]pagelens.Tab{}, list...)}), nil
}

type tabArgs struct {
	What  string `arg:"N|new|close"`
	Which string `arg:"[URL|N]"`
	Replying
	number int
}

func (a *tabArgs) Check(c *Call) (err error) {
	number := a.What
	switch a.What = strings.ToLower(a.What); {
	case a.What == "new" && a.Which != "":
		a.Which, err = c.Address(a.Which)
		return err
	case a.What == "close" && a.Which == "":
		return nil
	case a.What == "close":
		number = a.Which
	}
	if a.number, err = strconv.Atoi(number); err != nil || a.number < 1 {
		return usage("wrong arguments for tab", "use `tab N`, `tab new URL` or `tab close [N]`; `tabs` lists the numbers")
	}
	return nil
}

func (a *tabArgs) place() Place {
	if a.What == "new" {
		return Starts
	}
	return InSession
}

func tab(ctx context.Context, c *Call, args *tabArgs) (Result, error) {
	if args.What == "new" {
		return newTab(ctx, c, args)
	}
	browser, err := c.Session.Browser()
	if err != nil {
		return Result{}, err
	}
	pages, current := browser.Pages(), browser.Current()
	at := slices.IndexFunc(pages, func(page *pagelens.Page) bool {
		return page.Number() == args.number || args.number == 0 && page == current
	})
	verdict := ""
	switch {
	case at < 0 && args.What == "close":
		err = &pagelens.NotFoundError{What: fmt.Sprintf("tab %d among the session's own", args.number), Advice: "`tabs` lists the open ones"}
	case at < 0:
		_, err = browser.Borrow(ctx, args.number)
	case args.What == "close":
		verdict, err = fmt.Sprintf("closed tab %d\n", pages[at].Number()), pages[at].Close(ctx)
	default:
		pages[at].Activate()
	}
	if err != nil {
		return Result{}, err
	}
	now := browser.Current()
	if now == nil {
		return changed(&pagelens.Change{Text: verdict + "no tab is open", Changed: true}, nil)
	}
	info, err := now.Info(ctx)
	if err != nil {
		return Result{}, err
	}
	if args.Quiet || c.batched || now.Dialog() != nil || now == current && args.What == "close" {
		return result(verdict+info.String(), info), nil
	}
	view, err := now.Snapshot(ctx, args.options(c)...)
	if err != nil {
		return result(verdict+info.String(), info), err
	}
	return Result{Text: fmt.Sprintf("%sTab %d\n%s", verdict, info.Number, view.Text), Data: func() any { return dataOf(view) }}, nil
}

func newTab(ctx context.Context, c *Call, args *tabArgs) (Result, error) {
	browser, err := c.Session.start(ctx, c)
	if err != nil {
		return Result{}, err
	}
	previous := browser.Current()
	page, err := browser.NewPage(ctx)
	if err != nil {
		return Result{}, err
	}
	change, err := page.Goto(ctx, args.Which, args.options(c)...)
	if err != nil {
		if _ = page.Close(context.WithoutCancel(ctx)); previous != nil { // the failure to load is the one to tell
			previous.Activate()
		}
		return Result{}, err
	}
	change.Text = fmt.Sprintf("Tab %d\n%s", page.Number(), change.Text)
	return changed(change, nil)
}
