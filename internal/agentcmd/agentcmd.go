// Package agentcmd has the commands that use a model or a flow. They stand apart from the table, on which the agent builds.
package agentcmd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/agent"
	"github.com/pagelens/pagelens/internal/command"
)

// answerTimeout is how long a model may take over one question, with its retries.
const answerTimeout = 3 * time.Minute

// Commands returns those that a front end adds to the table.
func Commands() command.Table {
	return command.Table{
		command.Define("observe", "List the candidates for an instruction, and the action that a model would take", observe).Within(answerTimeout),
		command.Define("act", "Have a model choose one action, and do it", act).Within(answerTimeout),
		command.Define("extract", "Have a model read data from the whole page, as JSON", extract).Within(answerTimeout),
		command.Define("run", "Have a model work at a task until it is done", run).Within(30 * time.Minute),
		command.Record(),
		command.Define("replay", "Run a flow with no model, and check each step", replay).At(command.Starts),
		command.Define("export", "Print a flow as a Playwright test", export).At(command.Local),
	}
}

func usage(reason, advice string) error { return &pagelens.UsageError{Reason: reason, Advice: advice} }

func result(text string, data any) command.Result {
	return command.Result{Text: text, Data: func() any { return data }}
}

// Driving are the flags of a command in which a model acts.
type Driving struct {
	Tools string `flag:"tools" value:"calls|json" setting:"" help:"how the model names its actions: by tool calls (the default), or in a JSON object"`
	command.Confiding
	agent agent.Agent
}

// Check sets up the agent.
func (d *Driving) Check(c *command.Call) error {
	if d.agent.JSON = strings.EqualFold(d.Tools, "json"); !d.agent.JSON && d.Tools != "" && !strings.EqualFold(d.Tools, "calls") {
		return usage(fmt.Sprintf("%q is not a value for --tools", d.Tools), "use one of: calls, json")
	}
	grant, err := d.Grant(c)
	if err != nil {
		return err
	}
	d.agent.Secrets, d.agent.SecretSites = grant.Values, grant.Sites
	d.agent.Progress = func(line string) { c.Progress(line + "\n") }
	d.agent.Model, err = agent.FromEnvironment(c.Variable)
	return err
}

type observeArgs struct {
	Instruction string `arg:"[INSTRUCTION]"`
	Driving
}

// Check asks for no model if there is nothing to choose.
func (a *observeArgs) Check(c *command.Call) error {
	if a.Instruction == "" {
		return nil
	}
	return a.Driving.Check(c)
}

func observe(ctx context.Context, c *command.Call, args *observeArgs) (command.Result, error) {
	page, err := c.Session.Page()
	if err != nil {
		return command.Result{}, err
	}
	if args.Instruction == "" {
		found, err := page.Candidates(ctx, "", pagelens.Budget(agent.CandidateBudget))
		if err != nil {
			return command.Result{}, err
		}
		return result(found.Text, map[string]string{"candidates": found.Text}), nil
	}
	choice, err := args.agent.Observe(ctx, page, args.Instruction)
	if err != nil {
		return command.Result{}, err
	}
	return chosen(choice.Candidates+"\n\nWould do: "+choice.Action, choice), nil
}

func chosen(text string, choice *agent.Choice) command.Result {
	r := result(text, choice)
	if len(choice.More) > 0 {
		r.Note = "Left undone, as act does one action and `run` several: " + strings.Join(choice.More, "; ")
	}
	return r
}

type actArgs struct {
	Instruction string `arg:"INSTRUCTION"`
	Driving
}

func act(ctx context.Context, c *command.Call, args *actArgs) (command.Result, error) {
	page, err := c.Session.Page()
	if err != nil {
		return command.Result{}, err
	}
	choice, err := args.agent.Act(ctx, page, args.Instruction)
	if err != nil {
		return command.Result{}, err
	}
	return chosen(choice.Reply, choice), nil
}

type extractArgs struct {
	Instruction string `arg:"INSTRUCTION"`
	Schema      string `flag:"schema" value:"FILE" help:"a JSON Schema that the result must match"`
	In          string `flag:"in" value:"TARGET" help:"read only this element"`
	URLs        bool   `flag:"urls" help:"show the model the targets of links"`
	MaxTokens   int    `flag:"max-tokens" value:"N" setting:"" help:"refuse a page of more tokens (default 200000)"`

	model   agent.Model
	schema  *agent.Schema
	options []pagelens.Option
}

// Check reads the schema.
func (a *extractArgs) Check(c *command.Call) (err error) {
	if a.Schema != "" {
		text, err := c.ReadFile(a.Schema)
		if err != nil {
			return err
		}
		if a.schema, err = agent.ParseSchema([]byte(text)); err != nil {
			return fmt.Errorf("%s: %w", a.Schema, err)
		}
	}
	if a.In != "" {
		target, err := pagelens.ParseTarget(a.In)
		if err != nil {
			return err
		}
		a.options = append(a.options, pagelens.Within(target))
	}
	if a.URLs {
		a.options = append(a.options, pagelens.URLs())
	}
	a.model, err = agent.FromEnvironment(c.Variable)
	return err
}

func extract(ctx context.Context, c *command.Call, args *extractArgs) (command.Result, error) {
	page, err := c.Session.Page()
	if err != nil {
		return command.Result{}, err
	}
	reader := agent.Agent{Model: args.model, MaxTokens: args.MaxTokens}
	value, err := reader.ExtractJSON(ctx, page, args.Instruction, args.schema, args.options...)
	if err != nil {
		return command.Result{}, err
	}
	return result(string(value), map[string]any{"value": value}), nil
}

type runArgs struct {
	Task string `arg:"TASK"`
	Driving
	MaxSteps  int    `flag:"max-steps" value:"N" setting:"" help:"stop after so many turns of the model (default 50)"`
	MaxTokens int    `flag:"max-tokens" value:"N" setting:"" help:"stop before more tokens are used in all (default 200000)"`
	Trace     string `flag:"trace" value:"FILE" help:"write an HTML page of the steps, with pictures and token counts"`
	AllowEval bool   `flag:"allow-eval" help:"let the model run JavaScript in the page"`
	command.Granting
}

// Check adds the limits to the agent.
func (a *runArgs) Check(c *command.Call) (err error) {
	a.agent = agent.Agent{MaxSteps: a.MaxSteps, MaxTokens: a.MaxTokens, AllowEval: a.AllowEval, Folders: a.Folders, Pictures: a.Trace != ""}
	if a.Trace != "" {
		if a.Trace, err = c.Writable(a.Trace); err != nil {
			return err
		}
	}
	return a.Driving.Check(c)
}

func run(ctx context.Context, c *command.Call, args *runArgs) (command.Result, error) {
	page, err := c.Session.Page()
	if err == nil && args.Trace != "" {
		err = command.CheckWritable(args.Trace) // a wrong path must not cost a whole run
	}
	if err != nil {
		return command.Result{}, err
	}
	outcome, err := args.agent.Run(ctx, page, args.Task)
	if outcome == nil {
		return command.Result{}, err
	}
	r := result(outcome.Answer, outcome)
	r.Note = fmt.Sprintf("Steps: %d. Tokens: %d in, %d out.", len(outcome.Steps), outcome.Usage.Input, outcome.Usage.Output)
	if args.Trace != "" {
		err = errors.Join(err, command.WriteFile(args.Trace, []byte(outcome.Trace())))
	}
	return r, err
}
