package command

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
	format "github.com/pagelens/pagelens/internal/snapshot"
)

type stateArgs struct {
	What  string `arg:"save|load"`
	File  string `arg:"FILE"`
	state *pagelens.State
}

// Check reads the file first, so that a damaged one starts nothing.
func (a *stateArgs) Check(c *Call) (err error) {
	if a.What, err = oneOf("something to do with a state", a.What, "save", "load"); err != nil {
		return err
	}
	if a.What == "save" {
		a.File, err = c.Writable(a.File)
		return err
	}
	text, err := c.ReadFile(a.File)
	if err != nil {
		return err
	}
	if a.state, err = pagelens.ParseState([]byte(text)); err != nil {
		return fmt.Errorf("%s: %w", a.File, err)
	}
	return nil
}

func (a *stateArgs) place() Place {
	if a.What == "load" {
		return Starts
	}
	return InSession
}

func state(ctx context.Context, c *Call, args *stateArgs) (Result, error) {
	browser, err := c.Session.browserFor(ctx, c)
	if err != nil {
		return Result{}, err
	}
	text, s := "loaded %s from %s", args.state
	if s != nil {
		err = browser.LoadState(ctx, s)
	} else if s, err = browser.State(ctx); err == nil {
		data, _ := json.MarshalIndent(s, "", "  ") // it is plain data
		text, err = "saved %s to %s", WriteFile(args.File, append(data, '\n'))
	}
	if err != nil {
		return Result{}, err
	}
	text = fmt.Sprintf(text, format.Plural(len(s.Cookies), "cookie")+" and the storage of "+format.Plural(len(s.Origins), "origin"), args.File)
	if args.state != nil && browser.Current() != nil {
		text += "; `reload` for the page to use it"
	}
	r := result(text, map[string]any{"path": c.path(args.File), "cookies": len(s.Cookies), "origins": len(s.Origins)})
	if slices.ContainsFunc(s.Origins, func(o pagelens.OriginState) bool { return len(o.IndexedDB) > 0 }) {
		r.Note = "Its IndexedDB data was not loaded. A site that keeps its sign-in there needs --profile."
	}
	return r, nil
}

type cookiesArgs struct {
	What     string  `arg:"[set|clear]"`
	Name     string  `arg:"[NAME]"`
	Value    *string `arg:"[VALUE]" text:""`
	All      bool    `flag:"all" help:"those of every site, and not just of the page's"`
	URL      string  `flag:"url" value:"URL" help:"the site (default: the page's)"`
	Domain   string  `flag:"domain" value:"HOST" help:"set it for this host; with a dot first, for those below it too"`
	Path     string  `flag:"path" value:"PATH" help:"set it for this path (default /)"`
	Expires  int     `flag:"expires" value:"SECONDS" help:"when it ends, since 1970 (default: with the session)"`
	HTTPOnly bool    `flag:"http-only" help:"hide it from scripts"`
	Secure   bool    `flag:"secure" help:"send it only over HTTPS"`
	SameSite string  `flag:"same-site" value:"Strict|Lax|None" help:"when other sites' requests carry it"`
}

func (a *cookiesArgs) Check(*Call) (err error) {
	a.What = strings.ToLower(a.What)
	if !slices.Contains([]string{"", "set", "clear"}, a.What) || (a.What == "set") != (a.Value != nil) {
		return usage("wrong arguments for cookies", "use `cookies`, `cookies set NAME VALUE` or `cookies clear [NAME]`")
	}
	if a.URL != "" {
		a.URL, err = pagelens.NormalizeURL(a.URL)
	}
	return err
}

func (a *cookiesArgs) place() Place {
	if a.What == "set" && a.URL+a.Domain != "" {
		return Starts
	}
	return InSession
}

func cookies(ctx context.Context, c *Call, args *cookiesArgs) (Result, error) {
	browser, err := c.Session.browserFor(ctx, c)
	if err != nil {
		return Result{}, err
	}
	site := args.URL
	if page, err := c.Session.Page(); err == nil && site+args.Domain == "" && !args.All {
		if site, err = page.URL(ctx); err != nil {
			return Result{}, err
		}
	}
	if args.What == "set" {
		err := browser.SetCookies(ctx, pagelens.Cookie{Name: args.Name, Value: *args.Value, URL: site, Domain: args.Domain, Path: args.Path,
			Expires: float64(args.Expires), HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: args.SameSite})
		if err != nil {
			return Result{}, err
		}
		return result("set the cookie "+format.Quote(args.Name), map[string]string{"name": args.Name}), nil
	}
	list, err := browser.Cookies(ctx)
	if err != nil {
		return Result{}, err
	}
	everywhere := args.All || site == "" || args.What == "clear" && args.Name+args.URL == ""
	list = slices.DeleteFunc(list, func(cookie pagelens.Cookie) bool {
		return !everywhere && !cookie.IsFor(site) || args.Name != "" && cookie.Name != args.Name ||
			args.Domain != "" && strings.TrimPrefix(cookie.Domain, ".") != strings.TrimPrefix(args.Domain, ".")
	})
	if args.What == "clear" {
		if err := browser.DeleteCookies(ctx, list...); err != nil {
			return Result{}, err
		}
		return result("cleared "+format.Plural(len(list), "cookie"), map[string]int{"cleared": len(list)}), nil
	}
	var lines []string
	for index := range list {
		if list[index].HTTPOnly && c.Access != nil {
			list[index].Value = "filled" // it is a sign-in, which not even the page may read
		}
		lines = append(lines, describeCookie(list[index]))
	}
	return result(linesOr(lines, "no cookies"), map[string]any{"cookies": list}), nil
}

func describeCookie(cookie pagelens.Cookie) string {
	line := fmt.Sprintf("%s=%s %s", format.Quote(cookie.Name), format.Quote(cookie.Value), format.BareURL(cookie.Domain+cookie.Path))
	if cookie.HTTPOnly {
		line += " http-only"
	}
	if cookie.Secure {
		line += " secure"
	}
	if cookie.Expires > 0 {
		line += " until " + time.Unix(int64(cookie.Expires), 0).UTC().Format(time.DateOnly)
	}
	return line
}
