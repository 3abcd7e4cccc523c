package page

import (
	"context"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// fileChooser is a file input that has asked for files, during a Watch.
type fileChooser struct {
	session  *cdp.Session
	input    protocol.BackendNodeID
	multiple bool
}

// SetFiles gives files to a file input.
func (t *Tab) SetFiles(ctx context.Context, key snapshot.Key, paths []string) error {
	w, err := t.worldAt(key.Document)
	if err != nil {
		return err
	}
	element, release, err := w.objectOf(ctx, key.ID)
	if err != nil {
		return err
	}
	defer release()
	return t.giveFiles(ctx, w.session, element, paths)
}

// MaxRemoteUpload is the most bytes that one upload sends to a remote browser, which takes them in one message.
const MaxRemoteUpload = 50 << 20

// ErrLargeUpload says that an upload has more.
var ErrLargeUpload = fmt.Errorf("a remote browser takes at most %d MB in one upload", MaxRemoteUpload>>20)

type sentFile struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Modified int64  `json:"modified"`
	Content  []byte `json:"content"`
}

func (t *Tab) giveFiles(ctx context.Context, s *cdp.Session, input runtime.RemoteObjectID, paths []string) error {
	if !t.browser.Remote {
		return asGone(cdp.Do(ctx, s, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: input}))
	}
	// Given a path, it would read a file of its own machine.
	files, size := make([]sentFile, len(paths)), int64(0)
	for index, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if size += info.Size(); size > MaxRemoteUpload {
			return ErrLargeUpload
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files[index] = sentFile{Name: info.Name(), Type: kind, Modified: info.ModTime().UnixMilli()}
		if files[index].Content, err = os.ReadFile(path); err != nil {
			return err
		}
	}
	_, err := callScript[any](s, giveFilesScript, input, files).wait(ctx)
	return err
}

// AwaitChooser waits for the page to ask for files, and tells whether it takes several.
func (t *Tab) AwaitChooser(ctx context.Context) (multiple bool, err error) {
	err = t.browser.await(ctx, func() bool {
		multiple = t.chooser != nil && t.chooser.multiple
		return t.chooser != nil
	})
	return multiple, err
}

// TakeChooser returns the function that answers the page's request for files, or nil if it has made none.
func (t *Tab) TakeChooser() func(ctx context.Context, paths []string) error {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	chooser := t.chooser
	if t.chooser = nil; chooser == nil {
		return nil
	}
	return func(ctx context.Context, paths []string) error {
		input, err := cdp.Call(ctx, chooser.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: chooser.input})
		if err != nil {
			return asGone(err)
		}
		return t.giveFiles(ctx, chooser.session, input.Object.ObjectID, paths)
	}
}
