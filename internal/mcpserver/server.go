// Package mcpserver offers the command table to an MCP client, over stdio.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/picture"
)

// ErrEnded is how the server ends, as not even an empty reply may follow the protocol on stdout.
var ErrEnded = errors.New("the client has gone")

// Command is the server as an entry of the table.
func Command() *command.Command {
	return command.Define("mcp", "Serve the commands to an MCP client on stdio, with a browser of its own", serve).At(command.Local)
}

// server runs each call in this process: there is no daemon to hop to, nor one to outlive the client.
type server struct {
	call *command.Call

	mu      sync.Mutex
	session *command.Session
}

func serve(ctx context.Context, c *command.Call, granting *command.Granting) (_ command.Result, err error) {
	if c.Access, err = granting.Access(c, true); err != nil {
		return command.Result{}, err
	}
	// --timeout is for each call, and not for the server.
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A broken pipe may be that of a browser that has crashed, so it only fails the write.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	s := &server{call: c}
	protocol := mcp.NewServer(&mcp.Implementation{Name: "pagelens", Version: command.Version()}, &mcp.ServerOptions{Instructions: instructions})
	for _, t := range tools(c.Table) {
		protocol.AddTool(&t.Tool, func(call context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			call, cancel := context.WithCancel(call)
			defer cancel()
			defer context.AfterFunc(ctx, cancel)()
			words, err := t.words(request.Params.Arguments)
			return s.run(call, words, err), nil
		})
	}
	if err = protocol.Run(ctx, stdio()); ctx.Err() != nil {
		err = nil // a signal is one way for a client to end it
	}
	if err = errors.Join(err, s.current().End(command.Closed)); err != nil {
		fmt.Fprintln(os.Stderr, "pagelens mcp has ended:", err)
	}
	return command.Result{}, ErrEnded
}

// current returns the session, which is a new one after `close`.
func (s *server) current() *command.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil || s.session.Ended() {
		s.session = command.NewSession("")
	}
	return s.session
}

func (s *server) run(ctx context.Context, words []string, err error) *mcp.CallToolResult {
	step := s.call
	var result command.Result
	if err == nil {
		if step, err = s.call.Step(words); err == nil {
			step.Session = s.current()
			result, err = step.RunSafely(ctx)
		}
	}
	reply := step.Reply(result, err)
	text := &mcp.TextContent{Text: strings.TrimSuffix(reply.Stdout+reply.Stderr, "\n")}
	answer := &mcp.CallToolResult{Content: []mcp.Content{text}, IsError: err != nil}
	if err == nil && step.Command.Name == "screenshot" {
		image, kind, note, err := picture.ForModel(result.Data().(*command.Picture).PNG)
		if err != nil {
			return s.run(ctx, nil, err)
		}
		text.Text += note
		answer.Content = append(answer.Content, &mcp.ImageContent{Data: image, MIMEType: kind})
	}
	return answer
}
