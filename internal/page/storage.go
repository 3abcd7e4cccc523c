package page

import (
	"context"
	"maps"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/pagelens/pagelens/internal/cdp"
)

// Cookies returns all that the space has.
func (s *Space) Cookies(ctx context.Context) ([]*network.Cookie, error) {
	got, err := cdp.Call(ctx, s.browser.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: s.id})
	return got.Cookies, err
}

// SetCookies adds cookies, or replaces them. If the browser refuses one, it sets none.
func (s *Space) SetCookies(ctx context.Context, cookies []*network.CookieParam) error {
	return cdp.Do(ctx, s.browser.root, storage.SetCookies, storage.SetCookiesParams{Cookies: cookies, BrowserContextID: s.id})
}

func (s *Space) noteOrigin(origin string) {
	if strings.HasPrefix(origin, "http") && len(s.origins) < 10_000 {
		s.origins[origin] = true
	}
}

// Origins returns those whose pages its tabs have shown.
func (s *Space) Origins() []string {
	s.browser.mu.Lock()
	defer s.browser.mu.Unlock()
	return slices.Sorted(maps.Keys(s.origins))
}

// Stores reaches the local storage of any origin, through a tab that shows an empty page there and asks no server.
type Stores struct{ tab *Tab }

// OpenStores opens that tab.
func (s *Space) OpenStores(ctx context.Context) (*Stores, error) {
	t, err := s.NewTab(ctx)
	if err != nil {
		return nil, err
	}
	s.browser.mu.Lock()
	t.backstage = true
	s.browser.mu.Unlock()
	cdp.On(t.session, protocol.Event[heldRequest]{Method: fetch.RequestPaused.Method}, func(e heldRequest) {
		cdp.Send(t.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.ID, ResponseCode: 200, Body: []byte("<link rel=icon href=data:,>"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
	})
	cdp.Send(t.session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	return &Stores{t}, cdp.Do(ctx, t.session, fetch.Enable, fetch.EnableParams{})
}

// Close closes the tab.
func (s *Stores) Close(ctx context.Context) error { return s.tab.Close(ctx) }

// Swap sets the items of an origin, removing those that are nil, and returns all that it had before.
func (s *Stores) Swap(ctx context.Context, origin string, items map[string]*string) (before map[string]*string, err error) {
	if err := s.tab.Navigate(ctx, origin+"/"); err != nil {
		return nil, err
	}
	w, err := s.tab.worldOf(ctx, s.tab.main)
	if err != nil {
		return nil, err
	}
	var pairs [][2]*string
	for name, value := range items {
		pairs = append(pairs, [2]*string{&name, value})
	}
	had, err := callScript[[][2]string](w.session, swapItemsScript, w.pageDocument, pairs).wait(ctx)
	before = map[string]*string{}
	for _, pair := range had {
		before[pair[0]] = &pair[1]
	}
	return before, err
}
