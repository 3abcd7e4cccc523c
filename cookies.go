package pagelens

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/pagelens/pagelens/internal/cdp"
)

// Cookie is one as Playwright writes it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL may stand for Domain and Path in one that is set.
	URL string `json:"url,omitzero"`
	// Domain begins with a dot if its subdomains get the cookie too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for the end of the session.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is "Strict", "Lax" or "None".
	SameSite string `json:"sameSite"`
	// PartitionKey is the site that a partitioned cookie belongs to.
	PartitionKey      string `json:"partitionKey,omitzero"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitzero"`
}

// IsFor reports whether it belongs to the host of an address.
func (c Cookie) IsFor(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == c.Domain || strings.HasPrefix(c.Domain, ".") && strings.HasSuffix("."+parsed.Hostname(), c.Domain))
}

func (c Cookie) param() (*network.CookieParam, error) {
	p := &network.CookieParam{Name: c.Name, Value: c.Value, URL: c.URL, Domain: c.Domain, Path: cmp.Or(c.Path, "/"), Secure: c.Secure, HTTPOnly: c.HTTPOnly}
	policies := map[string]network.CookieSameSite{"": "", "strict": "Strict", "lax": "Lax", "none": "None"}
	var known bool
	if p.SameSite, known = policies[strings.ToLower(c.SameSite)]; !known {
		return nil, errors.New("has an unknown sameSite")
	}
	if c.Domain == "" && c.URL == "" || c.Name == "" && c.Value == "" {
		return nil, errors.New("has no name or no domain")
	}
	if p.SameSite == "None" && !c.Secure {
		p.SameSite = "" // Chromium would drop it without a word; Firefox and WebKit write such cookies
	}
	if c.Expires > 0 {
		p.Expires = protocol.TimeSinceEpoch(c.Expires)
	}
	if c.PartitionKey != "" {
		p.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: *cmp.Or(c.CrossSiteAncestor, new(true))}
	}
	return p, nil
}

// Cookies returns all that the browser has. Of one that is someone's own, it returns only those of the sites that
// have been shown here.
func (b *Browser) Cookies(ctx context.Context) ([]Cookie, error) {
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	all, err := b.space.Cookies(ctx)
	cookies, shown := []Cookie{}, b.space.Origins()
	for _, c := range all {
		cookie := Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: cmp.Or(string(c.SameSite), "Lax")}
		if key := c.PartitionKey; key != nil {
			cookie.PartitionKey, cookie.CrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		if !b.space.Shared() || slices.ContainsFunc(shown, cookie.IsFor) {
			cookies = append(cookies, cookie)
		}
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	return cookies, explain(err)
}

// SetCookies adds cookies, or replaces them. If one is refused, none is set.
func (b *Browser) SetCookies(ctx context.Context, cookies ...Cookie) error {
	ctx, cancel := withDeadline(ctx, DefaultTimeout)
	defer cancel()
	err := b.setCookies(ctx, cookies)
	if _, refused := errors.AsType[*cdp.Error](err); refused {
		return &UsageError{"the browser refuses the cookie", "check its domain, that its name and value have no ; and that a __Secure- or __Host- one is secure"}
	}
	return explain(err)
}

// DeleteCookies removes cookies that [Browser.Cookies] has returned.
func (b *Browser) DeleteCookies(ctx context.Context, cookies ...Cookie) error {
	cookies = slices.Clone(cookies)
	for index := range cookies {
		cookies[index].Expires = 1
	}
	return b.SetCookies(ctx, cookies...)
}

func (b *Browser) setCookies(ctx context.Context, cookies []Cookie) error {
	params := []*network.CookieParam{}
	for _, cookie := range cookies {
		param, err := cookie.param()
		if err != nil {
			return &UsageError{"the cookie " + err.Error(), "give a name, and a domain or a URL; sameSite is Strict, Lax or None"}
		}
		params = append(params, param)
	}
	return b.space.SetCookies(ctx, params)
}
