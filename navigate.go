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
	"github.com/pagelens/pagelens/internal/secret"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// NormalizeURL completes an address as people type it: one without a scheme gets https://, or http:// if its
// host is localhost or an IP address.
func NormalizeURL(address string) (string, error) {
	address = strings.TrimSpace(address)
	shown := secret.MaskTokens(address[strings.LastIndex(address, "@")+1:])
	bad := &UsageError{fmt.Sprintf("%q is not an address that can be opened", shown), "give a URL such as https://example.com, or the path of an existing file; percent-encode a password's signs"}
	scheme, rest, _ := strings.Cut(address, ":")
	switch strings.ToLower(scheme) {
	case "data", "file":
		return address, nil
	case "about":
		if !strings.HasPrefix(strings.ToLower(rest), "blank") {
			return "", bad // the others lead to the browser's settings
		}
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
	if parsed, err := url.Parse(scheme + "://" + rest); err != nil || strings.Trim(parsed.Hostname(), ".") == "" || strings.Trim(parsed.Hostname(), "0123456789") == "" {
		return "", bad
	}
	return address, nil
}

// splitLogin takes USER:PASSWORD@ out of an address. Left in, it would be shown, and break the page's own requests.
func splitLogin(address string) (login *url.URL, bare string) {
	scheme, rest, _ := strings.Cut(address, "://")
	host := rest[:strings.IndexAny(rest+"/", "/?#")]
	login, err := url.Parse(scheme + "://" + host)
	if err != nil || login.User == nil || !strings.HasPrefix(login.Scheme, "http") {
		return nil, address
	}
	return login, scheme + "://" + rest[strings.LastIndex(host, "@")+1:]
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
// It dismisses a confirm or prompt dialog, and leaves a page that hangs or has crashed. An address with
// USER:PASSWORD@ answers the HTTP login of its origin.
func (p *Page) Goto(ctx context.Context, address string, options ...Option) (*Change, error) {
	address, err := NormalizeURL(address)
	if err != nil {
		return nil, err
	}
	login, address := splitLogin(address)
	if !p.browser.tabs.Hosts.Allow(address) {
		return nil, &NavigationError{address, page.Blocked}
	}
	if login != nil {
		p.browser.tabs.AddLogin(login)
	}
	return inTurn(ctx, p, LoadTimeout, func(ctx context.Context) (*Change, error) {
		defer func() { p.tab().Leave(false) }()
		load := func() (*Change, error) {
			return p.load(ctx, &step{from: address, options: gather(options)}, func(ctx context.Context) error { return p.tab().Navigate(ctx, address) })
		}
		if err := p.makeLeavable(ctx); err != nil {
			return nil, err
		}
		change, err := load()
		if errors.Is(err, page.ErrStuck) {
			if err = p.replaceTab(ctx); err == nil {
				change, err = load()
			}
		}
		if errors.Is(err, context.DeadlineExceeded) {
			advice := "check that the server answers, or allow longer with --timeout"
			if p.tab().Arrived() {
				advice = "it has begun to come, and is slow, hangs or keeps reloading; `snapshot` may show it, or allow longer with --timeout"
			}
			err = &TimeoutError{snapshot.BareURL(secret.MaskTokens(address)) + " to load", advice}
		}
		return change, err
	})
}

// patience is how long a page may take to answer before it counts as hung.
const patience = 2 * time.Second

func (p *Page) makeLeavable(ctx context.Context) error {
	tab := p.tab()
	tab.Leave(true)
	if dialog := tab.Dialog(); dialog != nil {
		return dialog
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
	return p.replaceTab(ctx)
}

// replaceTab goes on in a new tab, in place of one that hangs or has crashed.
func (p *Page) replaceTab(ctx context.Context) error {
	tab := p.tab()
	fresh, err := p.browser.space.NewTab(ctx)
	if err != nil {
		return err
	}
	fresh.Leave(true)
	p.inner.Store(fresh)
	p.refs = snapshot.NewRefs(p.browser.counter)
	if tab.Borrowed() {
		return nil
	}
	return tab.Close(ctx)
}

// load runs a navigation as a step.
func (p *Page) load(ctx context.Context, s *step, navigate func(context.Context) error) (*Change, error) {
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
	s.page, s.watch = p, p.tab().WatchLoad()
	return s.finish(ctx, navigate(ctx))
}

// arrive replies with a tab that a page has opened, once that has loaded.
func (p *Page) arrive(ctx context.Context, o *options) (*Change, error) {
	return inTurn(ctx, p, LoadTimeout, func(ctx context.Context) (*Change, error) {
		return p.load(ctx, &step{options: o}, func(context.Context) error { return nil })
	})
}

func (p *Page) navigate(ctx context.Context, verdict string, options []Option, navigate func(context.Context) error) (*Change, error) {
	return inTurn(ctx, p, LoadTimeout, func(ctx context.Context) (*Change, error) {
		return p.load(ctx, &step{action: action{verdict: verdict}, options: gather(options)}, navigate)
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
