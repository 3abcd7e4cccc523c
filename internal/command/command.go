// Package command is the one table of commands. The CLI, the daemon, batch and the reference all derive from it.
package command

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/pagelens/pagelens"
)

// Command is an entry of the table.
type Command struct {
	Name    string
	Summary string
	Place   Place
	// timeout is its default deadline, if not pagelens.DefaultTimeout.
	timeout time.Duration

	newArgs func() any
	run     func(context.Context, *Call, any) (Result, error)
}

// Place is where a command runs.
type Place int

// A session's daemon runs the commands that use its browser. Only one that Starts brings the daemon up.
const (
	InSession Place = iota
	Starts
	Local
)

// Define makes a command from a function. The fields of A are its arguments and flags:
//
//	Target string `arg:"TARGET"`      // "[NAME]" is optional, and "NAME..." takes the rest
//	Text   string `arg:"TEXT" text:""` // may begin with a dash
//	All    bool   `flag:"all" short:"a" help:"…"`
//	Budget int    `flag:"budget" value:"N" setting:"" help:"…"` // also PAGELENS_BUDGET
//
// If A has a method Check(*Call) error, that runs before anything is started.
func Define[A any](name, summary string, run func(context.Context, *Call, *A) (Result, error)) *Command {
	return &Command{
		Name: name, Summary: summary,
		newArgs: func() any { return new(A) },
		run:     func(ctx context.Context, call *Call, args any) (Result, error) { return run(ctx, call, args.(*A)) },
	}
}

// onPage makes a command's function of one that needs the current tab.
func onPage[A any](run func(context.Context, *Call, *A, *pagelens.Page) (Result, error)) func(context.Context, *Call, *A) (Result, error) {
	return func(ctx context.Context, c *Call, args *A) (Result, error) {
		page, err := c.Session.Page()
		if err != nil {
			return Result{}, err
		}
		return run(ctx, c, args, page)
	}
}

// At sets where it runs.
func (c *Command) At(place Place) *Command {
	c.Place = place
	return c
}

// Within sets its default deadline.
func (c *Command) Within(timeout time.Duration) *Command {
	c.timeout = timeout
	return c
}

// Result is what a command replies.
type Result struct {
	Text string
	// Note goes to standard error, where it does not spoil the text for a program.
	Note string
	// Data builds the reply for --json.
	Data func() any
	// Change is set by an action. Unlike the rest, it may have secrets in it.
	Change *pagelens.Change
}

func result(text string, data any) Result {
	return Result{Text: text, Data: func() any { return data }}
}

// Request is a command line with all that belongs to its caller.
type Request struct {
	Args []string `json:"args"`
	Dir  string   `json:"dir"`
	// Env has the caller's PAGELENS_ variables, and those that a check has asked for with [Call.Variable].
	Env map[string]string `json:"env"`
	// Stdin is the caller's input, once a command has asked for it.
	Stdin *string `json:"stdin,omitzero"`
	// ReadStdin gets that input.
	ReadStdin func() (string, error) `json:"-"`
	// Getenv reads a variable of the caller's. It is nil in the daemon.
	Getenv func(name string) string `json:"-"`
}

// Call is a command line that has been parsed.
type Call struct {
	*Request
	Globals
	Command *Command
	Table   Table
	// Access is set if the caller is a model.
	Access *Access
	// Session and Progress are set by whoever runs it. Progress that ends in a newline stays; other is overwritten.
	Session  *Session
	Progress func(text string)

	args any
	// given are the flags that the caller set, by flag or variable.
	given map[string]bool
	// batched says that it is a step of a batch.
	batched bool
	// extension is what its check has added to its deadline.
	extension time.Duration
}

// Place is where this call runs.
func (c *Call) Place() Place {
	if placed, ok := c.args.(interface{ place() Place }); ok {
		return placed.place()
	}
	return c.Command.Place
}

// Deadline is how long this call may take.
func (c *Call) Deadline() time.Duration {
	usual := cmp.Or(time.Duration(c.Timeout), c.Command.timeout, pagelens.DefaultTimeout) + c.extension
	if timed, ok := c.args.(interface {
		deadline(time.Duration) time.Duration
	}); ok {
		return timed.deadline(usual)
	}
	return usual
}

// Run runs it within its deadline.
func (c *Call) Run(ctx context.Context) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Deadline())
	defer cancel()
	if c.Place() == Local {
		return c.Command.run(ctx, c, c.args)
	}
	if err := c.Session.admit(ctx, c); err != nil {
		return Result{}, err
	}
	var r Result
	var err error
	if ctx = context.WithValue(ctx, callKey{}, c); c.Session.recording() {
		r, err = c.recorded(ctx)
	} else {
		r, err = c.Command.run(ctx, c, c.args)
	}
	if c.Command.Name == "eval" && c.Access == nil {
		return r, err // the user's one way to see a secret
	}
	return masked(c.Session.Mask(), r, err)
}

// path resolves a path as the caller means it.
func (c *Call) path(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.Dir, name)
}

func (c *Call) stdin() (string, error) {
	if c.Stdin == nil && c.ReadStdin != nil {
		text, err := c.ReadStdin()
		if err != nil {
			return "", err
		}
		c.Stdin = &text
	}
	if c.Stdin == nil {
		return "", usage("there is no standard input here", "give it as an argument")
	}
	return *c.Stdin, nil
}

func usage(reason, advice string) error { return &pagelens.UsageError{Reason: reason, Advice: advice} }
