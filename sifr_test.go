package pagelens_test

import (
	"encoding/json"
	"net/http/httptest"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/demo"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSiFRKeepsItsPromises(t *testing.T) {
	ctx := t.Context()
	server := httptest.NewServer(demo.Shop())
	defer server.Close()
	browser := must(pagelens.Launch(ctx))
	defer browser.Close()
	page := must(browser.Open(ctx, server.URL))
	var schema jsonschema.Schema
	if err := json.Unmarshal(pagelens.SiFRSchema(), &schema); err != nil {
		t.Fatal(err)
	}
	validator := must(schema.Resolve(nil))

	for name, options := range map[string][]pagelens.Option{
		"default": nil, "small": {pagelens.Budget(600)}, "styles": {pagelens.Styles(), pagelens.URLs(), pagelens.All()}, "part": {pagelens.Within(pagelens.CSS(".cards"))},
	} {
		document := must(page.SiFR(ctx, options...))
		var data map[string]any
		if err := json.Unmarshal([]byte(document.Text), &data); err != nil || validator.Validate(data) != nil {
			t.Errorf("%s: not valid: %v %v", name, err, validator.Validate(data))
		}
		if data["extra"] = 1; validator.Validate(data) == nil {
			t.Errorf("%s: the schema is not strict", name)
		}
		listed := map[string]bool{"": true}
		for _, element := range document.Elements {
			listed[element.Key] = true
			if count := must(page.Count(ctx, pagelens.CSS(element.Value.Selector))); count != 1 {
				t.Errorf("%s: %s matches %d elements", name, element.Value.Selector, count)
			}
		}
		for _, r := range document.Relations {
			if !listed[r.Key] || !listed[r.Value.Inside] || !listed[r.Value.Below] || !listed[r.Value.RightOf] {
				t.Errorf("%s: %v names an id that is not listed", name, r)
			}
		}
		if len(document.Elements) < 3 || len(document.Relations) == 0 {
			t.Errorf("%s: too little is listed: %s", name, document)
		}
	}
}
