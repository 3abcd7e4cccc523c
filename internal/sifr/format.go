// Package sifr makes the semantic JSON view of a page: what matters on it, how that is grouped and placed, and
// how to reach it.
package sifr

import (
	"bytes"
	_ "embed"
	"encoding/json"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// Version is that of the format and its schema.
const Version = "1.0"

// Document is a page in SiFR.
type Document struct {
	Version      string             `json:"version"`
	URL          string             `json:"url"`
	Title        string             `json:"title"`
	Status       int                `json:"status,omitzero" jsonschema:"the HTTP status of an error page"`
	Timestamp    string             `json:"timestamp" jsonschema:"when it was captured, in RFC 3339"`
	Viewport     Viewport           `json:"viewport"`
	Stats        Stats              `json:"stats"`
	LayoutBlocks []Block            `json:"layoutBlocks" jsonschema:"the landmarks of the page"`
	Clusters     Entries[Cluster]   `json:"clusters" jsonschema:"the runs of repeated rows or cards, by name"`
	Elements     Entries[Element]   `json:"elements" jsonschema:"by id, in document order; an id is a short kind and the element's ref"`
	Relations    Entries[Relations] `json:"relations" jsonschema:"by id; every id named here is in elements"`
	Omitted      Omitted            `json:"omitted"`
}

// Viewport is the size of the screen, in CSS pixels.
type Viewport struct {
	Width  int32 `json:"width"`
	Height int32 `json:"height"`
}

// Stats count all elements, listed or not.
type Stats struct {
	TotalNodes     int `json:"totalNodes"`
	SalienceCounts struct {
		High int `json:"high"`
		Med  int `json:"med"`
		Low  int `json:"low" jsonschema:"wrappers, decoration and what is hidden: counted, and not listed"`
	} `json:"salienceCounts"`
}

// Block is a landmark.
type Block struct {
	Role     string   `json:"role"`
	ID       string   `json:"id,omitzero" jsonschema:"its id, if it is in elements"`
	Contains []string `json:"contains" jsonschema:"the kinds of things in it"`
}

// Cluster is a run of repeated rows or cards.
type Cluster struct {
	Size   int `json:"size"`
	Listed int `json:"listed"`
}

// Salience is how much an element matters.
type Salience string

// The saliences. Only Styles lists a Low one: a wrapper that shapes the layout.
const (
	High Salience = "high"
	Med  Salience = "med"
	Low  Salience = "low"
)

// Action is something that can be done with an element.
type Action string

// The actions.
const (
	Clickable  Action = "clickable"
	Fillable   Action = "fillable"
	Selectable Action = "selectable"
	Checkable  Action = "checkable"
	Uploadable Action = "uploadable"
	Draggable  Action = "draggable"
	Scrollable Action = "scrollable"
)

// Element is something on the page.
type Element struct {
	Selector string   `json:"selector" jsonschema:"CSS that matches it alone; >>> steps into a shadow root or a frame"`
	Kind     string   `json:"kind" jsonschema:"its tag, the role of a widget, or clickable"`
	Text     string   `json:"text,omitzero" jsonschema:"its name or text; one that is cut ends in an ellipsis"`
	Value    string   `json:"value,omitzero" jsonschema:"never that of a secret field, which has the state filled"`
	Href     string   `json:"href,omitzero"`
	Actions  []Action `json:"actions,omitempty"`
	States   []string `json:"states,omitempty"`
	Styles   Styles   `json:"styles"`
	Salience Salience `json:"salience"`
	Cluster  string   `json:"cluster,omitzero"`
}

// Styles say how an element looks.
type Styles struct {
	Visible  bool          `json:"visible" jsonschema:"false if it is covered, or behind a modal"`
	Disabled bool          `json:"disabled"`
	Box      *snapshot.Box `json:"box,omitzero"`
	Looks
}

// Looks are the details that only Options.Styles asks for.
type Looks struct {
	CSS            map[string]string `json:"css,omitempty" jsonschema:"computed styles, without defaults and without what it inherits from a listed element"`
	Stacking       []Cause           `json:"stacking,omitempty" jsonschema:"the stacking contexts that it is or is in, innermost first"`
	HiddenChildren []Cause           `json:"hiddenChildren,omitempty"`
}

// Cause is an element and the style that matters about it.
type Cause struct {
	Selector string `json:"selector"`
	Cause    string `json:"cause"`
}

// Relations place an element among the others, without pixels.
type Relations struct {
	Inside  string `json:"inside,omitzero"`
	Below   string `json:"below,omitzero"`
	RightOf string `json:"rightOf,omitzero"`
}

// Omitted counts the elements that the budget left out.
type Omitted struct {
	High int    `json:"high"`
	Med  int    `json:"med"`
	Hint string `json:"hint,omitzero"`
}

// Entries are a JSON object that keeps its order.
type Entries[T any] []Entry[T]

// Entry is a member of Entries.
type Entry[T any] struct {
	Key   string
	Value T
}

// MarshalJSON writes an object.
func (entries Entries[T]) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for index, entry := range entries {
		value, err := encode(entry.Value)
		if err != nil {
			return nil, err
		}
		if index > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, snapshot.Quote(entry.Key)...), ':'), value...)
	}
	return append(text, '}'), nil
}

func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// Schema is the JSON Schema of a Document. `make update` generates it from the types above: the library that
// does so would slow every start of the CLI.
//
//go:embed schema.json
var Schema string
