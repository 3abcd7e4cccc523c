package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pagelens/pagelens"
	format "github.com/pagelens/pagelens/internal/snapshot"
	"github.com/pagelens/pagelens/internal/tokens"
)

type journalArgs struct {
	Errors bool   `flag:"errors" help:"only errors and failures"`
	Filter string `flag:"filter" value:"TEXT" help:"only the lines with this text"`
	Clear  bool   `flag:"clear" help:"forget all so far"`
	Sizing
}

func console(_ context.Context, _ *Call, args *journalArgs, page *pagelens.Page) (Result, error) {
	return journal(args, "message", page.Console(args.Clear), func(m pagelens.Message) (string, bool) {
		return m.Level + " " + format.Quote(m.Text), m.Level == "error"
	}), nil
}

func requests(_ context.Context, _ *Call, args *journalArgs, page *pagelens.Page) (Result, error) {
	return journal(args, "request", page.Requests(args.Clear), func(r pagelens.Request) (string, bool) {
		outcome := cmp.Or(r.Failure, "pending")
		if r.Status != 0 {
			outcome = fmt.Sprint(r.Status)
		}
		return fmt.Sprintf("%s %s %s %s", format.BareURL(r.Method), format.BareURL(r.URL), r.Type, outcome), r.Status >= 400 || r.Status == 0 && r.Failure != ""
	}), nil
}

// journal shows the latest entries that the flags ask for and the budget has room for.
func journal[T any](args *journalArgs, noun string, entries []T, describe func(T) (line string, failed bool)) Result {
	if args.Clear {
		return result("cleared "+format.Plural(len(entries), noun), map[string]int{"cleared": len(entries)})
	}
	const lastLine = 25
	lines, shown, earlier := []string{}, []T{}, 0
	room := cmp.Or(args.Budget, format.DefaultBudget) - lastLine
	for _, entry := range slices.Backward(entries) {
		line, failed := describe(entry)
		if args.Errors && !failed || !strings.Contains(strings.ToLower(line), strings.ToLower(args.Filter)) {
			continue
		}
		if !args.All && room >= 0 {
			room -= tokens.Count(line) + 1
		}
		if room < 0 && !args.All {
			earlier++
		} else {
			lines, shown = append(lines, line), append(shown, entry)
		}
	}
	if earlier > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier; use --filter, --errors or --all)", earlier))
	}
	slices.Reverse(lines)
	slices.Reverse(shown)
	return result(linesOr(lines, "no "+noun+"s"), map[string]any{noun + "s": shown, "earlier": earlier})
}

func linesOr(lines []string, none string) string { return cmp.Or(strings.Join(lines, "\n"), none) }
