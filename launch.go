package pagelens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/page"
	"github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

type launchOptions struct {
	process  chrome.Options
	settings page.Settings
	counter  *snapshot.Counter
	// wrong is the first option that cannot be used.
	wrong error
}

// LaunchOption changes how [Launch], [Connect] or [Attach] sets a browser up.
type LaunchOption func(*launchOptions)

// Executable names the browser to start. The default is PAGELENS_BROWSER, or else the first one installed.
func Executable(path string) LaunchOption { return func(o *launchOptions) { o.process.Path = path } }

// Headed shows the browser's window.
func Headed() LaunchOption {
	return func(o *launchOptions) { o.process.Headed, o.settings.Headed = true, true }
}

// BrowserArgs adds to the browser's command line.
func BrowserArgs(args ...string) LaunchOption {
	return func(o *launchOptions) { o.process.Args = append(o.process.Args, args...) }
}

// Profile keeps cookies and storage in a folder, which serves one browser at a time. For [Attach] it names the
// folder of the running browser.
func Profile(folder string) LaunchOption {
	return func(o *launchOptions) { o.process.Profile = folder }
}

// Downloads names the folder for downloads. The default is Downloads/pagelens in the home folder.
func Downloads(folder string) LaunchOption {
	return func(o *launchOptions) { o.settings.Downloads = folder }
}

// UserAgent replaces the browser's own.
func UserAgent(text string) LaunchOption {
	return func(o *launchOptions) { o.settings.UserAgent = text }
}

// IgnoreHTTPSErrors accepts any certificate.
func IgnoreHTTPSErrors() LaunchOption {
	return func(o *launchOptions) { o.settings.IgnoreHTTPSErrors = true }
}

// Proxy sends all requests through an http, https or socks5 proxy. The first two may have USER:PASSWORD@.
func Proxy(address string) LaunchOption {
	return func(o *launchOptions) {
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		proxy, err := url.Parse(strings.TrimSpace(address))
		switch {
		case err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme):
			o.refuse("that is not the address of a proxy", "write http://HOST:PORT, http://USER:PASSWORD@HOST:PORT or socks5://HOST:PORT; percent-encode a password's signs")
		case proxy.Scheme == "socks5" && proxy.User != nil:
			o.refuse("Chromium cannot log in to a SOCKS proxy", "use the provider's HTTP proxy")
		default:
			o.settings.Proxy = proxy
		}
	}
}

// HTTPLogin answers a site's HTTP login, given as https://USER:PASSWORD@HOST. No other origin gets it.
func HTTPLogin(address string) LaunchOption {
	return func(o *launchOptions) {
		if login, _ := splitLogin(strings.TrimSpace(address)); login != nil {
			o.settings.Logins = append(o.settings.Logins, login)
		} else {
			o.refuse("that is not an HTTP login", "write https://USER:PASSWORD@HOST; percent-encode a password's signs")
		}
	}
}

// AllowDomains keeps pages from reaching any other host. "*.example.com" is that host and all below it.
func AllowDomains(hosts ...string) LaunchOption {
	return func(o *launchOptions) {
		for _, given := range hosts {
			host := strings.Trim(strings.ToLower(strings.TrimSpace(given)), "[]")
			name, wild := strings.CutPrefix(host, "*.")
			if _, err := netip.ParseAddr(host); err != nil && (name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" || name[0] == '.') {
				o.refuse(fmt.Sprintf("%q is not a host", given), "write example.com or *.example.com, in ASCII and with no scheme, port or path")
			} else if o.settings.Hosts = append(o.settings.Hosts, host); wild {
				o.settings.Hosts = append(o.settings.Hosts, name)
			}
		}
	}
}

// Succeeding carries on the refs of a browser that has ended, so that none of its numbers gets a new meaning.
func Succeeding(ended *Browser) LaunchOption {
	return func(o *launchOptions) { o.counter = ended.counter }
}

func (o *launchOptions) refuse(reason, advice string) {
	o.wrong = cmp.Or[error](o.wrong, &UsageError{reason, advice})
}

func gatherLaunch(options []LaunchOption) (o *launchOptions, err error) {
	o = &launchOptions{counter: &snapshot.Counter{}}
	for _, option := range options {
		option(o)
	}
	if s := &o.settings; s.Downloads == "" {
		home, _ := os.UserHomeDir() // without one, the temporary folder serves
		s.Downloads = filepath.Join(cmp.Or(home, os.TempDir()), "Downloads", "pagelens")
	}
	if o.settings.Downloads, err = filepath.Abs(o.settings.Downloads); err == nil && o.process.Profile != "" {
		o.process.Profile, err = filepath.Abs(o.process.Profile)
	}
	go tokens.Preload()
	return o, cmp.Or(o.wrong, err)
}

// Launch starts a browser. The context bounds only the start; the browser runs until [Browser.Close],
// or until this program ends.
func Launch(ctx context.Context, options ...LaunchOption) (*Browser, error) {
	ctx, cancel := withDeadline(ctx, LoadTimeout)
	defer cancel()
	o, err := gatherLaunch(options)
	if err != nil {
		return nil, err
	}
	const advice = "set PAGELENS_BROWSER to a Chromium-based browser, and check it with `pagelens doctor`"
	o.process.Args = append(o.settings.Flags(), o.process.Args...)
	process, err := chrome.Start(o.process)
	if known, ok := errors.AsType[Error](explain(err)); ok {
		return nil, known
	} else if err != nil {
		return nil, &GoneError{err.Error(), advice}
	}
	conn := cdp.New(cdp.Pipe(process.Replies, process.Commands))
	tabs, err := page.Attach(ctx, conn, o.settings)
	if err != nil {
		_ = process.End(nil) // the reason is in its log, which is whole once it has ended
		conn.Close()
		return nil, notStarted(process.Log(), advice)
	}
	b := newBrowser(tabs, tabs.Main, o.counter, func(context.Context) error {
		defer conn.Close()
		return process.End(tabs.Quit)
	})
	b.pid = process.PID()
	return b, nil
}

func notStarted(log, advice string) error {
	if strings.Contains(log, "sandbox") {
		advice = "its sandbox needs user namespaces, or Chrome from its own package; in a container that is sandbox enough, add --browser-arg=--no-sandbox"
	}
	return &GoneError{strings.TrimSuffix("the browser did not start: "+log, ": "), advice}
}
