package command

import (
	"slices"
	"strings"
)

// Alias is what the users of another tool type, and what it means here.
type Alias struct{ Typed, Meant string }

// Aliases are agent-browser's and bb-browser's spellings of commands. Of two that begin alike, the longer is first.
var Aliases = []Alias{
	{"goto", "open"}, {"navigate", "open"}, {"refresh", "reload"}, {"key", "press"}, {"scrollintoview", "scroll"},
	{"quit", "close"}, {"exit", "close"}, {"stop", "close"}, {"connect", "tabs --cdp"},
	{"tab list", "tabs"}, {"tab select", "tab"}, {"session list", "sessions"}, {"skills get core", "skill"},
	{"errors", "console --errors"}, {"network requests", "requests"}, {"network clear", "requests --clear"},
	{"set viewport", "viewport"}, {"is visible", "get visible"}, {"diff snapshot", "snapshot --diff"},
	{"wait --load networkidle", "wait --idle"}, {"cookies get", "cookies"},
}

// FlagAliases are their spellings of flags. One that means nothing asks for what is done anyway.
var FlagAliases = []Alias{
	{"--executable-path", "--browser"}, {"--args", "--browser-arg"}, {"--download-path", "--downloads"},
	{"--auto-connect", "--attach"}, {"--allowed-domains", "--allow-domain"}, {"--annotate", "--marks"}, {"-f", "--full"},
	{"-c", ""}, {"--compact", ""}, {"--bail", ""}, {"--with-deps", ""},
}

// unalias takes the words from a command's name on.
func unalias(words []string) []string {
	if strings.EqualFold(words[0], "tab") && !slices.ContainsFunc(words[1:], func(word string) bool { return word != "--json" }) {
		return append([]string{"tabs"}, words[1:]...)
	}
	for _, alias := range Aliases {
		if typed := strings.Fields(alias.Typed); len(words) >= len(typed) && slices.EqualFunc(words[:len(typed)], typed, strings.EqualFold) {
			return append(strings.Fields(alias.Meant), words[len(typed):]...)
		}
	}
	return words
}

func unaliasFlag(name string) string {
	if at := slices.IndexFunc(FlagAliases, func(alias Alias) bool { return alias.Typed == name }); at >= 0 {
		return FlagAliases[at].Meant
	}
	return name
}
