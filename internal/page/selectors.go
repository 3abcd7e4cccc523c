package page

import (
	"context"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// AskEach calls a function of api.js that takes a list of ids and returns a result for each, in every
// document that the elements are in.
func AskEach[R any](ctx context.Context, t *Tab, keys []snapshot.Key, function string) ([]R, error) {
	ids := map[int32][]int32{}
	for _, key := range keys {
		ids[key.Document] = append(ids[key.Document], key.ID)
	}
	asked := map[int32]pending[[]R]{}
	for document := range ids {
		w, err := t.worldAt(document)
		if err != nil {
			return nil, err
		}
		asked[document] = send[[]R](w, function, ids[document])
	}
	answers := map[int32][]R{}
	for document, reply := range asked {
		var err error
		if answers[document], err = reply.wait(ctx); err != nil {
			return nil, err
		}
	}
	results := make([]R, len(keys))
	for index, key := range keys {
		results[index], answers[key.Document] = answers[key.Document][0], answers[key.Document][1:]
	}
	return results, nil
}

// Selectors returns for each element a selector that matches it alone, or "" if it is gone.
func (t *Tab) Selectors(ctx context.Context, keys []snapshot.Key) ([]string, error) {
	selectors, err := AskEach[string](ctx, t, keys, "selectorsOf")
	if err != nil {
		return nil, err
	}
	prefixes := map[int32]string{}
	for index, key := range keys {
		if _, known := prefixes[key.Document]; !known {
			if prefixes[key.Document], err = t.FramePrefix(ctx, key.Document); err != nil {
				return nil, err
			}
		}
		if selectors[index] != "" {
			selectors[index] = prefixes[key.Document] + selectors[index]
		}
	}
	return selectors, nil
}

// FramePrefix is what a selector begins with to reach into a document: the steps through its frames.
func (t *Tab) FramePrefix(ctx context.Context, document int32) (string, error) {
	w, err := t.worldAt(document)
	if err != nil || w.parent == nil {
		return "", err
	}
	outer, err := t.worldOf(ctx, w.parent)
	if err != nil {
		return "", err
	}
	owner, err := outer.ownerOf(ctx, w.frame)
	if err != nil {
		return "", err
	}
	selectors, err := t.Selectors(ctx, []snapshot.Key{{Document: outer.document, ID: owner}})
	if err != nil {
		return "", err
	}
	return selectors[0] + " >>> ", nil
}
