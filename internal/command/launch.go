package command

import (
	"context"
	"strings"

	"github.com/pagelens/pagelens"
)

// Launch are the flags that hold from the first open until close.
type Launch struct {
	Browser           string   `json:"browser,omitzero" flag:"browser" value:"PATH" setting:"" help:"the browser to start (default: the first one installed)"`
	Headed            bool     `json:"headed,omitzero" flag:"headed" setting:"" help:"show the browser's window"`
	Profile           string   `json:"profile,omitzero" flag:"profile" value:"DIR" setting:"" help:"keep cookies and storage in this folder"`
	Attach            bool     `json:"attach,omitzero" flag:"attach" setting:"" help:"use your running Chrome, with its sign-ins"`
	CDP               string   `json:"cdp,omitzero" flag:"cdp" value:"URL" setting:"" help:"use the browser at this ws, wss or http address, or port"`
	Proxy             string   `json:"proxy,omitzero" flag:"proxy" value:"URL" setting:"" help:"send requests through this proxy; it may have USER:PASSWORD@"`
	Logins            []string `json:"logins,omitzero" flag:"http-login" value:"URL" setting:"" help:"answer a site's HTTP login: https://USER:PASSWORD@HOST; may be repeated"`
	Domains           []string `json:"domains,omitzero" flag:"allow-domain" value:"HOST" setting:"" help:"let pages reach only this host, or *.HOST; may be repeated"`
	UserAgent         string   `json:"userAgent,omitzero" flag:"user-agent" value:"TEXT" setting:"" help:"replace the browser's user agent"`
	IgnoreHTTPSErrors bool     `json:"ignoreHTTPSErrors,omitzero" flag:"ignore-https-errors" setting:"" help:"accept any certificate"`
	BrowserArgs       []string `json:"browserArgs,omitzero" flag:"browser-arg" value:"ARG" setting:"" help:"add to the browser's command line; may be repeated"`
	Downloads         string   `json:"downloads,omitzero" flag:"downloads" value:"DIR" setting:"" help:"where downloads go (default ~/Downloads/pagelens)"`
	Idle              Duration `json:"idle,omitzero" flag:"idle-timeout" value:"TIME" setting:"" help:"end the session after so long without a command (default 1h)"`
}

// launchFlags returns the caller's launch flags, with its paths made absolute.
func (c *Call) launchFlags() Launch {
	flags := c.Launch
	if flags.Downloads, flags.Profile = c.path(flags.Downloads), c.path(flags.Profile); strings.ContainsAny(flags.Browser, `/\`) {
		flags.Browser = c.path(flags.Browser)
	}
	return flags
}

// visits reports whether they name a browser that is already running.
func (l Launch) visits() bool { return l.Attach || l.CDP != "" }

// Connects reports whether the call needs a running browser that its flags name, with or without an `open` first.
func (c *Call) Connects() bool { return c.visits() && c.Place() != Local && !c.onlyManages() }

// onlyManages reports whether the call is about the session itself, whatever its browser.
func (c *Call) onlyManages() bool { return c.Command.Name == "close" || c.Command.Name == "status" }

func (l Launch) start(ctx context.Context, options ...pagelens.LaunchOption) (*pagelens.Browser, error) {
	options = append(options, pagelens.Executable(l.Browser), pagelens.BrowserArgs(l.BrowserArgs...), pagelens.Profile(l.Profile),
		pagelens.Downloads(l.Downloads), pagelens.UserAgent(l.UserAgent))
	options = when(options, map[*bool]pagelens.LaunchOption{
		&l.Headed: pagelens.Headed(), &l.IgnoreHTTPSErrors: pagelens.IgnoreHTTPSErrors(), new(l.Proxy != ""): pagelens.Proxy(l.Proxy),
	})
	for _, login := range l.Logins {
		options = append(options, pagelens.HTTPLogin(login))
	}
	for _, list := range l.Domains {
		options = append(options, pagelens.AllowDomains(strings.Split(strings.TrimSuffix(list, ","), ",")...))
	}
	switch {
	case l.Attach && l.CDP != "":
		return nil, usage("--attach and --cdp each name a browser", "leave one out")
	case l.Attach:
		return pagelens.Attach(ctx, options...)
	case l.CDP != "":
		return pagelens.Connect(ctx, l.CDP, options...)
	}
	return pagelens.Launch(ctx, options...)
}
