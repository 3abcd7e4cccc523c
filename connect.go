package pagelens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/redact"
)

// Connect uses a browser that runs elsewhere, at a ws, wss, http or https address. It touches only the tabs that it
// opens, and [Browser.Close] closes those and leaves the browser running. No error holds the address's token.
func Connect(ctx context.Context, address string, options ...LaunchOption) (*Browser, error) {
	o, err := gatherGuest(options)
	if err != nil {
		return nil, err
	}
	endpoint, ok := chrome.ParseEndpoint(address)
	switch {
	case !ok:
		return nil, &UsageError{"that is not the address of a browser", "give a ws://, wss://, http:// or https:// address, or a port of this machine"}
	case o.process.Profile != "":
		return nil, &UsageError{"a remote browser has its own profile", "leave out --profile; `state load` brings a sign-in to it"}
	case o.settings.Proxy != nil && len(o.settings.Hosts) > 0:
		return nil, &UsageError{"a remote browser cannot hold to both a proxy and allowed domains", "leave one out, and limit the hosts at the proxy"}
	}
	o.settings.Remote = true
	b, err := visit(ctx, endpoint, o)
	if err == nil {
		return b, nil
	}
	advice := "check the address, and that the browser is running and can be reached from here"
	switch refused, _ := errors.AsType[chrome.RefusedError](err); refused {
	case http.StatusUnauthorized, http.StatusForbidden:
		advice = "check the token in the address"
	case http.StatusNotFound:
		advice = "give the browser's whole ws:// address; for your own Chrome, use --attach"
	case http.StatusTooManyRequests:
		advice = "the provider has no free browser; try again later"
	}
	return nil, &GoneError{fmt.Sprintf("cannot connect to the browser at %v: %v", endpoint, err), advice}
}

// Attach uses the user's running Chrome, with its sign-ins, once they allow it. It works in windows of its own,
// which [Browser.Close] closes. It never starts a browser.
func Attach(ctx context.Context, options ...LaunchOption) (*Browser, error) {
	o, err := gatherGuest(options)
	if err != nil {
		return nil, err
	}
	if o.settings.Proxy != nil || len(o.settings.Hosts) > 0 {
		return nil, &UsageError{"your own Chrome cannot be held to a proxy or to allowed domains", "leave them out, or sign in with --profile DIR --headed in place of --attach"}
	}
	for _, address := range chrome.DebuggingAddresses(o.process.Profile) {
		endpoint, _ := chrome.ParseEndpoint(address) // one that is damaged connects to nothing
		b, err := visit(ctx, endpoint, o)
		if refused, _ := errors.AsType[chrome.RefusedError](err); refused == http.StatusForbidden || errors.Is(err, errSilent) {
			return nil, &DeniedError{"Chrome has not allowed the connection", "try again, and choose Allow in the question that Chrome shows"}
		} else if err == nil {
			return b, nil
		}
	}
	return nil, &GoneError{"no running Chrome allows debugging", "in Chrome 144 or later, turn it on at chrome://inspect/#remote-debugging; if Chrome runs on another folder, name that with --profile"}
}

func gatherGuest(options []LaunchOption) (*launchOptions, error) {
	o, err := gatherLaunch(options)
	if o.settings.Guest = true; err == nil && len(o.process.Args) > 0 {
		err = &UsageError{"a browser that is already running takes no arguments", "leave out --browser-arg"}
	}
	return o, err
}

var errSilent = errors.New("it did not answer in time")

func visit(ctx context.Context, endpoint chrome.Endpoint, o *launchOptions) (_ *Browser, err error) {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	defer func() {
		if errors.Is(err, context.DeadlineExceeded) {
			err = errSilent
		}
	}()
	socket, err := endpoint.Dial(ctx)
	if err != nil {
		return nil, err
	}
	conn := cdp.New(cdp.Socket(socket))
	tabs, err := page.Attach(ctx, conn, o.settings)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return newBrowser(tabs, tabs.Main, o.counter, func(ctx context.Context) error {
		defer conn.Close()
		return explain(tabs.Main.Close(ctx))
	}), nil
}

// HostTabs lists the tabs that an attached or connected browser has of its own, without touching them.
func (b *Browser) HostTabs(ctx context.Context) ([]Tab, error) {
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	found, err := b.space.HostTabs(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	var tabs []Tab
	for _, tab := range found {
		if b.numbers[tab.ID] == 0 {
			b.lastPage++
			b.numbers[tab.ID] = b.lastPage
		}
		tabs = append(tabs, Tab{Number: b.numbers[tab.ID], Title: tab.Title, URL: redact.Tokens(tab.URL), Host: true})
	}
	return tabs, explain(err)
}

// Borrow makes one of the [Browser.HostTabs] the current one. It keeps its size, and is never closed from here.
func (b *Browser) Borrow(ctx context.Context, number int) (*Page, error) {
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	found, err := b.space.HostTabs(ctx)
	b.mu.Lock()
	at := slices.IndexFunc(found, func(tab page.HostTab) bool { return b.numbers[tab.ID] == number })
	b.mu.Unlock()
	if err != nil || at < 0 || number < 1 {
		return nil, cmp.Or[error](explain(err), &NotFoundError{What: fmt.Sprint("tab ", number), Advice: "`tabs` lists the open ones"})
	}
	tab, err := b.space.Borrow(ctx, found[at].ID)
	if err != nil {
		return nil, explain(err)
	}
	p := b.pageOf(tab)
	p.Activate()
	return p, nil
}

// Borrowed reports whether the tab is a host's own.
func (p *Page) Borrowed() bool { return p.tab().Borrowed() }
