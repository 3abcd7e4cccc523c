package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pagelens/pagelens"
)

func cannotWrite(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &pagelens.DeniedError{Reason: fmt.Sprintf("cannot write %s: %v", path, err), Advice: "name a file in a folder that exists and that you may write to"}
}

// draftFor creates the file that will replace another, and returns the path of that one behind any link.
func draftFor(path string) (draft *os.File, target string, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, "", cannotWrite(path, errors.New("it is not a file"))
	}
	linked, _ := filepath.EvalSymlinks(path) // a new file has no link to follow
	target = cmp.Or(linked, path)
	if draft, err = os.CreateTemp(filepath.Dir(target), ".pagelens-*.part"); err != nil {
		return nil, "", cannotWrite(path, err)
	}
	return draft, target, nil
}

// CheckWritable fails where WriteFile would, and leaves the file as it is.
func CheckWritable(path string) error {
	draft, _, err := draftFor(path)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// WriteFile replaces a file only once all of the new one is written. It is for its owner alone, as the page may be.
func WriteFile(path string, data []byte) error {
	draft, target, err := draftFor(path)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = cmp.Or(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), target)
	}
	if err != nil {
		return errors.Join(cannotWrite(path, err), os.Remove(draft.Name()))
	}
	return nil
}

// ReadText takes UTF-8, or UTF-16 with a byte order mark, as PowerShell writes it.
func ReadText(from io.Reader) (string, error) {
	text, err := io.ReadAll(transform.NewReader(from, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return string(text), err
}

// ReadFile returns the text of a file that the caller may read.
func (c *Call) ReadFile(name string) (string, error) {
	path, err := c.Readable(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", usage("there is no file at "+path, "check the path; a relative one starts at the current folder")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", &pagelens.DeniedError{Reason: err.Error(), Advice: "check the file's permissions"}
	}
	defer file.Close()
	return ReadText(file)
}
