package page

import (
	"context"
	"sync"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
)

// A script cannot tell that an element has a closed shadow root, and asking the debugger about every element
// is slow. But the debugger's search counts the nodes in closed roots too, so a new one shows as a gap between
// its count and the script's.

// census is the gaps at the last look.
type census struct {
	document     int32
	quick, exact int64
	search       string
}

// discardSearch frees the results of the last search. It is sent after the walk, so as not to hold that up.
func (p *process) discardSearch() {
	cdp.Send(p.session, dom.DiscardSearchResults, dom.DiscardSearchResultsParams{SearchID: p.census.search})
}

// findClosedRoots hands the closed shadow roots in a process to the page scripts.
func (t *Tab) findClosedRoots(ctx context.Context, root *world) error {
	proc := root.process
	worlds := t.worldsOf(ctx, t.framesWhere(func(f *frame) bool { return f.process == proc }))
	search := cdp.Send(proc.session, dom.PerformSearch, dom.PerformSearchParams{Query: "<"})
	elements := sumOver(ctx, worlds, "countElements")
	if elements > MaxElements {
		return ErrTooManyElements
	}
	found, err := search.Wait(ctx)
	if err != nil {
		return asGone(err)
	}
	proc.census.search = found.SearchID

	last := &proc.census
	if last.document != root.document {
		last.document, last.quick, last.exact = root.document, 0, 0
	}
	if found.ResultCount-elements == last.quick {
		return nil
	}
	gap := found.ResultCount - sumOver(ctx, worlds, "countSearchable")
	for more := gap != last.exact; more && gap > 0; {
		more = false
		for _, w := range worlds {
			adopted, err := w.adoptClosedRoots(ctx)
			if err != nil && w == root {
				return err
			}
			more = more || adopted
		}
		gap = found.ResultCount - sumOver(ctx, worlds, "countSearchable")
	}
	last.exact, last.quick = gap, found.ResultCount-sumOver(ctx, worlds, "countElements")
	return nil
}

// worldsOf returns the worlds of those frames that are still there.
func (t *Tab) worldsOf(ctx context.Context, frames []*frame) (worlds []*world) {
	var mu sync.Mutex
	each(frames, func(f *frame) {
		if w, err := t.worldOf(ctx, f); err == nil {
			mu.Lock()
			defer mu.Unlock()
			worlds = append(worlds, w)
		}
	})
	return worlds
}

// each runs a function on all the items at once.
func each[T any](items []T, run func(T)) {
	if len(items) == 1 {
		run(items[0])
		return
	}
	var group sync.WaitGroup
	for _, item := range items {
		group.Go(func() { run(item) })
	}
	group.Wait()
}

func sumOver(ctx context.Context, worlds []*world, function string) (sum int64) {
	counts := make([]pending[int64], len(worlds))
	for index, w := range worlds {
		counts[index] = send[int64](w, function)
	}
	for _, asked := range counts {
		count, _ := asked.wait(ctx) // a document that is gone counts nothing
		sum += count
	}
	return sum
}

type serializedHosts struct {
	Result struct {
		Deep struct {
			Hosts []struct {
				Value struct {
					Root *struct {
						Value struct {
							Node protocol.BackendNodeID `json:"backendNodeId"`
							Mode string                 `json:"mode"`
						} `json:"value"`
					} `json:"shadowRoot"`
				} `json:"value"`
			} `json:"value"`
		} `json:"deepSerializedValue"`
	} `json:"result"`
}

// adoptClosedRoots looks at every possible host in one call, and reports whether it found a root.
func (w *world) adoptClosedRoots(ctx context.Context) (bool, error) {
	scratch, release := w.scratch()
	defer release()
	params := invocation(w.api, "possibleHosts")
	params.ByValue, params.Group = false, scratch
	params.Serialization = &runtime.SerializationOptions{
		Serialization: runtime.SerializationOptionsSerializationDeep, AdditionalParameters: jsonv2.Value(`{"maxNodeDepth":0,"includeShadowTree":"none"}`),
	}
	hosts, err := cdp.Call(ctx, w.session, protocol.Command[callParams, serializedHosts]{Method: runtime.CallFunctionOn.Method}, params)
	if err != nil {
		return false, asGone(err)
	}
	var roots []protocol.BackendNodeID
	for _, host := range hosts.Result.Deep.Hosts {
		if root := host.Value.Root; root != nil && root.Value.Mode == "closed" {
			roots = append(roots, root.Value.Node)
		}
	}
	if len(roots) == 0 {
		return false, nil
	}
	_, passed, err := handOver[any](ctx, w, "adoptClosedRoots", roots)
	return len(passed) > 0 && err == nil, err
}
