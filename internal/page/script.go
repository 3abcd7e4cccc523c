package page

import (
	"embed"
	"regexp"
	"strings"
	"sync"
)

//go:embed js
var modules embed.FS

// script joins a module and those it imports into one expression, whose value is one of its exports.
// That needs no build step, as long as top-level names are unique, and each import and each string is one line.
func script(entry, export string) func() string {
	return sync.OnceValue(func() string {
		var text strings.Builder
		joined := map[string]bool{}
		var join func(name string)
		join = func(name string) {
			if joined[name] {
				return
			}
			joined[name] = true
			source, err := modules.ReadFile("js/" + name)
			if err != nil {
				panic(err)
			}
			for line := range strings.Lines(string(source)) {
				if _, imported, ok := strings.Cut(line, " from './"); ok && strings.HasPrefix(line, "import ") {
					join(strings.TrimRight(imported, "'\r\n"))
				} else {
					text.WriteString(strings.TrimPrefix(line, "export "))
				}
			}
		}
		join(entry)
		// Lines of comment and indents are a quarter of the script, which is sent to every document.
		padding := regexp.MustCompile(`(?m)^ *(?://.*\n|/\*\*(?:[^*]|\*[^/])*\*/\n)?`)
		return "(() => {'use strict'\n" + padding.ReplaceAllString(text.String(), "") + "return " + export + "})()"
	})
}

var (
	apiScript       = script("api.js", "api")
	hooksScript     = script("main/hooks.js", "actionHooks()")
	plainDataScript = script("main/json.js", "plainData")
)
