package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

type download struct {
	tab     *Tab
	name    string
	started time.Time
}

// watchDownloads has the browser save each file under a random name, and gives it its own once it is whole.
func (b *Browser) watchDownloads() {
	on(b, b.root, browser.DownloadWillBegin, func(e browser.EventDownloadWillBegin) {
		if len(b.tabs) == 0 {
			return
		}
		tab := b.tabs[max(0, slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.frames[e.FrameID] != nil }))]
		if tab.opener != nil && tab.commits == 0 {
			tab = tab.opener // a tab that was opened only to download closes again
		}
		b.transfers[e.GUID] = &download{tab, e.SuggestedFilename, time.Now()}
	})
	on(b, b.root, browser.DownloadProgress, func(e browser.EventDownloadProgress) {
		transfer := b.transfers[e.GUID]
		if transfer == nil || e.State == browser.DownloadProgressStateInProgress {
			return
		}
		delete(b.transfers, e.GUID)
		err := fmt.Errorf("it was cut off, or %s cannot be written", b.downloads)
		var path string
		if e.State == browser.DownloadProgressStateCompleted {
			path, err = b.keep(e.GUID, transfer.name)
		}
		if err != nil {
			transfer.tab.report(EventDownload, fmt.Sprintf("Download failed: %s: %v", snapshot.Quote(transfer.name), err))
		} else {
			transfer.tab.events = append(transfer.tab.events, Event{Kind: EventDownload, Path: path,
				Text: fmt.Sprintf("Downloaded: %s (%.0f bytes)", snapshot.Quote(path), e.ReceivedBytes)})
		}
	})
	cdp.Send(b.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: b.downloads, EventsEnabled: new(true),
	})
}

// keep renames a finished download, and never over another file.
func (b *Browser) keep(guid, suggested string) (string, error) {
	name := strings.TrimLeft(filepath.Base(suggested), ". -")
	if !filepath.IsLocal(name) {
		name = "download"
	}
	extension := filepath.Ext(name)
	path := filepath.Join(b.downloads, name)
	for copies := 1; ; copies++ {
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return path, errors.Join(claim.Close(), os.Rename(filepath.Join(b.downloads, guid), path))
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		path = filepath.Join(b.downloads, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), copies, extension))
	}
}

// FinishDownloads waits for the downloads under way. It returns the names of those that did not finish in time,
// and removes their partial files.
func (b *Browser) FinishDownloads(ctx context.Context) (unfinished []string) {
	if b.await(ctx, func() bool { return len(b.transfers) == 0 }) == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for guid, transfer := range b.transfers {
		unfinished = append(unfinished, transfer.name)
		_ = os.Remove(filepath.Join(b.downloads, guid+".crdownload")) // there is none before the first byte
	}
	return unfinished
}
