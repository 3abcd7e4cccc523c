package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pagelens/pagelens"
)

type screenshotArgs struct {
	File string `arg:"[FILE.png]"`
	Scoping
	Marks bool `flag:"marks" help:"draw the refs of the controls on it"`
	Full  bool `flag:"full" help:"the whole page, and not just the viewport"`
}

func (a *screenshotArgs) check(c *Call) (err error) {
	isPNG := func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".png") }
	if !isPNG(a.File) {
		a.File, a.Target = a.Target, a.File
	}
	otherFile := !strings.ContainsAny(a.Target, "= ") && (len(filepath.Ext(a.Target)) > 2 || strings.Contains(a.Target, "/"))
	if a.File != "" && !isPNG(a.File) || a.File == "" && otherFile {
		return usage("a screenshot is a PNG", "name a file that ends in .png")
	}
	if a.Full && a.Target != "" {
		return usage("--full is of the page, and not of a target", "leave out one of them")
	}
	if a.File != "" {
		if a.File, err = c.Writable(a.File); err != nil {
			return err
		}
	}
	return a.Scoping.check(c)
}

func screenshot(ctx context.Context, c *Call, args *screenshotArgs, page *pagelens.Page) (Result, error) {
	shot, err := page.Screenshot(ctx, when(args.scope, map[*bool]pagelens.Option{&args.Marks: pagelens.Marks(), &args.Full: pagelens.FullPage()})...)
	if err != nil {
		return Result{}, err
	}
	path := args.File
	if path == "" {
		folder, err := os.MkdirTemp("", "pagelens-screenshot-") // private, as the page may be
		if err != nil {
			return Result{}, cannotWrite(os.TempDir(), err)
		}
		path = filepath.Join(folder, "screenshot.png")
	}
	if err := WriteFile(path, shot.PNG); err != nil {
		return Result{}, err
	}
	text := fmt.Sprintf("saved %s (%d×%d)", path, shot.Width, shot.Height)
	if args.Marks {
		text += fmt.Sprintf(", with %d refs marked", shot.Marks)
	}
	if shot.Partial != "" {
		text += "\nPartial: " + shot.Partial
	}
	return result(text, struct {
		Path string `json:"path"`
		*pagelens.Screenshot
	}{path, shot}), nil
}

type reportArgs struct {
	File string `arg:"FILE"`
	Sizing
	Interactive bool `flag:"interactive" short:"i" help:"only controls, and what is needed to use them"`
}

func report(ctx context.Context, c *Call, args *reportArgs, page *pagelens.Page) (Result, error) {
	made, err := page.Report(ctx, when(args.options(), map[*bool]pagelens.Option{&args.Interactive: pagelens.Interactive()})...)
	if err != nil {
		return Result{}, err
	}
	path, err := c.Writable(args.File)
	if err != nil {
		return Result{}, err
	}
	if err := WriteFile(path, []byte(made.HTML)); err != nil {
		return Result{}, err
	}
	return result(fmt.Sprintf("saved %s: the snapshot has %d tokens, and the page's HTML %d", path, made.SnapshotTokens, made.HTMLTokens), struct {
		Path string `json:"path"`
		*pagelens.Report
	}{path, made}), nil
}
