package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Choice is the action that a model takes an instruction to mean.
type Choice struct {
	// Candidates are the controls that it chose from, as it was shown them.
	Candidates string `json:"candidates"`
	// Action is a command line, such as `fill @3 alice`, and Command its first word.
	Action  string `json:"action"`
	Command string `json:"command"`
	// Ref is that of the element, or 0 for a key or a scroll.
	Ref int `json:"ref,omitzero"`
	// More are further actions that the model proposed. They are not done.
	More []string `json:"more,omitzero"`
	// Reply says what the action did, once it is done. Changed is false if the page showed no effect.
	Reply   string `json:"reply,omitzero"`
	Changed bool   `json:"changed,omitzero"`
	Usage   Usage  `json:"usage"`
}

// CandidateBudget is the most tokens that the candidates of an instruction take.
const CandidateBudget = 1200

// Observe is a dry run of [Agent.Act].
func (a *Agent) Observe(ctx context.Context, page *pagelens.Page, instruction string) (*Choice, error) {
	j, err := a.begin(ctx, page, instruction)
	if err != nil {
		return nil, err
	}
	choice, _, err := j.choose(ctx, page, instruction)
	return choice, err
}

// Act does the one action that an instruction means, and checks it as any action is checked.
// If the model finds none, that is a [pagelens.NotFoundError].
func (a *Agent) Act(ctx context.Context, page *pagelens.Page, instruction string) (*Choice, error) {
	j, err := a.begin(ctx, page, instruction)
	if err != nil {
		return nil, err
	}
	choice, chosen, err := j.choose(ctx, page, instruction)
	if err != nil {
		return nil, err
	}
	r, err := j.perform(ctx, chosen)
	if err != nil {
		return nil, err
	}
	if r.Note != "" {
		j.tell("%s", r.Note)
	}
	choice.Reply, choice.Changed = r.Text, r.Change.Changed
	return choice, nil
}

// checkSecrets refuses an instruction with a placeholder that would be typed as it stands.
func (j *job) checkSecrets(instruction string) error {
	if _, _, missing := j.grant.Expand(instruction); missing != "" {
		return &pagelens.UsageError{Reason: "there is no secret named " + missing, Advice: fmt.Sprintf("set the variable %s, and add --secret %[1]s", missing)}
	}
	return nil
}

func (j *job) choose(ctx context.Context, page *pagelens.Page, instruction string) (*Choice, action, error) {
	if err := j.checkSecrets(instruction); err != nil {
		return nil, action{}, err
	}
	found, err := page.Candidates(ctx, instruction, pagelens.Budget(CandidateBudget))
	if err != nil {
		return nil, action{}, command.Masked(j.mask, err)
	}
	offers := j.offers(append(elementActions(), "fail")...)
	request := j.request("You choose the one action on a web page that carries out an instruction. If no element fits, fail: do not guess.", offers)
	request.Prompt = "Instruction: " + instruction + "\n\n" + asData(found.Text)
	var actions []action
	err = j.ask(ctx, request, func(reply Reply) (err error) {
		// A model that is used to a loop may end with done, which here means that it has nothing to do.
		if actions, err = j.decide(reply, append(offers, j.offers("done")...)); errors.Is(err, errProse) {
			return fmt.Errorf("%w: %s", err, snapshot.Quote(reply.Text))
		}
		return err
	})
	if err != nil {
		return nil, action{}, err
	}
	first := actions[0]
	if first.own() {
		advice := "the model says " + snapshot.Quote(cmp.Or(first.text, "nothing")) + "; `observe` lists the candidates"
		return nil, first, command.Masked(j.mask, &pagelens.NotFoundError{What: "the instruction", Advice: advice})
	}
	choice := &Choice{Candidates: j.mask.Apply(found.Text), Action: j.mask.Apply(first.line), Command: first.name, Ref: first.target, Usage: j.usage}
	for _, further := range actions[1:] {
		if !further.own() {
			choice.More = append(choice.More, j.mask.Apply(further.line))
		}
	}
	return choice, first, nil
}
