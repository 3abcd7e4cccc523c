package page

import (
	"context"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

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
	return asGone(cdp.Do(ctx, w.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, ObjectID: element}))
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
		return cdp.Do(ctx, chooser.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: chooser.input})
	}
}
