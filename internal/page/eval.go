package page

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
)

// Eval runs a script in the page's own world, awaits its result, and returns that as JSON.
func (t *Tab) Eval(ctx context.Context, source string) ([]byte, error) {
	const group = "eval"
	defer cdp.Send(t.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	t.last = nil
	// What the caller changes is not the beat of a ticker.
	t.browser.mu.Lock()
	w := t.main.world
	t.browser.mu.Unlock()
	if w != nil {
		send[any](w, "watchEffects", true)
		defer send[any](w, "watchEffects", false)
	}

	if trimmed := strings.TrimSpace(source); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		// As in the browser's console, this is an object if it can be one.
		compiled, err := cdp.Call(ctx, t.session, runtime.CompileScript, runtime.CompileScriptParams{Expression: "async () => (" + trimmed + ")"})
		if err == nil && compiled.ExceptionDetails == nil {
			source = "(" + trimmed + ")"
		}
	}
	params := runtime.EvaluateParams{Expression: source, ObjectGroup: group, ReplMode: new(true), AwaitPromise: new(true), UserGesture: new(true)}
	if deadline, ok := ctx.Deadline(); ok {
		params.Timeout = runtime.TimeDelta(time.Until(deadline).Milliseconds() + 50) // ends a script that spins
	}
	evaluated, err := cdp.Call(ctx, t.session, runtime.Evaluate, params)
	if err = failure(evaluated.ExceptionDetails, err); err != nil {
		return nil, err
	}
	value := evaluated.Result
	if value.ObjectID != "" {
		converted, err := cdp.Call(ctx, t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: plainDataScript(), ObjectID: value.ObjectID, Arguments: []*runtime.CallArgument{{ObjectID: value.ObjectID}},
			ReturnByValue: new(true), AwaitPromise: new(true),
		})
		if err = failure(converted.ExceptionDetails, err); err != nil {
			return nil, err
		}
		value = converted.Result
	}
	switch special := string(value.UnserializableValue); {
	case special == "-0":
		return []byte("0"), nil
	case special != "":
		return []byte(strconv.Quote(strings.TrimSuffix(special, "n"))), nil
	case len(value.Value) == 0:
		return []byte("null"), nil
	}
	return jsonv2.Marshal(value.Value, jsonv2.AllowInvalidUTF8(true)) // undoes the browser's escapes of all that is not ASCII
}
