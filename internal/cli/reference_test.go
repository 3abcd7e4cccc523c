package cli

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pagelens/pagelens/internal/command"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func TestReferenceIsThatOfTheTable(t *testing.T) {
	cell := strings.NewReplacer("|", `\|`).Replace
	var text strings.Builder
	text.WriteString("# Commands\n\n    pagelens [--session NAME] [--json] COMMAND [ARGUMENT]...\n\n")
	text.WriteString("`make update` writes this page from the command table. `pagelens help COMMAND` says what each flag does for that command.\n\n")
	text.WriteString("| Command | Does | Flags |\n|---|---|---|\n")
	for _, c := range Table() {
		var flags []string
		for _, f := range c.Flags() {
			flags = append(flags, "`"+f.Usage+"`")
		}
		fmt.Fprintf(&text, "| `%s` | %s | %s |\n", cell(c.Usage()), c.Summary, cell(strings.Join(flags, " ")))
	}
	text.WriteString("\n## Flags of every command\n\n| Flag | Variable | Does |\n|---|---|---|\n")
	for _, f := range command.GlobalFlags() {
		fmt.Fprintf(&text, "| `%s` | %s | %s |\n", f.Usage, f.Variable, f.Help)
	}

	text.WriteString("\n## Other tools' spellings\n\nThese are taken as the users of agent-browser and bb-browser type them. So are `@e12` for `@12`, and `tab` alone for `tabs`.\n\n| Typed | Means |\n|---|---|\n")
	for _, alias := range slices.Concat(command.Aliases, command.FlagAliases) {
		fmt.Fprintf(&text, "| `%s` | %s |\n", alias.Typed, strings.Replace("`"+alias.Meant+"`", "``", "What is done anyway", 1))
	}

	const path = "../../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != text.String() {
		t.Errorf("docs/commands.md is out of date; run `make update` (%v)", err)
	}
}
