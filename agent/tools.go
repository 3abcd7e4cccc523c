package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/secret"
)

// offer is a tool of the model's: a command of the table, or one of the agent's own.
type offer struct {
	name string
	// help replaces the command's summary, where that does not say enough or names what is not offered.
	help string
	// ref and value are the arguments that a JSON reply calls "index" and "value". The tool has no others but more.
	ref, value, more string
	// looks says that it is called for its result.
	looks bool

	tool command.Tool
}

func (o offer) own() bool { return o.tool.Command == nil }

// offers returns the tools of these names that the model may use.
func (j *job) offers(names ...string) (offered []offer) {
	all := []offer{
		{name: "click", ref: "target"},
		{name: "fill", ref: "target", value: "text", help: "Replace the text of a field"},
		{name: "type", ref: "target", value: "text", help: "Add text to a field, key by key"},
		{name: "press", value: "key"},
		{name: "select", ref: "target", value: "labels", help: "Choose options in a list"},
		{name: "check", ref: "target"},
		{name: "uncheck", ref: "target"},
		{name: "hover", ref: "target"},
		{name: "dblclick", ref: "target"},
		{name: "drag", ref: "target", value: "to"},
		{name: "upload", ref: "target", value: "files"},
		{name: "scroll", ref: "where", value: "where", help: "Scroll down, up, top, bottom, or to a ref"},
		{name: "open", value: "url", help: "Go to an address"},
		{name: "back"},
		{name: "wait", value: "text", more: "what", help: "Wait until the page shows a text, or for what: milliseconds"},
		{name: "dialog", value: "answer", more: "text", help: "Answer the dialog: accept or dismiss, with text for a prompt"},
		{name: "tab", value: "what", help: "Switch to the tab of this number, or close"},
		{name: "snapshot", ref: "target", help: "Show what a folded item holds", looks: true},
		{name: "find", value: "text", help: "Search the whole page for a text", looks: true},
		{name: "read", ref: "target", help: "Read the main text, or that of a ref", looks: true},
		{name: "eval", value: "script", help: "Run JavaScript in the page", looks: true},
		{name: "note", value: "text", help: "Remember a fact for later steps"},
		{name: "done", value: "answer", help: "Finish, once the page shows that the task is done"},
		{name: "fail", value: "reason", help: "Give up, if it cannot be done"},
	}
	for _, o := range all {
		if !slices.Contains(names, o.name) || o.name == "eval" && !j.call.Access.Eval || o.name == "upload" && len(j.call.Access.Folders) == 0 {
			continue
		}
		switch o.name {
		case "note", "done", "fail":
			properties := map[string]*jsonschema.Schema{o.value: {Type: "string"}}
			o.tool.Schema = &jsonschema.Schema{Type: "object", Properties: properties, Required: []string{o.value}}
		case "wait":
			o.tool = j.call.Table.Tool(o.name, "text")
		default:
			o.tool = j.call.Table.Tool(o.name)
		}
		schema := o.tool.Schema
		unoffered := func(name string) bool { return name != o.ref && name != o.value && name != o.more }
		maps.DeleteFunc(schema.Properties, func(name string, _ *jsonschema.Schema) bool { return unoffered(name) })
		schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, unoffered)
		for name, property := range schema.Properties {
			if property.Description = ""; name == "target" || name == "to" {
				property.Description = "ref"
			}
		}
		if o.help == "" {
			o.help = o.tool.Command.Summary
		}
		offered = append(offered, o)
	}
	return offered
}

// elementActions are what act and observe choose from.
func elementActions() []string {
	return strings.Fields("click fill type press select check uncheck hover dblclick drag upload scroll")
}

// jsonName is what a JSON reply calls a command. To a small model, to type is to set a field's text.
func jsonName(command string) string {
	return cmp.Or(map[string]string{"fill": "type", "type": "append"}[command], command)
}

// request offers tools to the model, in the way that it takes them.
func (j *job) request(role string, offers []offer) Request {
	lines := []string{role, "An item of the page has a ref, a kind and a name in quotes. A ref is @ and a number. Name an element only by a ref that you are shown.", dataRule}
	if len(j.Secrets) > 0 {
		var names []string
		for _, name := range slices.Sorted(maps.Keys(j.Secrets)) {
			names = append(names, secret.Placeholder(name))
		}
		lines = append(lines, "These stand for secrets: "+strings.Join(names, " ")+". Type one as it is written, and its value goes in.")
	}
	r := Request{JSON: j.JSON}
	if j.JSON {
		lines = append(lines, `Reply with one JSON object and nothing else. "index" is the number of a ref.`)
	}
	for _, o := range offers {
		if !j.JSON {
			parameters, _ := json.Marshal(o.tool.Schema) // it has only plain types
			r.Tools = append(r.Tools, Tool{o.name, o.help, parameters})
			continue
		}
		form := fmt.Sprintf(`{"action":%q`, jsonName(o.name))
		if o.ref != "" && o.ref != o.value {
			form += `,"index":N`
		}
		if o.name == "done" {
			form += `,"answer":"…"`
		} else if o.value != "" {
			form += `,"value":"…"`
		}
		lines = append(lines, form+"} "+o.help)
	}
	r.System = strings.Join(lines, "\n")
	return r
}
