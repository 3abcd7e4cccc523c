package pagelens

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Upload gives files to a file input, or to a button that opens a file chooser.
func (p *Page) Upload(ctx context.Context, target Target, files []string, options ...Option) (*Change, error) {
	paths, err := readableFiles(files)
	if err != nil {
		return nil, err
	}
	var input field
	tooMany := func(s *step) error {
		return &NotActionableError{Element: s.named(), Reason: "for one file", Advice: "upload the files one at a time"}
	}
	isFileInput := func(n *snapshot.Node) bool { return n.Type == "file" }
	return p.act(ctx, action{
		verdict: "uploaded to", target: &target, search: search{suits: isFileInput, hidden: true}, stateful: true,
		check: func(ctx context.Context, s *step) (err error) {
			if inner := s.doc.Only(s.node, isFileInput); inner != nil {
				s.node = inner
			}
			input, err = p.field(ctx, s.node.Key)
			s.unaimed = input.Kind == "file" && !s.doc.Behind(s.node) || s.node.IsUnseen()
			switch {
			case err != nil:
				return err
			case input.Kind == "file" && len(paths) > 1 && !input.Multiple:
				return tooMany(s)
			case input.Kind != "file" && (s.node.IsUnseen() || s.node.Type == "submit" || s.node.IsField()):
				return &NotActionableError{Element: s.named(), Reason: "not a file input", Advice: "name the input, or the button that asks for a file"}
			}
			return nil
		},
		input: func(ctx context.Context, s *step) error {
			tab := p.tab()
			if input.Kind == "file" {
				return tab.SetFiles(ctx, input.key, paths)
			}
			if err := s.click(ctx, s.doc, s.node); err != nil {
				return err
			}
			waiting, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			multiple, err := tab.AwaitChooser(waiting)
			switch {
			case errors.Is(err, context.DeadlineExceeded):
				return &NotAppliedError{s.named(), "was clicked, but asked for no file", "a hidden input takes files too: `upload css=input[type=file] FILE`"}
			case err != nil:
				return err
			case len(paths) > 1 && !multiple:
				return tooMany(s)
			}
			return tab.TakeChooser()(ctx, paths)
		},
	}, options)
}

// readableFiles checks the files first: the browser would hand the page an empty one for a wrong path.
func readableFiles(files []string) (paths []string, err error) {
	if len(files) == 0 {
		return nil, &UsageError{"there is no file to upload", "name one or more"}
	}
	for _, name := range files {
		path, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, &UsageError{fmt.Sprintf("there is no file at %s", path), "check the path; a relative one starts at the current folder"}
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, &UsageError{err.Error(), "check the file's permissions"}
		}
		_ = file.Close() // nothing was written
		paths = append(paths, path)
	}
	return paths, nil
}
