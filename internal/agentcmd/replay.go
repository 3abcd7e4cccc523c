package agentcmd

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/flow"
	"github.com/pagelens/pagelens/internal/secret"
)

// FlowFile is the argument of a command that reads a flow.
type FlowFile struct {
	File string `arg:"FILE"`
	text string
	flow *flow.Flow
}

// read has the table parse each step, so that a wrong line is named before any runs.
func (f *FlowFile) read(c *command.Call, check func(flow.Step, *command.Call) error) (err error) {
	if f.text, err = c.ReadFile(f.File); err != nil {
		return err
	}
	f.flow, err = flow.Parse(f.text, func(step flow.Step) error {
		parsed, err := c.Step(f.located(step).Words())
		if err != nil {
			return err
		}
		if step.Address() != "" {
			step.Args[len(step.Args)-1], _ = c.Address(step.Address()) // the table has checked it
		}
		return check(step, parsed)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", f.File, err)
	}
	return nil
}

// located returns a step with the paths of its files as the caller would write them. A flow's start at its folder.
func (f *FlowFile) located(step flow.Step) flow.Step {
	if step.Command != "upload" {
		return step
	}
	step.Args = slices.Clone(step.Args)
	for at, name := range step.Args {
		if at > 0 && !filepath.IsAbs(name) {
			step.Args[at] = filepath.Join(filepath.Dir(f.File), name)
		}
	}
	return step
}

type replayArgs struct {
	FlowFile
	Heal bool `flag:"heal" help:"let a model find an element that no longer matches, and save the change"`
	Driving
	grant *secret.Grant
}

// Check reads the flow, and gives each step its own deadline.
func (a *replayArgs) Check(c *command.Call) (err error) {
	if a.grant, err = a.Grant(c); err != nil {
		return err
	}
	err = a.read(c, func(step flow.Step, parsed *command.Call) error {
		if c.Extend(parsed.Deadline()); a.Heal && step.Aims() {
			c.Extend(answerTimeout + parsed.Deadline())
		}
		for _, name := range step.Placeholders() {
			if _, used, _ := a.grant.Expand(secret.Placeholder(name)); used == "" {
				return usage("it needs the secret "+name, fmt.Sprintf("set the variable %s and add --secret %[1]s, or add --literal to the line if the braces are text", name))
			}
		}
		return nil
	})
	if err != nil || !a.Heal {
		return err
	}
	return a.Driving.Check(c)
}

// replayer is a flow under way.
type replayer struct {
	*replayArgs
	call *command.Call
	tabs flow.Tabs
	// lines are the reply, and healed the steps as a model has repaired them.
	lines  []string
	healed []flow.Step
}

func replay(ctx context.Context, c *command.Call, args *replayArgs) (command.Result, error) {
	r := &replayer{replayArgs: args, call: c, tabs: c.Session.Tabs()}
	for name, value := range r.grant.Values {
		c.Session.Mask().Hide(name, value)
	}
	begins := r.flow.Steps[0].Address()
	if page, err := c.Session.Page(); err == nil && begins == "" {
		tab, _ := page.Info(ctx) // if that fails, so does the first step
		begins = tab.URL
	}
	r.grant.Sites = append(append(r.grant.Sites, begins), r.flow.Sites...)

	var failure error
	done := 0
	for _, step := range r.flow.Steps {
		err := r.run(ctx, step)
		if code, _ := command.Explain(err); r.Heal && step.Aims() && (code == "not_found" || code == "ambiguous") {
			err = r.heal(ctx, step, err)
		}
		if err != nil {
			r.offerCandidates(ctx, step, err)
			failure = fmt.Errorf("%s: line %d (%s) failed, and the rest was not run: %w", r.File, step.Line, step.Command, err)
			break
		}
		if done++; done == 1 && step.Address() != "" {
			r.tabs = c.Session.Tabs()
		}
	}
	if failure == nil {
		failure = r.finish(ctx)
	} else if len(r.healed) > 0 {
		r.lines = append(r.lines, "The repairs were not saved, as the flow did not pass with them.")
	}
	healed := map[string]string{}
	for _, step := range r.healed {
		healed[strconv.Itoa(step.Line)] = step.String()
	}
	text := strings.Join(r.lines, "\n")
	return result(text, map[string]any{"text": text, "steps": len(r.flow.Steps), "done": done, "healed": healed}), failure
}

func (r *replayer) run(ctx context.Context, written flow.Step) error {
	step := r.located(written)
	if !step.Literal {
		// A target may have a secret in its name. One that goes into the page is put in by the action, which checks the site.
		step = step.Map(func(text string) string {
			text, _, _ = r.grant.Expand(text)
			return text
		})
		if ctx = secret.With(ctx, r.grant); step.Enters() {
			copy(step.Args[1:], written.Args[1:])
		}
	}
	if step.Aims() {
		ctx = pagelens.Exactly(ctx)
	}
	if step.Command == "tab" && step.Address() == "" {
		last := len(step.Args) - 1
		if number, err := strconv.Atoi(step.Args[last]); err == nil {
			step.Args = append(step.Args[:last:last], strconv.Itoa(r.tabs.InSession(number)))
		}
	}
	call, err := r.call.Step(append([]string{"--quiet"}, step.Words()...))
	if err != nil {
		return err
	}
	reply, err := call.Run(ctx)
	if err != nil {
		return err
	}
	r.lines = append(r.lines, strings.TrimSpace(reply.Text+"\n"+reply.Note))
	if step.Unchecked() && !step.Unverified && !reply.Change.Changed {
		return &ineffectiveError{}
	}
	return nil
}

// offerCandidates says what the page has, if it has no name like the one that is missed.
func (r *replayer) offerCandidates(ctx context.Context, step flow.Step, failure error) {
	missed, ok := errors.AsType[*pagelens.NotFoundError](failure)
	page, err := r.call.Session.Page()
	if !ok || err != nil || len(missed.Nearest) > 0 || missed.Advice != "" {
		return
	}
	if found, err := page.Candidates(ctx, shown(step), pagelens.Budget(300)); err == nil {
		missed.Advice = "the candidates are on\n" + found.Text
	}
}

type ineffectiveError struct{}

func (*ineffectiveError) Error() string { return "the page showed no effect" }
func (*ineffectiveError) Code() string  { return "not_applied" }
func (*ineffectiveError) Hint() string {
	return "if that is as it should be, add --unverified to the line"
}

// heal has the model choose the element, and nothing else. The repaired line is run as it will be saved.
func (r *replayer) heal(ctx context.Context, step flow.Step, cause error) error {
	page, err := r.call.Session.Page()
	if err != nil {
		return err
	}
	asked := flow.Step{Command: step.Command, Args: step.Args, Role: step.Role, In: step.In}
	choice, err := r.agent.Observe(ctx, page, "The page has changed since this step was recorded. Do it on the element that now has the same purpose: "+shown(asked))
	// An element that the model would only scroll to, or open, is not the one to act on.
	alike := strings.NewReplacer("type", "fill", "uncheck", "click", "check", "click").Replace
	if err == nil && alike(choice.Command) != alike(step.Command) {
		err = errors.New("the model would " + choice.Command + " instead")
	}
	if err != nil {
		return fmt.Errorf("%w; it could not be healed: %w", cause, err)
	}
	target, err := page.Durable(ctx, pagelens.Ref(choice.Ref))
	if err != nil {
		return err
	}
	repaired := command.Aim(step, target).Map(r.call.Session.Mask().Apply)
	r.lines = append(r.lines, fmt.Sprintf("Healed line %d:\n- %s\n+ %s", step.Line, shown(step), shown(repaired)))
	r.healed = append(r.healed, repaired)
	return r.run(ctx, repaired)
}

// shown leaves out a text to type, as one that was written into the flow by hand may be a password.
func shown(step flow.Step) string {
	if step.Types() {
		step.Args = []string{step.Args[0], "…"}
	}
	return step.String()
}

// finish saves the repairs, and shows the last page.
func (r *replayer) finish(ctx context.Context) error {
	r.lines = append(r.lines, fmt.Sprintf("replayed %s, steps: %d", r.File, len(r.flow.Steps)))
	if len(r.healed) > 0 {
		path, err := r.call.Writable(r.File)
		if err == nil {
			err = command.WriteFile(path, []byte(flow.Rewrite(r.text, r.healed)))
		}
		if err != nil {
			return fmt.Errorf("the flow passed, but its repairs were not saved: %w", err)
		}
		r.lines = append(r.lines, "saved the repairs")
	}
	// A flow may end with a dialog open or its tab closed, and has passed all the same.
	if page, err := r.call.Session.Page(); err == nil {
		if view, err := page.Snapshot(ctx); err == nil {
			r.lines = append(r.lines, view.Text)
		}
	}
	return nil
}
