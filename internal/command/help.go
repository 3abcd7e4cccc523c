package command

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
)

type helpArgs struct {
	Command string `arg:"[COMMAND]"`
}

// Usage is the command's name with its parameters.
func (c *Command) Usage() string {
	words := []string{c.Name}
	for _, p := range newSyntax(c.newArgs()).parameters {
		words = append(words, p.name)
	}
	return strings.Join(words, " ")
}

// Flag is what help says of a flag.
type Flag struct{ Usage, Help, Variable string }

// Flags lists the command's own flags.
func (c *Command) Flags() []Flag { return flagsOf(c.newArgs()) }

// GlobalFlags lists the flags of every command.
func GlobalFlags() []Flag { return flagsOf(&Globals{}) }

func flagsOf(args any) (flags []Flag) {
	newSyntax(args).flags.VisitAll(func(flag *pflag.Flag) {
		written := strings.TrimSpace("--" + flag.Name + " " + flag.Annotations["value"][0])
		if flag.Shorthand != "" {
			written = "-" + flag.Shorthand + ", " + written
		}
		flags = append(flags, Flag{written, flag.Usage, strings.Join(flag.Annotations["variable"], "")})
	})
	return flags
}

const targetHelp = `A TARGET is a ref (@12), what a person sees ("Add to cart", label=, placeholder=, text=, testid=),
or a selector (css=, xpath=). Narrow it with --role, --in and --nth.`

func help(_ context.Context, c *Call, args *helpArgs) (Result, error) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	list := func(title string, flags []Flag) {
		if len(flags) > 0 {
			fmt.Fprintf(columns, "\n%s\n", title)
		}
		for _, flag := range flags {
			fmt.Fprintf(columns, "  %s\t%s\n", flag.Usage, flag.Help)
		}
	}
	if args.Command == "" {
		fmt.Fprint(columns, "pagelens turns a live page into a small, numbered snapshot, acts on the numbers, and says what happened.\n\n")
		fmt.Fprint(columns, "Usage: pagelens [--session NAME] [--json] COMMAND [ARGUMENT]...\n\n")
		for _, command := range c.Table {
			fmt.Fprintf(columns, "  %s\t%s\n", command.Usage(), command.Summary)
		}
		fmt.Fprintf(columns, "\n%s\nAn item marked `folded` opens with `snapshot @N`. An action replies with what changed: + appeared, ~ changed, - left.\n", targetHelp)
		list("Flags of every command, each also a variable such as PAGELENS_SESSION:", GlobalFlags())
	} else {
		command := c.Table.find(args.Command)
		if command == nil {
			return Result{}, c.Table.unknownCommand(args.Command)
		}
		fmt.Fprintf(columns, "Usage: pagelens %s\n\n%s\n", command.Usage(), command.Summary)
		if strings.Contains(command.Usage(), "TARGET") {
			fmt.Fprintf(columns, "\n%s\n", targetHelp)
		}
		list("Flags:", command.Flags())
	}
	err := columns.Flush()
	written := strings.TrimSpace(text.String())
	return result(written, map[string]string{"text": written}), err
}
