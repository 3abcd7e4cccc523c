package pagelens

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// NormalizeURL completes an address as people type it: one without a scheme gets https://, or http:// if its
// host is localhost or an IP address.
func NormalizeURL(address string) (string, error) {
	address = strings.TrimSpace(address)
	bad := &UsageError{fmt.Sprintf("%q is not an address that can be opened", address), "give a URL such as https://example.com, or the path of an existing file"}
	scheme, rest, _ := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "about", "data", "file":
		return address, nil
	case "http", "https":
	default:
		port, _, _ := strings.Cut(rest, "/")
		if strings.HasPrefix(rest, "//") || !strings.ContainsAny(scheme, "/?#[") && strings.Trim(port, "0123456789") != "" {
			return "", bad
		}
		parsed, err := url.Parse("//" + address)
		if err != nil {
			return "", bad
		}
		host := parsed.Hostname()
		if _, err := netip.ParseAddr(host); err == nil || host == "localhost" || strings.HasSuffix(host, ".localhost") {
			address = "http://" + address
		} else {
			address = "https://" + address
		}
	}
	// The browser takes more in a path than Go does, so only the part before it is checked.
	scheme, rest, _ = strings.Cut(address, "://")
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	if parsed, err := url.Parse(scheme + "://" + rest); err != nil || strings.Trim(parsed.Hostname(), ".") == "" {
		return "", bad
	}
	return address, nil
}

// FilePath returns the local path of a file: URL, or "" if it has none.
func FilePath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" || strings.Contains(parsed.Path, `\`) {
		return ""
	}
	if path := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(path) != "" {
		return filepath.Clean(path)
	}
	return filepath.Clean(parsed.Path)
}

// Goto loads an address in this tab, and replies with its snapshot. An error page, such as a 404, is no failure.
// It dismisses a confirm or prompt dialog, and leaves a page that hangs or has crashed.
func (p *Page) Goto(ctx context.Context, address string, options ...Option) (*Change, error) {
	address, err := NormalizeURL(address)
	if err != nil {
		return nil, err
	}
	return inTurn(ctx, p, LoadTimeout, func(ctx context.Context) (*Change, error) {
		if err := p.makeLeavable(ctx); err != nil {
			return nil, err
		}
		change, err := p.load(ctx, "", gather(options), func(ctx context.Context) error { return p.tab().Navigate(ctx, address) })
		if errors.Is(err, context.DeadlineExceeded) {
			err = &TimeoutError{snapshot.BareURL(address) + " to load", "check that the server answers, or allow longer with --timeout"}
		}
		return change, err
	})
}

// patience is how long a page may take to answer before it counts as hung.
const patience = 2 * time.Second

func (p *Page) makeLeavable(ctx context.Context) error {
	tab := p.tab()
	if dialog := tab.Dialog(); dialog != nil {
		if dialog.LeavesPage() {
			return dialog
		}
		if err := tab.Answer(ctx, dialog, false, ""); err != nil {
			return err
		}
	}
	if p.interrupted != nil {
		p.interrupted.endWatch()
		p.interrupted = nil
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if errors.Is(tab.Ended(), page.ErrTabClosed) || tab.Ended() == nil && (p.settled == nil && tab.Unused() || tab.Responds(asking)) {
		return nil
	}
	fresh, err := p.browser.tabs.NewTab(ctx)
	if err != nil {
		return err
	}
	p.inner.Store(fresh)
	p.refs = snapshot.NewRefs(p.browser.counter)
	return tab.Close(ctx)
}

// load runs a navigation as a step.
func (p *Page) load(ctx context.Context, verdict string, o *options, navigate func(context.Context) error) (*Change, error) {
	ctx, leave, err := p.tab().Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	p.tab().DropFailures()
	if p.settled = nil; p.viewed != nil {
		p.viewed = p.viewed.Memento()
	}
	// Within one document a navigation may change little, but the caller has asked for a page.
	s := &step{action: action{verdict: verdict}, page: p, options: o, watch: p.tab().WatchLoad()}
	return s.finish(ctx, navigate(ctx))
}

// arrive replies with a tab that a page has opened, once that has loaded.
func (p *Page) arrive(ctx context.Context, o *options) (*Change, error) {
	return inTurn(ctx, p, LoadTimeout, func(ctx context.Context) (*Change, error) {
		return p.load(ctx, "", o, func(context.Context) error { return nil })
	})
}

func (p *Page) navigate(ctx context.Context, verdict string, options []Option, navigate func(context.Context) error) (*Change, error) {
	return inTurn(ctx, p, LoadTimeout, func(ctx context.Context) (*Change, error) {
		return p.load(ctx, verdict, gather(options), navigate)
	})
}

// Back goes to the previous page of the tab's history.
func (p *Page) Back(ctx context.Context, options ...Option) (*Change, error) {
	return p.navigate(ctx, "went back", options, func(ctx context.Context) error { return p.tab().Travel(ctx, -1) })
}

// Forward goes to the next page of the tab's history.
func (p *Page) Forward(ctx context.Context, options ...Option) (*Change, error) {
	return p.navigate(ctx, "went forward", options, func(ctx context.Context) error { return p.tab().Travel(ctx, 1) })
}

// Reload loads the page again.
func (p *Page) Reload(ctx context.Context, options ...Option) (*Change, error) {
	return p.navigate(ctx, "reloaded", options, func(ctx context.Context) error { return p.tab().Reload(ctx) })
}
