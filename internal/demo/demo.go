// Package demo shows the main job on a small shop that is embedded in the binary.
package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/tokens"
)

//go:embed shop
var embedded embed.FS

// Shop serves the shop's files.
func Shop() http.Handler {
	files, _ := fs.Sub(embedded, "shop") // the name is valid
	return http.FileServerFS(files)
}

// Command is the demo as an entry of the table.
func Command() *command.Command {
	return command.Define("demo", "Show the main job on a small built-in shop; needs no network", run).At(command.Local).Within(2 * pagelens.LoadTimeout)
}

// tour runs real commands, and writes them down with their replies.
type tour struct {
	call       *command.Call
	session    *command.Session
	transcript strings.Builder
}

func (t *tour) run(ctx context.Context, words ...string) (string, error) {
	call, err := t.call.Table.Parse(&command.Request{Args: words, Dir: t.call.Dir})
	if err != nil {
		return "", err
	}
	call.Session, call.Launch = t.session, t.call.Launch
	result, err := call.Run(ctx)
	if err == nil {
		fmt.Fprintf(&t.transcript, "$ pagelens %s\n%s\n\n", shellquote.Join(words...), result.Text)
	}
	return result.Text, err
}

func run(ctx context.Context, call *command.Call, _ *struct{}) (_ command.Result, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return command.Result{}, err
	}
	server := &http.Server{Handler: Shop(), ReadHeaderTimeout: pagelens.DefaultTimeout}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	t := &tour{call: call, session: command.NewSession("")}
	defer func() { err = errors.Join(err, t.session.End(command.Closed), server.Close()) }()

	view, err := t.run(ctx, "open", fmt.Sprintf("http://%v/", listener.Addr()))
	if err != nil {
		return command.Result{}, err
	}
	page, err := t.session.Page()
	if err != nil {
		return command.Result{}, err
	}
	html, err := page.HTML(ctx, pagelens.CSS("html"))
	if err != nil {
		return command.Result{}, err
	}
	// A model would read each ref off the snapshot. Here they are looked up by name.
	for _, step := range []struct {
		verb   string
		target pagelens.Target
		values []string
	}{
		{"click", pagelens.Name("Add to cart").In("Desk lamp"), nil},
		{"fill", pagelens.Label("Quantity"), []string{"3"}},
		{"click", pagelens.Name("Check out"), nil},
	} {
		found, err := page.Find(ctx, step.target)
		if err == nil {
			_, err = t.run(ctx, append([]string{step.verb, "@" + strconv.Itoa(found.Matches[0].Ref)}, step.values...)...)
		}
		if err != nil {
			return command.Result{}, err
		}
	}
	small, large := tokens.Count(view), tokens.Count(html)
	fmt.Fprintf(&t.transcript, "The snapshot was %d tokens. The page's HTML is %d, which is %.1f times as many.", small, large, float64(large)/float64(small))
	text := t.transcript.String()
	return command.Result{Text: text, Data: func() any {
		return map[string]any{"text": text, "snapshot_tokens": small, "html_tokens": large}
	}}, nil
}
