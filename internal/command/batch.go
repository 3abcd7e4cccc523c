package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pagelens/pagelens"
)

type batchArgs struct {
	Commands []string `arg:"[COMMAND]..."`
	Replying
	steps []*Call
}

// Check reads every step before any runs. Its errors quote no step, as one may hold a password.
func (a *batchArgs) Check(c *Call) error {
	if len(a.Commands) == 0 {
		input, err := c.stdin()
		if err != nil {
			return err
		}
		a.Commands = strings.Split(input, "\n")
	}
	for index, line := range a.Commands {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		step, err := c.parseStep(line)
		if err != nil {
			return fmt.Errorf("line %d: %w; nothing was run", index+1, err)
		}
		if last := len(a.steps) - 1; last >= 0 && a.steps[last].Command.Name == "close" {
			return usage("close must be the last step of a batch; nothing was run", "`open` needs no close before it")
		}
		a.steps = append(a.steps, step)
		c.forward(step.Env)
	}
	if len(a.steps) == 0 {
		return usage("the batch has no commands", `give them as arguments, such as batch "fill Email a@b.test" "click Send", or on stdin, one a line`)
	}
	return nil
}

func (c *Call) parseStep(line string) (*Call, error) {
	words, err := Split(line)
	if err != nil {
		return nil, err
	}
	step, err := c.Step(words)
	if err != nil {
		return nil, err
	}
	if step.batched = true; step.Place() == Local || step.Command.Name == "batch" {
		return nil, usage("that cannot be a step of a batch", "a batch takes the page commands of one session")
	}
	return step, nil
}

func (a *batchArgs) place() Place {
	if slices.ContainsFunc(a.steps, func(step *Call) bool { return step.Place() == Starts }) {
		return Starts
	}
	return InSession
}

// deadline gives each step its own.
func (a *batchArgs) deadline(usual time.Duration) time.Duration {
	for _, step := range a.steps {
		usual += step.Deadline()
	}
	return usual
}

func batch(ctx context.Context, c *Call, args *batchArgs) (Result, error) {
	var lines []string
	var results []Result
	var failure error
	unseen, moved := false, false // since the last view an action has run, and has led to another page
	for index, step := range args.steps {
		step.Session, step.Progress = c.Session, c.Progress
		r, err := step.Run(ctx)
		if err != nil {
			failure = fmt.Errorf("step %d of %d (%s) failed, %s: %w", index+1, len(args.steps), step.Command.Name, ran(index), err)
			break
		}
		if _, acts := step.args.(acting); acts {
			unseen, moved = true, moved || r.Change != nil && r.Change.Navigated
		} else if step.Command.Name == "snapshot" || step.Command.Name == "read" || step.Command.Name == "table" {
			unseen, moved = false, false
		}
		if lines, results = append(lines, r.Text), append(results, r); r.Note != "" {
			lines = append(lines, r.Note)
		}
	}

	// The error's candidates are all that it takes to go on, and the next reply will show its page whole.
	if _, several := errors.AsType[*pagelens.AmbiguousError](failure); several && moved {
		unseen = false
	}
	var view *pagelens.Snapshot
	if page, err := c.Session.Page(); err == nil && unseen && !args.Quiet && page.Dialog() == nil {
		if view, err = page.Diff(ctx, args.options(c)...); err != nil {
			failure = errors.Join(failure, fmt.Errorf("the steps ran, but the page cannot be shown: %w", err))
		} else if !strings.HasPrefix(view.Text, "no change") {
			// The view of a new page gives its address itself.
			last := len(lines) - 1
			if verdict, path, _ := strings.Cut(lines[last], " → "); !strings.ContainsAny(path, "\" \n") && strings.Contains(view.Text, strings.TrimSuffix(path+"\n", "…\n")) {
				lines[last] = verdict
			}
			lines = append(lines, view.Text)
		}
	}
	return Result{Text: strings.Join(lines, "\n"), Data: func() any {
		data := struct {
			Steps []any     `json:"steps"`
			View  *viewData `json:"view,omitzero"`
		}{}
		for _, r := range results {
			data.Steps = append(data.Steps, r.Data())
		}
		if view != nil {
			data.View = dataOf(view)
		}
		return data
	}}, failure
}

func ran(steps int) string {
	switch steps {
	case 0:
		return "and no other ran"
	case 1:
		return "after step 1 ran"
	}
	return fmt.Sprintf("after steps 1-%d ran", steps)
}
