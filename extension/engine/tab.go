//go:build js

package main

import (
	"encoding/json"
	"errors"

	"github.com/pagelens/pagelens/internal/snapshot"
)

var errNoAnswer = errors.New("the page did not answer")

// walkOptions are those of walk in src/page/capture.js.
type walkOptions struct {
	URLs    bool  `json:"urls"`
	Markup  bool  `json:"markup"`
	Classes bool  `json:"classes"`
	Picked  bool  `json:"picked"`
	Screen  []int `json:"screen,omitzero"`
}

// tab is the documents of one capture. Each has the number of its place.
type tab struct {
	ask       asker
	documents []document
	// picked is the frame of the element to show, if there is one.
	picked *int64
}

type document struct {
	frame int64
	owner snapshot.Key
}

// walk captures a frame with those in it.
func (t *tab) walk(d document, options walkOptions) (*snapshot.Facts, error) {
	options.Picked = t.picked != nil && *t.picked == d.frame
	text, ok := t.ask(question{d.frame, "walk", options})
	if !ok {
		return nil, errNoAnswer
	}
	t.documents = append(t.documents, d)
	facts, err := snapshot.Parse(int32(len(t.documents)-1), text)
	if err != nil {
		return nil, err
	}
	owners := make([]snapshot.Key, len(facts.Frames))
	for index, owner := range facts.Frames {
		owners[index] = owner.Key
	}
	frames, err := askEach[*int64](t, owners, "frames")
	if err != nil {
		return nil, err
	}
	for index, owner := range facts.Frames {
		if options.Screen = owner.Screen(); frames[index] == nil {
			owner.Bar()
		} else if inner, err := t.walk(document{*frames[index], owner.Key}, options); err == nil {
			facts.Graft(owner, inner)
		}
	}
	return facts, nil
}

func askEach[R any](t *tab, keys []snapshot.Key, function string) ([]R, error) {
	return snapshot.ByDocument(keys, func(document int32, ids []int32) (results []R, err error) {
		text, ok := t.ask(question{t.documents[document].frame, function, ids})
		if !ok {
			return nil, errNoAnswer
		}
		err = json.Unmarshal([]byte(text), &results)
		return results, err
	})
}

func (t *tab) selectors(keys []snapshot.Key) ([]string, error) {
	selectors, err := askEach[string](t, keys, "selectors")
	if err != nil {
		return nil, err
	}
	return selectors, snapshot.ThroughFrames(keys, selectors, func(document int32) (string, error) {
		if document == 0 {
			return "", nil
		}
		owner, err := t.selectors([]snapshot.Key{t.documents[document].owner})
		if err != nil {
			return "", err
		}
		return owner[0] + snapshot.StepInto, nil
	})
}
