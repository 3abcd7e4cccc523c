package page

import (
	"context"
	"time"
)

// captureRequest is what capture.js is asked.
type captureRequest struct {
	CaptureOptions
	Limit int `json:"limit"`
	Taken int `json:"taken"`
}

func (w *world) request(options CaptureOptions) captureRequest {
	if q := options.Query; q != nil && q.ID != 0 && q.Document != w.document {
		options.Query = nil
	}
	return captureRequest{options, MaxElements, w.taken}
}

// walked is its answer, which may have no facts.
type walked struct {
	Elements int64  `json:"elements"`
	Facts    string `json:"facts"`
	Serial   int    `json:"serial"`
}

// walk captures one document. The debugger's answers come behind the walk's, while that is still on its way here.
func (t *Tab) walk(ctx context.Context, w *world, options CaptureOptions) (facts string, err error) {
	request, walking := w.request(options), w.early
	// A download or a dialog may have kept an early capture waiting, while the page went on.
	if w.early = nil; walking == nil || !options.isPlain() || walking.reply.Age() > 10*time.Millisecond {
		walking = new(send[walked](w, "captureAhead", request))
	}
	listeners := w.askListeners()
	var search *nodeSearch
	if w.process.root == w.frame && !options.SameRoots {
		search = w.process.searchNodes()
	}
	ahead, err := walking.wait(ctx)
	if err != nil {
		return "", err
	}
	if ahead.Elements > MaxElements {
		return "", ErrTooManyElements
	}
	newListeners, err := w.applyListeners(ctx, listeners)
	if err != nil {
		return "", err
	}
	newRoots := false
	if search != nil {
		if newRoots, err = t.findClosedRoots(ctx, w, search, ahead.Elements); err != nil {
			return "", err
		}
	}
	if newListeners || newRoots || ahead.Facts == "" {
		again, err := send[walked](w, "captureAgain", request).wait(ctx)
		if err != nil {
			return "", err
		}
		if again.Facts != "" {
			ahead = again
		}
	}
	w.taken = ahead.Serial
	return ahead.Facts, nil
}
