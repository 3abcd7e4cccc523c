package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/pagelens/pagelens/internal/flow"
	"github.com/pagelens/pagelens/internal/secret"
)

// recorder is the part of a session that writes a flow.
type recorder struct {
	// taking is held while the take is read or changed.
	taking sync.Mutex
	take   *take
	mask   secret.Mask
}

// take is a flow that is being written. It is saved after each step, so that no ending of the session loses it.
type take struct {
	path string
	// lines has a step or a comment for each line.
	lines []fmt.Stringer
	steps int
	tabs  flow.Tabs
	// sites are those where the flow lets secrets be typed.
	sites secret.Grant
	// passwords has the names given to values that were typed outright into secret fields.
	passwords map[string]string
	// secrets are the names that a replay needs.
	secrets []string
	// warnings are the notes of all its steps, which a caller that reads JSON has not seen.
	warnings []string
}

type comment string

func (c comment) String() string { return "# " + string(c) }

// recording reports whether a flow is being written.
func (r *recorder) recording() bool {
	r.taking.Lock()
	defer r.taking.Unlock()
	return r.take != nil
}

func (t *take) save() error {
	var text strings.Builder
	text.WriteString(flow.Header)
	for _, line := range t.lines {
		fmt.Fprintln(&text, line)
	}
	return WriteFile(t.path, []byte(text.String()))
}

func (t *take) add(steps ...flow.Step) {
	for _, step := range steps {
		// A replay that is being recorded has the waits already.
		var waits []string
		for _, line := range slices.Backward(t.lines) {
			if !strings.HasPrefix(line.String(), "wait --") {
				break
			}
			waits = append(waits, line.String())
		}
		if slices.Contains(waits, step.String()) {
			continue
		}
		if address := step.Address(); address != "" && len(t.sites.Sites) == 0 {
			t.sites.Sites = []string{address}
		}
		for _, name := range step.Placeholders() {
			if !slices.Contains(t.secrets, name) {
				t.secrets = append(t.secrets, name)
			}
		}
		if t.lines = append(t.lines, step); step.Command != flow.SiteLine {
			t.steps++
		}
	}
}

type recordArgs struct {
	What string `arg:"start|stop"`
	File string `arg:"[FILE]"`
}

// Record is the command that starts and stops a recording.
func Record() *Command {
	return Define("record", "Write what is done in the session to a flow, until `record stop`", runRecord)
}

func (a *recordArgs) Check(c *Call) (err error) {
	if a.What, err = oneOf("something that record does", a.What, "start", "stop"); err != nil {
		return err
	}
	if (a.What == "start") != (a.File != "") {
		return usage("wrong arguments for record", "use `record start FILE` or `record stop`")
	}
	if a.File != "" {
		a.File, err = c.Writable(a.File)
	}
	return err
}

func (a *recordArgs) place() Place {
	if a.What == "start" {
		return Starts
	}
	return InSession
}

func runRecord(_ context.Context, c *Call, args *recordArgs) (Result, error) {
	if err := c.Session.keepFlags(c); err != nil {
		return Result{}, err
	}
	r := &c.Session.recorder
	r.taking.Lock()
	defer r.taking.Unlock()
	switch {
	case args.What == "stop" && r.take == nil:
		return Result{}, usage("nothing is being recorded in this session", "begin with `record start FILE`; a session that ended has saved its flow")
	case args.What == "stop":
		t := r.take
		if err := t.save(); err != nil {
			return Result{}, err
		}
		text := fmt.Sprintf("saved %s, steps: %d", t.path, t.steps)
		if r.take = nil; len(t.secrets) > 0 {
			text += "; replay it with --secret " + strings.Join(t.secrets, " --secret ")
		}
		return result(text, map[string]any{"path": t.path, "steps": t.steps, "secrets": t.secrets, "notes": t.warnings}), nil
	case r.take != nil:
		return Result{}, usage("this session is recording to "+r.take.path+" already", "end that with `record stop` first")
	}
	if info, err := os.Stat(args.File); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if old, err := c.ReadFile(args.File); err != nil || !flow.Is(old) {
			return Result{}, cannotWrite(args.File, errors.New("it exists, and is not a flow"))
		}
	}
	t := &take{path: args.File, passwords: map[string]string{}}
	if err := t.save(); err != nil {
		return Result{}, err
	}
	r.take = t
	return result("recording to "+t.path, map[string]string{"path": t.path}), nil
}
