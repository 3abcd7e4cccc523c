package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Outcome is what a run did.
type Outcome struct {
	Task string `json:"task"`
	// Answer is the model's, and Finished says that it gave one. That the task is done is the model's claim.
	Answer   string  `json:"answer"`
	Finished bool    `json:"finished"`
	Steps    []*Step `json:"steps"`
	Usage    Usage   `json:"usage"`

	// failure is why it did not finish.
	failure error
}

// Step is one turn of the model's.
type Step struct {
	// Prompt is what the model was shown, and PNG the page at that time, if pictures are kept and it showed no secret.
	Prompt  string   `json:"-"`
	PNG     []byte   `json:"-"`
	Actions []Action `json:"actions"`
	Usage   Usage    `json:"usage"`
}

// Action is a command line of the model's, with what came of it.
type Action struct {
	Command string `json:"command"`
	Reply   string `json:"reply"`
	Failed  bool   `json:"failed,omitzero"`

	// looks says that the reply is what the model asked to see.
	looks bool
}

// The most tokens in a request of a run, and in its parts. The page gets the rest.
const (
	stepBudget    = 3400
	historyBudget = 450
	notesBudget   = 250
	lookBudget    = 800
	leastForPage  = 500
)

// circling is how often the same actions may do the same on the same page.
const circling = 3

const role = "You operate a web browser to do a task. Each turn shows the steps so far, and the page as it is now; earlier pages are not shown again."

type run struct {
	*job
	*Outcome
	notes []string
	// visits counts each page with what was done on it, and repeated says that the last step was not a first.
	visits   map[string]int
	repeated bool
}

// Run has the model work at a task, beginning on a page, until it is done or a limit is reached.
// The outcome tells what was done also if there is an error, unless the run could not begin.
func (a *Agent) Run(ctx context.Context, page *pagelens.Page, task string) (*Outcome, error) {
	j, err := a.begin(ctx, page, task)
	if err == nil {
		err = j.checkSecrets(task)
	}
	if err != nil {
		return nil, err
	}
	r := &run{job: j, Outcome: &Outcome{Task: j.mask.Apply(task)}, visits: map[string]int{}}
	for limit := cmp.Or(a.MaxSteps, DefaultMaxSteps); err == nil && !r.Finished; {
		if len(r.Steps) >= limit {
			err = &pagelens.LimitError{Reason: "stopped unfinished at the limit of " + snapshot.Plural(limit, "step"), Advice: "allow more with --max-steps; the page is as the last step left it"}
		} else if err = r.turn(ctx); err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = &pagelens.TimeoutError{Waiting: "the model to finish the task", Advice: "allow longer with --timeout; the page is as the last step left it"}
		}
	}
	r.Usage, r.failure = j.usage, command.Masked(j.mask, err)
	return r.Outcome, r.failure
}

// fatal reports whether an error is one that the model could do nothing about.
func fatal(ctx context.Context, err error) bool {
	_, gone := errors.AsType[*pagelens.GoneError](err)
	return gone || err != nil && ctx.Err() != nil
}

func (r *run) turn(ctx context.Context) error {
	page, err := r.call.Session.Page()
	if err != nil {
		return err
	}
	tabs := r.tabs(ctx, page)
	names := append(elementActions(), strings.Fields("open back wait snapshot find read eval note done fail")...)
	if page.Dialog() != nil {
		names = []string{"dialog", "done", "fail"}
	} else if tabs != "" {
		names = append(names, "tab")
	}
	offers, several := r.offers(names...), "\nYou may call several tools in a turn; they run in order until one fails or leaves the page."
	if r.JSON {
		several = ""
	}
	request := r.request(role+several, offers)
	request.Prompt = "Task: " + r.Task + "\n\n" + r.history()
	view, err := r.view(ctx, page, stepBudget-size(request)-size(Request{Prompt: tabs}))
	if err != nil {
		return err
	}
	request.Prompt += "The page now:\n" + asData(tabs+view)

	step, before := &Step{Prompt: r.mask.Apply(request.Prompt), PNG: r.picture(ctx, page), Actions: []Action{}}, r.usage
	r.Steps = append(r.Steps, step)
	actions, err := r.decideTurn(ctx, request, offers)
	if step.Usage = (Usage{r.usage.Input - before.Input, r.usage.Output - before.Output}); err != nil {
		return err
	}
	if err := r.performAll(ctx, step, actions); err != nil || r.Finished {
		return err
	}

	visit := view
	for _, done := range step.Actions {
		visit += "\n" + done.Command + "\n" + done.Reply
	}
	visit = withoutRefs(visit) // a page that is loaded again has new ones
	// To wait again is no circle.
	if actions[0].name != "wait" {
		r.visits[visit]++
	}
	if r.repeated = r.visits[visit] > 1; r.visits[visit] >= circling {
		reason := fmt.Sprintf("stopped, as the model is going in circles: `%s` had the same result on the same page %d times", step.Actions[0].Command, circling)
		return &pagelens.LimitError{Reason: reason, Advice: "make the task more exact, or use another model; --trace FILE shows what it saw"}
	}
	return nil
}

