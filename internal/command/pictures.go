package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
)

// fileError says that a file cannot be written.
type fileError struct {
	path string
	err  error
}

func (e *fileError) Error() string {
	if inner, ok := errors.AsType[*fs.PathError](e.err); ok {
		return fmt.Sprintf("cannot write %s: %v", e.path, inner.Err)
	}
	return fmt.Sprintf("cannot write %s: %v", e.path, e.err)
}
func (*fileError) Code() string { return "denied" }
func (*fileError) Hint() string {
	return "name a file in a folder that exists and that you may write to"
}

// writeFile replaces a file only once all of the new one is written.
func writeFile(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return &fileError{path, errors.New("it is not a file")}
	}
	draft := fmt.Sprintf("%s.%d.part", path, time.Now().UnixNano())
	err := os.WriteFile(draft, data, 0o666) // less the umask
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft) // there may be none
		return &fileError{path, err}
	}
	return nil
}

type screenshotArgs struct {
	File string `arg:"[FILE.png]"`
	Scoping
	Marks bool `flag:"marks" help:"draw the refs of the controls on it"`
	Full  bool `flag:"full" help:"the whole page, and not just the viewport"`
}

func (a *screenshotArgs) check(c *Call) error {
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
	return a.Scoping.check(c)
}

func screenshot(ctx context.Context, c *Call, args *screenshotArgs, page *pagelens.Page) (Result, error) {
	shot, err := page.Screenshot(ctx, when(args.scope, map[*bool]pagelens.Option{&args.Marks: pagelens.Marks(), &args.Full: pagelens.FullPage()})...)
	if err != nil {
		return Result{}, err
	}
	path := c.path(args.File)
	if path == "" {
		folder, err := os.MkdirTemp("", "pagelens-screenshot-") // private, as the page may be
		if err != nil {
			return Result{}, &fileError{os.TempDir(), err}
		}
		path = filepath.Join(folder, "screenshot.png")
	}
	if err := writeFile(path, shot.PNG); err != nil {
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
	path := c.path(args.File)
	if err := writeFile(path, []byte(made.HTML)); err != nil {
		return Result{}, err
	}
	return result(fmt.Sprintf("saved %s: the snapshot has %d tokens, and the page's HTML %d", path, made.SnapshotTokens, made.HTMLTokens), struct {
		Path string `json:"path"`
		*pagelens.Report
	}{path, made}), nil
}
