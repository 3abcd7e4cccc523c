package sifr

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

var update = flag.Bool("update", false, "rewrite schema.json")

func TestSchemaIsThatOfTheTypes(t *testing.T) {
	schema, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.MarshalIndent(schema, "", "  ")
	if err == nil && *update {
		err = os.WriteFile("schema.json", append(text, '\n'), 0o644)
	} else if err == nil && Schema != string(text)+"\n" {
		t.Error("schema.json is out of date; run `make update`")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func generate() (*jsonschema.Schema, error) {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Salience](): {Type: "string", Enum: []any{High, Med, Low}},
		reflect.TypeFor[Action]():   {Type: "string", Enum: []any{Clickable, Fillable, Selectable, Checkable, Uploadable, Draggable, Scrollable}},
	}}
	for _, object := range []struct {
		entries, as reflect.Type
		byID        bool
	}{
		{reflect.TypeFor[Entries[Cluster]](), reflect.TypeFor[map[string]Cluster](), false},
		{reflect.TypeFor[Entries[Element]](), reflect.TypeFor[map[string]Element](), true},
		{reflect.TypeFor[Entries[Relations]](), reflect.TypeFor[map[string]Relations](), true},
	} {
		schema, err := jsonschema.ForType(object.as, options)
		if err != nil {
			return nil, err
		}
		if object.byID {
			schema.PropertyNames = &jsonschema.Schema{Type: "string", Pattern: "^[a-z]{3}[0-9]{3,}$"}
		}
		options.TypeSchemas[object.entries] = schema
	}
	schema, err := jsonschema.For[Document](options)
	if err != nil {
		return nil, err
	}
	// Validators take this draft without any set-up.
	schema.Schema, schema.ID, schema.Title = "http://json-schema.org/draft-07/schema#", fmt.Sprint("urn:pagelens:sifr:", Version), "SiFR"
	schema.Properties["version"].Const = new(any(Version))
	return schema, nil
}
