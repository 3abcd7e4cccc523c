package command

import (
	"context"
	"maps"
	"time"

	"github.com/pagelens/pagelens"
)

// Extend adds to its deadline.
func (c *Call) Extend(by time.Duration) { c.extension += by }

// Variable returns one of the caller's environment variables. One that a check has asked for goes on to the daemon.
func (c *Call) Variable(name string) string {
	if c.Getenv != nil {
		c.forward(map[string]string{name: c.Getenv(name)})
	}
	return c.Env[name]
}

// forward copies Env, as other calls may share it.
func (c *Call) forward(variables map[string]string) {
	env := map[string]string{}
	maps.Copy(env, c.Env)
	maps.Copy(env, variables)
	c.Env = env
}

type callKey struct{}

// On returns a call whose steps act on a page: the one that runs under this context, or else a new one
// for a program that has a browser of its own.
func On(ctx context.Context, page *pagelens.Page) *Call {
	if running, ok := ctx.Value(callKey{}).(*Call); ok {
		return running
	}
	// Its session counts as closed, so that it starts no browser that no one would end.
	session := &Session{browser: page.Browser(), closed: true}
	page.Activate()
	return &Call{
		Request: &Request{}, Globals: Globals{SessionName: "default"}, Table: Commands(),
		Session: session, Progress: func(string) {}, given: map[string]bool{},
	}
}
