//go:build js

// The engine is the extension's WebAssembly: the CLI's own views, behind two functions that src/engine.js calls.
package main

import (
	"encoding/json"
	"iter"
	"syscall/js"

	"github.com/pagelens/pagelens/internal/tokens"
)

// A step is a question for the page script or, at the end, the outcome.
type step struct {
	Question *question `json:"question,omitzero"`
	Capture  *capture  `json:"capture,omitzero"`
	Error    string    `json:"error,omitzero"`
}

type question struct {
	Frame    int64  `json:"frame"`
	Function string `json:"function"`
	Argument any    `json:"argument"`
}

// asker returns the page script's answer, or false if it has none.
type asker func(question) (string, bool)

func main() {
	// A capture is a coroutine, and not a promise, so that a crash reaches the caller as an exception.
	var input js.Value
	next, _ := iter.Pull(func(yield func(step) bool) {
		var r request
		var result *capture
		err := json.Unmarshal([]byte(input.String()), &r)
		if err == nil {
			result, err = r.take(func(q question) (string, bool) {
				yield(step{Question: &q})
				return input.String(), !input.IsUndefined()
			})
		}
		if err != nil {
			yield(step{Error: err.Error()})
		}
		yield(step{Capture: result})
	})
	js.Global().Set("engine", map[string]any{
		// It takes the request, and then the answer to each question.
		"step": js.FuncOf(func(_ js.Value, args []js.Value) any {
			input = args[0]
			current, _ := next()
			text, _ := json.Marshal(current) // it is all strings and numbers
			return string(text)
		}),
		"count": js.FuncOf(func(_ js.Value, args []js.Value) any { return tokens.CountLong(args[0].String()) }),
	})
	select {}
}
