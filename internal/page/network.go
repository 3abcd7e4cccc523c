package page

import (
	"fmt"
	"hash/maphash"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// traffic is the requests of a tab that can change what it shows.
type traffic struct {
	requests map[string]*request
	// polls counts the requests that were made outside an action. One that repeats is no effect of the next.
	polls      map[uint64]int
	acting     bool
	sent       []string // what the current action has sent to a server
	answeredAt time.Time
	socketAt   time.Time // when a WebSocket message went out that has had no answer
}

type request struct {
	method, url, kind string
	loader            string
	frame             protocol.FrameID
	started           time.Time
	background        bool
	status            int
}

func (r *request) String() string {
	address, _, _ := strings.Cut(r.url, "?") // a query may hold a token
	return r.method + " " + snapshot.Shorten(snapshot.BareURL(address), 100)
}

func (r *request) isData() bool { return r.kind == "XHR" || r.kind == "Fetch" }

// site is the last two labels of a host: near enough to tell a page's own requests from those of its adverts.
func site(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	labels := strings.Split(parsed.Hostname(), ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

func (n *traffic) resetTraffic() { n.requests, n.polls = map[string]*request{}, map[uint64]int{} }

// enterDocument drops the requests of the last document, and returns the status of the new one.
func (n *traffic) enterDocument(loader string) (status int) {
	own := n.requests[loader]
	if n.resetTraffic(); own != nil {
		status = own.status
	}
	n.acting, n.sent = false, nil
	return status
}

// The protocol's own types for these events are large, and most of each is not needed.
type networkEvent struct {
	ID      string           `json:"requestId"`
	Loader  string           `json:"loaderId"`
	Frame   protocol.FrameID `json:"frameId"`
	Kind    string           `json:"type"`
	Request struct {
		URL    string `json:"url"`
		Method string `json:"method"`
		Body   string `json:"postData"`
	} `json:"request"`
	Response struct {
		Status int `json:"status"`
	} `json:"response"`
	Redirect struct {
		Status int `json:"status"`
	} `json:"redirectResponse"`
	Error    string `json:"errorText"`
	Canceled bool   `json:"canceled"`
}

var timestamps = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{8,}`) })

var pollSeed = maphash.MakeSeed()

func (t *Tab) watchNetwork(s *cdp.Session) {
	handle := func(event string, handler func(networkEvent)) {
		on(t.browser, s, protocol.Event[networkEvent]{Method: "Network." + event}, handler)
	}
	handle("requestWillBeSent", t.noteRequest)
	handle("responseReceived", func(e networkEvent) {
		t.amend(e.ID, func(r *Request) { r.Status = e.Response.Status })
		if r := t.requests[e.ID]; r != nil {
			if r.status = e.Response.Status; r.status >= 400 {
				t.reportFailure(r, fmt.Sprint(r.status))
			}
		}
	})
	handle("loadingFinished", t.noteEnd)
	handle("loadingFailed", func(e networkEvent) {
		t.amend(e.ID, func(r *Request) {
			if !t.browser.Hosts.Allow(r.URL) {
				e.Error = Blocked
			}
			r.Failure = e.Error
		})
		if r := t.requests[e.ID]; r != nil && !e.Canceled && r.status < 400 {
			t.reportFailure(r, e.Error)
		}
		t.noteEnd(e)
	})
	handle("webSocketFrameSent", func(networkEvent) { t.socketAt = time.Now() })
	handle("webSocketFrameReceived", func(networkEvent) {
		if !t.socketAt.IsZero() {
			t.socketAt, t.answeredAt = time.Time{}, time.Now()
		}
	})
	// Bodies are not read, so the browser need not keep them.
	cdp.Send(s, protocol.Command[map[string]int, protocol.Empty]{Method: "Network.enable"},
		map[string]int{"maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 2000})
}

func (t *Tab) noteRequest(e networkEvent) {
	e.Request.URL = t.space.secrets.MaskAddress(e.Request.URL)
	t.noteSent(e)
	r := &request{method: e.Request.Method, url: clip(e.Request.URL), kind: e.Kind, loader: e.Loader, frame: e.Frame, started: time.Now()}
	if !r.isData() && r.kind != "Document" && r.kind != "Script" && r.kind != "Stylesheet" || !strings.HasPrefix(r.url, "http") {
		return
	}
	// The end of a worker's script is told to the worker's session, and its request names no loader.
	if r.loader == "" {
		return
	}
	if r.isData() {
		key := maphash.String(pollSeed, timestamps().ReplaceAllString(e.Request.URL+e.Request.Body, ""))
		if r.background = t.polls[key] >= 2; !t.acting && len(t.polls) < 5000 {
			t.polls[key]++
		}
		if t.acting && !r.background && len(t.sent) < 3 {
			t.sent = append(t.sent, r.String())
		}
	}
	if len(t.requests) < 5000 {
		t.requests[e.ID] = r
	}
}

func (t *Tab) noteEnd(e networkEvent) {
	r := t.requests[e.ID]
	if r == nil {
		return
	}
	if r.kind == "Document" && r.frame == t.main.id {
		r.background = true // its status is needed until it commits
		return
	}
	if delete(t.requests, e.ID); r.isData() && !r.background {
		t.answeredAt = time.Now()
	}
}

func (t *Tab) reportFailure(r *request, reason string) {
	if !r.background && (r.isData() || r.kind == "Script" && t.acting) {
		t.report(EventRequest, fmt.Sprintf("Request failed: %s: %s", r, reason))
	}
}
