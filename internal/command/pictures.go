package command

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens"
)

type screenshotArgs struct {
	File string `arg:"[FILE.png]"`
	Scoping
	Marks bool `flag:"marks" help:"draw the refs of the controls on it"`
	Full  bool `flag:"full" help:"the whole page, and not just the viewport"`
}

func (a *screenshotArgs) Check(c *Call) (err error) {
	isPNG := func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".png") }
	if a.File != "" && !isPNG(a.File) {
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
	return a.Scoping.Check(c)
}

func screenshot(ctx context.Context, c *Call, args *screenshotArgs, page *pagelens.Page) (Result, error) {
	shot, err := page.Screenshot(ctx, when(args.scope, map[*bool]pagelens.Option{&args.Marks: pagelens.Marks(), &args.Full: pagelens.FullPage()})...)
	if err != nil {
		return Result{}, err
	}
	path, verdict := args.File, "took a screenshot"
	if path == "" && (c.Access == nil || c.batched) { // a model's own comes as an image
		folder, err := os.MkdirTemp("", "pagelens-screenshot-") // private, as the page may be
		if err != nil {
			return Result{}, cannotWrite(os.TempDir(), err)
		}
		path = filepath.Join(folder, "screenshot.png")
	}
	if path != "" {
		if verdict, err = "saved "+path, WriteFile(path, shot.PNG); err != nil {
			return Result{}, err
		}
	}
	text := fmt.Sprintf("%s (%d×%d)", verdict, shot.Width, shot.Height)
	if args.Marks {
		text += fmt.Sprintf(", with %d refs marked", shot.Marks)
	}
	if shot.Partial != "" {
		text += "\nPartial: " + shot.Partial
	}
	return result(text, &Picture{path, shot}), nil
}

// Picture is the data of a screenshot's result.
type Picture struct {
	Path string `json:"path,omitzero"`
	*pagelens.Screenshot
}

type pdfArgs struct {
	File string `arg:"FILE"`
}

func (a *pdfArgs) Check(c *Call) (err error) {
	a.File, err = c.Writable(a.File)
	return err
}

func pdf(ctx context.Context, _ *Call, args *pdfArgs, page *pagelens.Page) (Result, error) {
	printed, err := page.PDF(ctx)
	if err == nil {
		err = WriteFile(args.File, printed)
	}
	if err != nil {
		return Result{}, err
	}
	return result(fmt.Sprintf("saved %s (%d bytes)", args.File, len(printed)), map[string]any{"path": args.File, "bytes": len(printed)}), nil
}

type viewportArgs struct {
	Width         string `arg:"WIDTH"`
	Height        string `arg:"HEIGHT"`
	width, height int
}

func (a *viewportArgs) Check(*Call) error {
	a.width, _ = strconv.Atoi(a.Width)
	if a.height, _ = strconv.Atoi(a.Height); min(a.width, a.height) < 1 {
		return usage("a viewport is two numbers of pixels", "write `viewport 390 844`")
	}
	return nil
}

func viewport(ctx context.Context, c *Call, args *viewportArgs) (Result, error) {
	browser, err := c.Session.browserFor(ctx, c)
	if err != nil {
		return Result{}, err
	}
	if page := browser.Current(); page != nil && page.Borrowed() {
		return Result{}, &pagelens.DeniedError{Reason: "the user's own tab keeps its size", Advice: "`open` the page in a tab of this session"}
	}
	for _, page := range browser.Pages() {
		if dialog := page.Dialog(); dialog != nil {
			return Result{}, &pagelens.DialogError{Dialog: dialog}
		}
	}
	if err := browser.SetViewport(ctx, args.width, args.height); err != nil {
		return Result{}, err
	}
	return result(fmt.Sprintf("the viewport is %d×%d", args.width, args.height), map[string]int{"width": args.width, "height": args.height}), nil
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
