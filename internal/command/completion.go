package command

import (
	"context"
	"strings"
)

type completionArgs struct {
	Shell string   `arg:"bash|zsh|fish|powershell"`
	Typed []string `arg:"[WORD]..." text:""`
}

// Each script hands the words before the cursor back to `completion words`, so that one logic serves all shells.
var completionScripts = map[string]string{
	"bash": `_pagelens() { COMPREPLY=($(compgen -W "$(pagelens completion words -- "${COMP_WORDS[@]:1:COMP_CWORD-1}")" -- "$2")); }
complete -o default -F _pagelens pagelens`,
	"zsh": `#compdef pagelens
_pagelens() { compadd -- ${(f)"$(pagelens completion words -- "${(@)words[2,CURRENT-1]}")"} || _files }
if [[ $funcstack[1] == _pagelens ]]; then _pagelens; else compdef _pagelens pagelens; fi`,
	"fish": `complete -c pagelens -a '(pagelens completion words -- (commandline -opc)[2..])'
complete -c pagelens -n __fish_use_subcommand -f`,
	"powershell": `Register-ArgumentCompleter -Native -CommandName pagelens -ScriptBlock {
  param($word, $line, $cursor)
  $typed = @($line.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  pagelens completion words '--' @typed | Where-Object { $_.StartsWith($word) }
}`,
}

func completion(_ context.Context, c *Call, args *completionArgs) (Result, error) {
	if args.Shell == "words" {
		words := c.Table.continuations(args.Typed)
		return result(strings.Join(words, "\n"), map[string]any{"words": words}), nil
	}
	shell, err := oneOf("a shell with completion", args.Shell, "bash", "zsh", "fish", "powershell")
	if err != nil {
		return Result{}, err
	}
	return result(completionScripts[shell], map[string]string{"script": completionScripts[shell]}), nil
}

// continuations returns the words that may follow those typed.
func (t Table) continuations(typed []string) (words []string) {
	var command *Command
	at := t.commandIn(typed)
	if at >= 0 {
		command = t.find(typed[at])
	}
	s := newSyntax(&Globals{})
	if command != nil {
		s = newSyntax(&Globals{}, command.newArgs())
	}
	if len(typed) > 0 {
		if flag, size := s.lookup(typed[len(typed)-1]); size == 2 {
			return choicesIn(flag.Annotations["value"][0])
		}
	}
	switch {
	case command == nil || command.Name == "help":
		for _, command := range t {
			words = append(words, command.Name)
		}
	case at == len(typed)-1 && len(s.parameters) > 0:
		words = choicesIn(s.parameters[0].name)
	}
	for _, name := range s.flagNames() {
		words = append(words, "--"+name)
	}
	return words
}

// choicesIn returns the literal words of a usage such as "N|new|close".
func choicesIn(usage string) (choices []string) {
	for choice := range strings.SplitSeq(strings.Trim(usage, "[]."), "|") {
		if choice != strings.ToUpper(choice) && !strings.Contains(choice, ".") {
			choices = append(choices, choice)
		}
	}
	return choices
}