func (r *run) decideTurn(ctx context.Context, request Request, offers []offer) (actions []action, err error) {
	reminded := false
	err = r.ask(ctx, request, func(reply Reply) (err error) {
		if actions, err = r.decide(reply, offers); !errors.Is(err, errProse) {
			return err
		}
		// With tools, a reply in words is how a model ends. In JSON it may be only thinking aloud, so it counts
		// as the answer only when it comes again, and after some work.
		if r.JSON && (!reminded || len(r.Steps) == 1) {
			reminded = true
			return errors.New(`it names no action; to finish, reply {"action":"done","answer":"…"}`)
		}
		actions = []action{{offer: offer{name: "done"}, text: reply.Text, line: "done"}}
		return nil
	})
	return actions, err
}

// performAll stops where the rest of a turn was planned for a page that is no longer there.
func (r *run) performAll(ctx context.Context, step *Step, actions []action) error {
	acted, stopped := false, ""
	for _, a := range actions {
		done := Action{Command: r.mask.Apply(a.line)}
		var err error
		switch {
		case a.name == "note":
			r.notes, done.Reply = append(r.notes, snapshot.Quote(clip(a.text, notesBudget/2))), "noted"
		case stopped != "":
			done.Reply, done.Failed = "not run, as "+stopped, true
		case a.own() && acted:
			done.Reply, done.Failed = "not run: see the results first", true
		case a.name == "done":
			r.Answer, r.Finished = r.mask.Apply(a.text), true
		case a.name == "fail":
			err = &ModelError{"the model gave up: " + snapshot.Quote(a.text), "see the page with `snapshot`, and reword the task"}
		default:
			acted = true
			stopped, err = r.performOne(ctx, a, &done)
		}
		if step.Actions = append(step.Actions, done); err != nil || r.Finished {
			return err
		}
		said, _, _ := strings.Cut(done.Reply, "\n")
		if done.Failed {
			said = a.name + " failed: " + said
		} else if done.looks {
			said = done.Command
		}
		r.tell("%d. %s", len(r.Steps), said)
	}
	return nil
}

func (r *run) performOne(ctx context.Context, a action, done *Action) (stopped string, err error) {
	result, err := r.perform(ctx, a)
	if err != nil {
		_, hint := command.Explain(err)
		if done.Reply, done.Failed = err.Error()+"\nHint: "+hint, true; fatal(ctx, err) {
			return "", err
		}
		return "an action before it failed", nil
	}
	if done.Reply, done.looks = result.Text, a.looks; result.Note != "" {
		r.tell("%s", result.Note)
	}
	switch change := result.Change; {
	case a.name == "read":
		// Markdown has the page's text outside quotes. Its last line may name the ref of the rest.
		r.show(result.Text[strings.LastIndex(result.Text, "\n")+1:])
		done.Reply = snapshot.Quote(result.Text)
	case a.name == "tab" || change != nil && change.Navigated:
		done.Reply, _, _ = strings.Cut(result.Text, "\n\n") // the next turn shows the page
		return "the page changed", nil
	case change != nil && change.Dialog != nil:
		return "a dialog opened", nil
	}
	return "", nil
}

// view is the page in so many tokens, or why it cannot be shown.
func (r *run) view(ctx context.Context, page *pagelens.Page, room int) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pagelens.DefaultTimeout)
	defer cancel()
	room = max(room, leastForPage)
	view, err := page.Snapshot(ctx)
	if err == nil && size(Request{Prompt: view.Text}) > room {
		view, err = page.Snapshot(ctx, pagelens.Budget(room))
	}
	if _, gone := errors.AsType[*pagelens.GoneError](err); gone {
		return "", err
	} else if err != nil {
		return "It cannot be shown: " + err.Error(), nil
	}
	return view.Text, nil
}

// tabs lists them if there are several.
func (r *run) tabs(ctx context.Context, page *pagelens.Page) string {
	if len(page.Browser().Pages()) < 2 {
		return ""
	}
	step, err := r.call.Step([]string{"tabs"})
	if err != nil {
		return ""
	}
	listed, _ := step.Run(ctx) // the view says why, if the browser does not answer
	return "Tabs:\n" + clip(listed.Text, 200) + "\n"
}

// picture is nil if the page shows a secret, which no mask could take out of it.
func (r *run) picture(ctx context.Context, page *pagelens.Page) []byte {
	if !r.Pictures {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, pagelens.DefaultTimeout)
	defer cancel()
	shot, err := page.Screenshot(ctx)
	if err != nil {
		return nil
	}
	if shows, err := page.Shows(ctx, func(text string) bool { return r.mask.Apply(text) != text }); shows || err != nil {
		return nil
	}
	return shot.PNG
}
