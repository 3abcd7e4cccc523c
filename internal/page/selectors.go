package page

import (
	"context"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// AskEach calls a function of api.js that takes a list of ids and returns a result for each, in every
// document that the elements are in.
func AskEach[R any](ctx context.Context, t *Tab, keys []snapshot.Key, function string) ([]R, error) {
	return snapshot.ByDocument(keys, func(document int32, ids []int32) ([]R, error) {
		w, err := t.worldAt(document)
		if err != nil {
			return nil, err
		}
		return send[[]R](w, function, ids).wait(ctx)
	})
}

// Selectors returns for each element a selector that matches it alone, or "" if it is gone.
func (t *Tab) Selectors(ctx context.Context, keys []snapshot.Key) ([]string, error) {
	selectors, err := AskEach[string](ctx, t, keys, "selectorsOf")
	if err != nil {
		return nil, err
	}
	return selectors, snapshot.ThroughFrames(keys, selectors, func(document int32) (string, error) { return t.FramePrefix(ctx, document) })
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
	return selectors[0] + snapshot.StepInto, nil
}
