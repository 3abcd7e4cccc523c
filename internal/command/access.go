package command

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pagelens/pagelens"
)

// Access is what a model may do besides using pages. A call without one is the user's own, and may do anything.
type Access struct {
	// Folders hold the files that it may read and replace, by absolute paths.
	Folders []string
	Eval    bool
}

// Granting is the flag with which a user gives a model local files.
type Granting struct {
	Folders []string `flag:"allow-files" value:"DIR" setting:"" help:"let the model open, upload and write the files in this folder; may be repeated"`
}

// Access returns what the flag grants. A model cannot grant more than it has itself.
func (g Granting) Access(c *Call, eval bool) (*Access, error) {
	access := &Access{Eval: eval && (c.Access == nil || c.Access.Eval)}
	for _, name := range g.Folders {
		folder, err := c.Readable(name)
		if err != nil {
			return nil, err
		}
		if folder, err = filepath.EvalSymlinks(folder); err != nil {
			return nil, usage("there is no folder at "+c.path(name), "--allow-files takes a folder that exists")
		}
		access.Folders = append(access.Folders, folder)
	}
	return access, nil
}

// Holds reports whether a file lies in one of the folders, wherever its links lead.
func (a *Access) Holds(path string) bool {
	for _, folder := range a.Folders {
		if _, ok := below(folder, path); ok {
			return true
		}
	}
	return false
}

// limit keeps the pages of a browser from loading other files, by a link or in a frame.
func (a *Access) limit(browser *pagelens.Browser) {
	if a == nil {
		browser.LimitFiles(nil)
	} else {
		browser.LimitFiles(a.Holds)
	}
}

// below returns a path from a folder, if it lies in that. The file need not exist.
func below(folder, path string) (string, bool) {
	resolved, err := filepath.EvalSymlinks(path)
	if _, missing := os.Lstat(path); errors.Is(missing, fs.ErrNotExist) {
		resolved, err = filepath.EvalSymlinks(filepath.Dir(path))
		resolved = filepath.Join(resolved, filepath.Base(path))
	}
	if err != nil {
		return "", false
	}
	relative, err := filepath.Rel(folder, resolved)
	return relative, err == nil && filepath.IsLocal(relative)
}

func noAccess(path string) error {
	return &pagelens.DeniedError{Reason: "the user has not allowed access to " + path, Advice: "the user can allow its folder with --allow-files DIR"}
}

// Readable resolves the path of a file that the caller may read.
func (c *Call) Readable(name string) (string, error) {
	path := filepath.Clean(c.path(name))
	if c.Access != nil && !c.Access.Holds(path) {
		return "", noAccess(path)
	}
	return path, nil
}

// Writable resolves the path of a file that the caller may write. Outside its folders a model may only add a file
// below the current one, and no hidden one, as those configure other programs.
func (c *Call) Writable(name string) (string, error) {
	path := filepath.Clean(c.path(name))
	if c.Access == nil || c.Access.Holds(path) {
		return path, nil
	}
	current, _ := filepath.EvalSymlinks(c.Dir) // if that fails, nothing lies below it
	relative, inside := below(current, path)
	if _, err := os.Lstat(path); err == nil || !inside || strings.Contains("/"+filepath.ToSlash(relative), "/.") {
		return "", noAccess(path)
	}
	return path, nil
}

// Address returns the URL that `open` would load for a text: a URL, or the path of an existing file.
func (c *Call) Address(text string) (string, error) {
	path, err := c.Readable(text)
	if info, missing := os.Stat(path); err != nil || missing != nil || !info.Mode().IsRegular() {
		address, err := pagelens.NormalizeURL(text)
		if err != nil || c.Access == nil || !strings.HasPrefix(strings.ToLower(address), "file:") {
			return address, err
		}
		if path = pagelens.FilePath(address); !c.Access.Holds(path) {
			return "", noAccess(address)
		}
		return address, nil
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), nil
}

// permit refuses a model the commands that work on the user's machine, and not on a page.
func (c *Call) permit() error {
	switch name := c.Command.Name; {
	case c.Access == nil || name == "help" || name == "version" || name == "schema":
		return nil
	case name == "eval" && !c.Access.Eval:
		return &pagelens.DeniedError{Reason: "the user has not allowed eval", Advice: "use the page's controls"}
	case c.Command.Place == Local:
		return &pagelens.DeniedError{Reason: "only the user may run " + name, Advice: "ask the user to run it in a terminal"}
	}
	return nil
}
