package page

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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

// allowDownloads has the browser save each file under a random name, which gets its own once it is whole.
// A person's own browser keeps its way, which their downloads take too.
func (s *Space) allowDownloads() {
	params := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDefault, BrowserContextID: s.id, EventsEnabled: new(true)}
	if !s.isPersonal() {
		params.Behavior, params.DownloadPath = browser.SetDownloadBehaviorBehaviorAllowAndName, s.browser.Downloads
	}
	cdp.Send(s.browser.root, browser.SetDownloadBehavior, params)
}

func (s *Space) isPersonal() bool { return s.Shared() && s.browser.Headed }

func (b *Browser) watchDownloads() {
	on(b, b.root, browser.DownloadWillBegin, func(e browser.EventDownloadWillBegin) {
		at := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.frames[e.FrameID] != nil })
		if len(b.tabs) == 0 || at < 0 && b.Guest || !filepath.IsLocal(e.GUID) {
			return
		}
		tab := b.tabs[max(0, at)]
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
		t := transfer.tab
		if path, err := b.saved(transfer, e); err != nil {
			t.report(EventDownload, fmt.Sprintf("Download failed: %s: %v", snapshot.Quote(transfer.name), err))
		} else {
			t.events = keepLatest(t.events, Event{Kind: EventDownload, Path: path, Text: fmt.Sprintf("Downloaded: %s (%.0f bytes)", snapshot.Quote(path), e.ReceivedBytes)})
		}
	})
}

// saved returns the path on this machine of a download that has ended.
func (b *Browser) saved(transfer *download, e browser.EventDownloadProgress) (string, error) {
	path := filepath.Join(b.Downloads, e.GUID)
	if transfer.tab.space.isPersonal() {
		path = e.FilePath
	}
	_, missing := os.Stat(path)
	switch {
	case e.State != browser.DownloadProgressStateCompleted:
		return "", fmt.Errorf("it was cut off, or %s cannot be written", b.Downloads)
	case missing != nil && b.Remote:
		return "", errors.New("it is on the remote browser's machine, and the protocol cannot bring a file back; use the provider's downloads, or share the --downloads folder with it")
	case transfer.tab.space.isPersonal():
		return path, missing
	}
	_ = os.Chmod(path, 0o600) // it may be another user's, in a folder shared with a container
	return b.keep(e.GUID, transfer.name)
}

// keep renames a finished download, and never over another file.
func (b *Browser) keep(guid, suggested string) (string, error) {
	name := strings.TrimLeft(filepath.Base(suggested), ". -")
	if !filepath.IsLocal(name) {
		name = "download"
	}
	extension := filepath.Ext(name)
	path := filepath.Join(b.Downloads, name)
	for copies := 1; ; copies++ {
		claim, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return path, errors.Join(claim.Close(), os.Rename(filepath.Join(b.Downloads, guid), path))
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		path = filepath.Join(b.Downloads, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), copies, extension))
	}
}

// FinishDownloads waits for the downloads under way. It returns the names of those that did not finish in time,
// and removes their partial files.
func (s *Space) FinishDownloads(ctx context.Context) (unfinished []string) {
	b := s.browser
	own := func(transfer *download) bool { return transfer.tab.space == s && !s.isPersonal() }
	if b.await(ctx, func() bool { return !slices.ContainsFunc(slices.Collect(maps.Values(b.transfers)), own) }) == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for guid, transfer := range b.transfers {
		if own(transfer) {
			unfinished = append(unfinished, transfer.name)
			delete(b.transfers, guid)
			_ = os.Remove(filepath.Join(b.Downloads, guid+".crdownload")) // there is none before the first byte
		}
	}
	return unfinished
}
