package page

import (
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/pagelens/pagelens/internal/cdp"
)

// interception is what requests are held up for. That costs each a round trip, so it is on only where needed.
type interception struct {
	// logins are by origin.
	logins map[string]*url.Userinfo
	// answered are the challenges that have had a login. A second one means that it was wrong.
	answered map[string]bool
	// allowsFile is nil if all local files may be loaded.
	allowsFile func(address string) bool
}

type heldRequest struct {
	ID      fetch.RequestID `json:"requestId"`
	Request struct {
		URL string `json:"url"`
	} `json:"request"`
	Challenge fetch.AuthChallenge `json:"authChallenge"`
}

// Origin is the scheme, host and port of an address, as the browser writes them.
func Origin(address *url.URL) string {
	defaults := map[string]string{"http": ":80", "https": ":443"}
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaults[address.Scheme])
}

// AddLogin answers the HTTP login of an address's origin with its user and password, from now on.
func (b *Browser) AddLogin(address *url.URL) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.logins[Origin(address)] = address.User
	b.interceptAll()
}

// LimitFiles says which file: addresses may be loaded from now on. With nil all may.
func (b *Browser) LimitFiles(allows func(address string) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	first := b.allowsFile == nil && allows != nil
	if b.allowsFile = allows; first {
		b.interceptAll()
	}
}

func (b *Browser) interceptAll() {
	if !b.Guest {
		b.intercept(b.root) // which sees the requests of all tabs and workers
		return
	}
	for _, t := range b.tabs {
		for _, f := range t.frames {
			if f.process != nil && f.process.root == f {
				b.intercept(f.process.session)
			}
		}
	}
}

func (b *Browser) intercept(s *cdp.Session) {
	var patterns []*fetch.RequestPattern
	if b.Proxy != nil && (b.Proxy.User != nil || len(b.Hosts) > 0) {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	for origin := range b.logins {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: origin + "/*"})
	}
	if b.allowsFile != nil {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "file:*"})
	}
	if len(patterns) == 0 {
		return
	}
	on(b, s, protocol.Event[heldRequest]{Method: fetch.RequestPaused.Method}, func(e heldRequest) {
		if address := e.Request.URL; !b.Hosts.Allow(address) || strings.HasPrefix(address, "file:") && b.allowsFile != nil && !b.allowsFile(address) {
			cdp.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonAccessDenied})
		} else {
			cdp.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
		}
	})
	on(b, s, protocol.Event[heldRequest]{Method: fetch.AuthRequired.Method}, func(e heldRequest) {
		cdp.Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.ID, AuthChallengeResponse: b.login(e)})
	})
	cdp.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
}

// login answers a challenge. A password goes only to the proxy or the origin that it was given for.
func (b *Browser) login(e heldRequest) *fetch.AuthChallengeResponse {
	user := b.logins[e.Challenge.Origin]
	if e.Challenge.Source == fetch.AuthChallengeSourceProxy {
		if user = nil; b.Proxy != nil {
			user = b.Proxy.User
		}
	}
	challenge := string(e.ID) + e.Challenge.Origin
	if user == nil || b.answered[challenge] {
		return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseCancelAuth}
	}
	if len(b.answered) > 1000 {
		clear(b.answered)
	}
	b.answered[challenge] = true
	password, _ := user.Password()
	return &fetch.AuthChallengeResponse{Response: fetch.AuthChallengeResponseResponseProvideCredentials, Username: user.Username(), Password: password}
}
