package command

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool is a command as a model calls it, with its arguments in a JSON object.
type Tool struct {
	Command *Command
	// Schema has the command's parameters, and the flags that the tool offers.
	Schema *jsonschema.Schema
}

// Tool makes a tool of a command. Each flag that it offers costs tokens in every request, so they are named.
func (t Table) Tool(name string, flags ...string) Tool {
	command := t.find(name)
	s := newSyntax(command.newArgs())
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	add := func(name, kind, help string) {
		property := &jsonschema.Schema{Type: kind, Description: help}
		if kind == "array" {
			property.Items = &jsonschema.Schema{Type: "string"}
		}
		schema.Properties[name], schema.PropertyOrder = property, append(schema.PropertyOrder, name)
	}
	for _, p := range s.parameters {
		if p.value.Kind() == reflect.Slice {
			add(p.field, "array", "")
		} else {
			add(p.field, "string", "")
		}
		if !p.optional {
			schema.Required = append(schema.Required, p.field)
		}
	}
	kinds := map[string]string{"bool": "boolean", "int": "integer", "string": "string", "stringArray": "array"}
	for _, name := range flags {
		flag := s.flags.Lookup(name)
		add(name, kinds[flag.Value.Type()], flag.Usage)
	}
	return Tool{command, schema}
}

// Words turns the arguments of a call into a command line, in which no value can pass for a flag.
func (t Tool) Words(arguments []byte) ([]string, error) {
	name, given := t.Command.Name, map[string]any{}
	wrong := func(reason string) error {
		return usage(reason, fmt.Sprintf("%s takes an object with: %s", name, strings.Join(t.Schema.PropertyOrder, ", ")))
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	if len(bytes.TrimSpace(arguments)) > 0 && decoder.Decode(&given) != nil {
		return nil, wrong("the arguments are not a JSON object")
	}
	values := map[string][]string{}
	for key, value := range given {
		if t.Schema.Properties[key] == nil {
			return nil, wrong(fmt.Sprintf("%s has no argument %q", name, key))
		}
		list, isList := value.([]any)
		if !isList {
			list = []any{value}
		}
		for _, one := range list {
			switch one.(type) {
			case nil:
			case string, bool, json.Number:
				values[key] = append(values[key], fmt.Sprint(one))
			default:
				return nil, wrong(key + " must be a plain value")
			}
		}
		if len(values[key]) > 1 && t.Schema.Properties[key].Type != "array" {
			return nil, wrong(key + " takes one value")
		}
	}

	var positional, skipped []string
	for _, p := range newSyntax(t.Command.newArgs()).parameters {
		switch {
		case values[p.field] != nil:
			positional, skipped = slices.Concat(positional, skipped, values[p.field]), nil
		case p.optional:
			skipped = append(skipped, "")
		default:
			return nil, wrong(name + " needs " + p.field)
		}
		delete(values, p.field)
	}
	words := []string{name}
	for _, flag := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[flag] {
			if value != "" {
				words = append(words, "--"+flag+"="+value)
			}
		}
	}
	return append(append(words, "--"), positional...), nil
}
