package command

import (
	"context"
	"fmt"

	"github.com/pagelens/pagelens"
)

type getArgs struct {
	What   string `arg:"WHAT"`
	Target string `arg:"[TARGET]"`
	Name   string `arg:"[ATTRIBUTE]"`
	Narrowing
	target pagelens.Target
}

func (a *getArgs) Check(*Call) (err error) {
	if a.What, err = oneOf("something to get", a.What, "text", "value", "html", "attr", "box", "selector", "count", "visible", "url", "title"); err != nil {
		return err
	}
	form, ofPage := "get "+a.What+" TARGET", a.What == "url" || a.What == "title"
	if ofPage {
		form = "get " + a.What
	} else if a.What == "attr" {
		form += " ATTRIBUTE"
	}
	if (a.Target == "" && a.Role == "") != ofPage || (a.Name != "") != (a.What == "attr") {
		return usage("wrong arguments for get "+a.What, "usage: pagelens "+form)
	}
	if !ofPage {
		a.target, err = a.narrow(a.Target)
	}
	return err
}

func get(ctx context.Context, _ *Call, args *getArgs, page *pagelens.Page) (_ Result, err error) {
	var value any
	switch args.What {
	case "text":
		value, err = page.Text(ctx, args.target)
	case "value":
		value, err = page.Value(ctx, args.target)
	case "html":
		value, err = page.HTML(ctx, args.target)
	case "attr":
		value, err = page.Attribute(ctx, args.target, args.Name)
	case "box":
		value, err = page.Box(ctx, args.target)
	case "selector":
		value, err = page.Selector(ctx, args.target)
	case "count":
		value, err = page.Count(ctx, args.target)
	case "visible":
		value, err = page.Visible(ctx, args.target)
	case "url":
		value, err = page.URL(ctx)
	default:
		value, err = page.Title(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return result(fmt.Sprint(value), map[string]any{args.What: value}), nil
}

type evalArgs struct {
	Script string `arg:"JS" text:""`
}

func (a *evalArgs) Check(c *Call) (err error) {
	if a.Script == "-" {
		a.Script, err = c.stdin()
	}
	return err
}

func eval(ctx context.Context, _ *Call, args *evalArgs, page *pagelens.Page) (Result, error) {
	value, err := page.Eval(ctx, args.Script)
	if err != nil {
		return Result{}, err
	}
	return result(string(value), map[string]any{"value": value}), nil
}
