package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/flow"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// action is a call of the model's that has passed every check.
type action struct {
	offer
	// step runs it, unless it is one of the agent's own, which has only a text.
	step *command.Call
	text string
	// line is its command line, and target the ref that it is on, or 0.
	line   string
	target int
}

// errProse is a reply in words, where an action was asked for.
var errProse = errors.New("it names no action")

// decide reads the actions of a reply. If one is wrong, none is returned, as the later ones may depend on it.
func (j *job) decide(reply Reply, offers []offer) (actions []action, err error) {
	calls := reply.Calls
	if len(calls) == 0 {
		if calls, err = j.callsIn(reply.Text); err != nil {
			return nil, err
		}
	}
	for _, call := range calls {
		at := slices.IndexFunc(offers, func(o offer) bool { return strings.EqualFold(o.name, strings.TrimSpace(call.Name)) })
		if at < 0 {
			return nil, fmt.Errorf("%s is not among the actions on offer", snapshot.Quote(call.Name))
		}
		a, err := j.read(offers[at], call.Arguments)
		if err != nil {
			return nil, err
		}
		actions = append(actions, a)
	}
	return actions, nil
}

// unfenced returns what a text's only code fence holds, or else the text.
func unfenced(text string) string {
	parts := strings.Split(text, "```")
	if len(parts) != 3 || json.Valid([]byte(text)) {
		return text
	}
	return strings.TrimSpace(strings.TrimLeft(parts[1], "jsonJSON"))
}

func decode(text string, into any) error {
	if !json.Valid([]byte(text)) {
		return errors.New("it is not valid JSON")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// callsIn reads the actions in a text: an object or a list of them, which may have words before it but none after.
func (j *job) callsIn(text string) (calls []ToolCall, err error) {
	body := unfenced(text)
	if !strings.Contains(body, `"action"`) {
		broken := strings.HasPrefix(body, "{") && !json.Valid([]byte(body))
		if broken || strings.Contains(body, "<tool_call") || strings.Contains(body, `"name"`) && (strings.Contains(body, `"arguments"`) || strings.Contains(body, `"parameters"`)) {
			return nil, errors.New("it is not an action in the form that was asked for")
		}
		return nil, errProse
	}
	var objects []map[string]any
	if body = body[max(0, strings.IndexAny(body, "{")):]; decode(unfenced(text), &objects) != nil {
		objects = make([]map[string]any, 1)
		if err := decode(body, &objects[0]); err != nil {
			return nil, errors.New("it is not one valid JSON object")
		}
	}
	for _, object := range objects {
		name, _ := object["action"].(string)
		delete(object, "action")
		for _, command := range []string{"type", "fill"} {
			if strings.EqualFold(name, jsonName(command)) {
				name = command
				break
			}
		}
		arguments, _ := json.Marshal(object) // it was JSON
		calls = append(calls, ToolCall{name, string(arguments)})
	}
	return calls, nil
}

// arguments returns those of a call by the names that its tool has for them.
func (o offer) arguments(text string) (map[string]any, error) {
	var given map[string]any
	if strings.TrimSpace(text) != "" && decode(text, &given) != nil {
		return nil, fmt.Errorf("the arguments of %s are not a JSON object", o.name)
	}
	arguments := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		name, value := strings.ToLower(key), given[key]
		_, isNumber := value.(json.Number)
		switch {
		case value == nil:
			continue
		case o.tool.Schema.Properties[name] != nil:
		case slices.Contains([]string{"reason", "reasoning", "thought", "explanation"}, name):
			continue
		case (name == "index" || name == "ref") && o.ref != "":
			name = o.ref
		case name == "value" && o.name == "wait" && isNumber:
			name = o.more
		case (name == "value" || name == "text" || name == "direction") && o.value != "":
			name = o.value
		}
		if other, twice := arguments[name]; twice && fmt.Sprint(other) != fmt.Sprint(value) {
			return nil, fmt.Errorf("%s was given two values for %s", o.name, name)
		}
		arguments[name] = value
	}
	return arguments, nil
}

// read checks a call, down to the command line that it makes.
func (j *job) read(o offer, text string) (a action, err error) {
	arguments, err := o.arguments(text)
	if a.offer = o; err != nil {
		return a, err
	}
	if o.own() {
		if arguments["success"] == false {
			a.name = "fail"
		} else if arguments[o.value] == nil && len(arguments) > 0 && arguments["success"] == nil {
			return a, fmt.Errorf("%s needs %s", o.name, o.value)
		}
		if said, isText := arguments[o.value].(string); isText || arguments[o.value] == nil {
			a.text = said
		} else {
			encoded, _ := json.Marshal(arguments[o.value]) // it was JSON
			a.text = string(encoded)
		}
		a.line = flow.Step{Command: a.name, Args: []string{a.text}}.String()
		return a, nil
	}

	for _, name := range []string{"to", o.ref} {
		if arguments[name] == nil {
			continue
		}
		written := strings.TrimSpace(fmt.Sprint(arguments[name]))
		if name == "where" && pagelens.Direction(strings.ToLower(written)).Valid() {
			continue
		}
		if a.target, err = strconv.Atoi(strings.TrimPrefix(strings.TrimPrefix(written, "ref="), "@")); err != nil {
			return a, fmt.Errorf("%s is not a ref; give the number of an item", snapshot.Quote(written))
		}
		ref := fmt.Sprint("@", a.target)
		if arguments[name] = ref; !j.shown[ref] {
			return a, fmt.Errorf("the page has no ref %d", a.target)
		}
	}
	encoded, _ := json.Marshal(arguments) // it was JSON
	words, err := o.tool.Words(encoded)
	if err != nil {
		return a, err
	}
	end := slices.Index(words, "--")
	line := flow.Step{Command: o.name, Args: words[end+1:]}
	if o.name == "wait" {
		line.Text, _ = arguments["text"].(string)
	}
	a.line = line.String()
	if _, used, _ := j.grant.Expand(a.line); used != "" && !line.Enters() && !o.looks && o.name != "wait" {
		return a, errors.New("a secret can only be typed into a field")
	}
	if o.looks && o.name != "eval" {
		words = slices.Insert(words, 1, fmt.Sprint("--budget=", lookBudget))
	}
	a.step, err = j.call.Step(words)
	return a, err
}
