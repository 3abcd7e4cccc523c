package agent

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"strings"
)

// The head has no script, and its policy allows none. html/template would add to every start of the CLI.
//
//go:embed trace.html
var traceHead string

// Trace returns one self-contained HTML page of the steps: what the model saw, what it did, and its tokens.
func (o *Outcome) Trace() string {
	var page strings.Builder
	page.WriteString(traceHead)
	// write escapes every text that it is given.
	write := func(format string, values ...any) {
		for at, value := range values {
			if text, ok := value.(string); ok {
				values[at] = html.EscapeString(text)
			}
		}
		fmt.Fprintf(&page, format+"\n", values...)
	}
	write("<h1>%s</h1>", o.Task)
	if o.failure != nil {
		write(`<p class="failed">Not finished: %s</p>`, o.failure.Error())
	} else {
		write("<p>Answer: %s</p>", o.Answer)
	}
	write("<p><small>Steps: %d. Tokens: %d in, %d out.</small></p>", len(o.Steps), o.Usage.Input, o.Usage.Output)
	for index, step := range o.Steps {
		write("<section><h2>Step %d <small>%d tokens in, %d out</small></h2>", index+1, step.Usage.Input, step.Usage.Output)
		if step.PNG != nil {
			write(`<img alt="The page before step %d" src="data:image/png;base64,%s">`, index+1, base64.StdEncoding.EncodeToString(step.PNG))
		} else {
			write("<p><small>No picture: none is kept of a page that shows a secret or waits for a dialog.</small></p>")
		}
		write("<div>")
		for _, a := range step.Actions {
			write(`<h3 class="%s">%s</h3><pre>%s</pre>`, map[bool]string{true: "failed"}[a.Failed], a.Command, a.Reply)
		}
		write("<details><summary>What the model was shown</summary><pre>%s</pre></details></div></section>", step.Prompt)
	}
	return page.String()
}
