package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// Schema is a JSON Schema that has been checked.
type Schema struct {
	text     json.RawMessage
	resolved *jsonschema.Resolved
}

// ParseSchema reads a JSON Schema of draft 7 or 2020-12. It fetches no other document.
func ParseSchema(text []byte) (*Schema, error) {
	var compact bytes.Buffer
	var schema jsonschema.Schema
	var resolved *jsonschema.Resolved
	err := json.Compact(&compact, bytes.TrimPrefix(text, []byte("\ufeff")))
	if err == nil {
		err = json.Unmarshal(compact.Bytes(), &schema)
	}
	switch {
	case err != nil:
	case schema.Schema != "" && !strings.Contains(schema.Schema, "draft-07") && !strings.Contains(schema.Schema, "2020-12"):
		err = errors.New("its $schema is neither draft 7 nor 2020-12")
	case len(schema.Extra) > 0 && reflect.DeepEqual(schema, jsonschema.Schema{Extra: schema.Extra}):
		err = errors.New("it has no keyword of JSON Schema, and so would allow anything")
	default:
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		return nil, &pagelens.UsageError{Reason: "that is not a JSON Schema: " + err.Error(), Advice: `write one such as {"type":"object","properties":{"price":{"type":"number"}}}`}
	}
	return &Schema{compact.Bytes(), resolved}, nil
}

// Extract reads what an instruction asks for into a value, such as a pointer to a struct. The value's type is the
// schema: a field is required unless its json tag has omitempty or omitzero, and a jsonschema tag describes it.
func (a *Agent) Extract(ctx context.Context, page *pagelens.Page, instruction string, into any, options ...pagelens.Option) error {
	pointer := reflect.ValueOf(into)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return &pagelens.UsageError{Reason: "there is nothing to extract into", Advice: "pass a pointer"}
	}
	inferred, err := jsonschema.ForType(pointer.Type().Elem(), nil)
	if err != nil {
		return &pagelens.UsageError{Reason: err.Error(), Advice: "use a type that JSON can hold"}
	}
	text, err := json.Marshal(inferred)
	if err != nil {
		return err
	}
	schema, err := ParseSchema(text)
	if err != nil {
		return err
	}
	value, err := a.ExtractJSON(ctx, page, instruction, schema, options...)
	if err != nil {
		return err
	}
	return json.Unmarshal(value, into)
}

// ExtractJSON returns what an instruction asks for, as JSON that a schema has validated, if there is one.
// The model reads the whole page in one request, or the part [pagelens.Within] a target. A page of more than
// MaxTokens is a [pagelens.LimitError]: a result from a part of it would look complete.
func (a *Agent) ExtractJSON(ctx context.Context, page *pagelens.Page, instruction string, schema *Schema, options ...pagelens.Option) (json.RawMessage, error) {
	j, err := a.begin(ctx, page, instruction)
	if err != nil {
		return nil, err
	}
	view, err := page.Snapshot(ctx, append([]pagelens.Option{pagelens.All()}, options...)...)
	if err != nil {
		return nil, command.Masked(j.mask, err)
	}
	request := Request{JSON: true, Prompt: "Instruction: " + instruction + "\n\n" + asData(view.Text)}
	request.System = "You extract data from a web page. Reply with JSON and nothing else. Use only what the page says; if it does not have " +
		`what is asked for, reply {"not_found":"why"}.` + "\n" + dataRule
	if schema != nil {
		request.System += "\nThe JSON must match this schema: " + string(schema.text)
		// Servers take a format only for an object.
		request.Schema, request.JSON = schema.text, schema.resolved.Schema().Type == "object"
	}
	var result bytes.Buffer
	var absent string
	err = j.ask(ctx, request, func(reply Reply) error {
		var value any
		text := []byte(unfenced(reply.Text))
		if err := json.Unmarshal(text, &value); err != nil {
			return fmt.Errorf("it is not JSON: %w", err)
		}
		if object, _ := value.(map[string]any); len(object) == 1 {
			if absent, _ = object["not_found"].(string); absent != "" {
				return nil
			}
		}
		if schema != nil {
			if err := schema.resolved.Validate(value); err != nil {
				return fmt.Errorf("it does not match the schema: %w", err)
			}
		}
		return json.Compact(&result, text)
	})
	if limit, ok := errors.AsType[*pagelens.LimitError](err); ok && size(request) > j.maxTokens() {
		limit.Advice = "allow more with --max-tokens, or extract from a part of the page with --in TARGET"
	}
	if absent != "" {
		err = &pagelens.NotFoundError{What: "the instruction", Advice: "the model says " + snapshot.Quote(absent)}
	}
	return result.Bytes(), err
}
