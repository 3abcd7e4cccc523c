package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens/internal/tokens"
)

// withoutRefs leaves the names of a text's items. An old ref invites a call on an element that is gone.
func withoutRefs(text string) string {
	return items().ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return ""
	})
}

// history tells the model what it has done, within a budget however long that is: the last step with its
// effects, and as many before it as fit, each action in a line.
func (r *run) history() string {
	if len(r.Steps) == 0 {
		return ""
	}
	var lines, results []string
	for index, step := range r.Steps {
		last := index == len(r.Steps)-1
		for _, a := range step.Actions {
			told, room := withoutRefs(a.Reply), 35
			if last {
				room = max(room, historyBudget/2/len(step.Actions))
			}
			switch {
			case a.looks:
				if told = withoutRefs(a.Command); last {
					results = append(results, a.Reply)
				}
			case a.Failed && last:
				told = a.Command + " failed: " + a.Reply // its hint names the refs to use
			case a.Failed:
				told = withoutRefs(a.Command) + " failed: " + told
			}
			lines = append(lines, fmt.Sprintf("%d. %s", index+1, clip(strings.ReplaceAll(told, "\n", "; "), room)))
		}
	}
	text := "Steps so far:\n" + newest(lines, historyBudget) + "\n\n"
	if len(r.notes) > 0 {
		text += "Your notes:\n" + newest(r.notes, notesBudget) + "\n\n"
	}
	if len(results) > 0 {
		text += "What you asked to see:\n" + asData(clip(strings.Join(results, "\n"), lookBudget+100)) + "\n\n"
	}
	if r.repeated {
		text += "You have done this on this page before, with the same result. Do something else.\n\n"
	}
	return text
}

// newest joins the last lines that fit a budget.
func newest(lines []string, budget int) string {
	for at, line := range slices.Backward(lines) {
		if budget -= tokens.Count(line) + 1; budget < 0 {
			return fmt.Sprintf("(%d earlier ones are left out)\n%s", at+1, strings.Join(lines[at+1:], "\n"))
		}
	}
	return strings.Join(lines, "\n")
}
