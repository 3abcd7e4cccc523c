package page

import (
	"context"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
)

// A script cannot tell that an element has a closed shadow root, and asking the debugger about every element
// is slow. But the debugger's search counts the nodes in closed roots too, so a new one shows as a gap between
// its count and the script's.

// census is the gaps at the last look, by three counts of which each is dearer than the one before: of the elements
// that the top document's script can reach, of those of all documents, and of all that the search can find.
type census struct {
	document        int32
	top, all, exact int64
}

type nodeSearch = cdp.Reply[dom.PerformSearchResult]

// searchNodes has the debugger count the nodes in a process.
func (p *process) searchNodes() *nodeSearch {
	return new(cdp.SendThen(p.session, dom.PerformSearch, dom.PerformSearchParams{Query: "<"}, func(found dom.PerformSearchResult) {
		// Freeing the results can wait until the caller has its reply.
		time.AfterFunc(50*time.Millisecond, func() {
			cdp.Send(p.session, dom.DiscardSearchResults, dom.DiscardSearchResultsParams{SearchID: found.SearchID})
		})
	}))
}

// findClosedRoots hands the closed shadow roots in a process to the page scripts, and reports whether any is new.
func (t *Tab) findClosedRoots(ctx context.Context, root *world, search *nodeSearch, own int64) (found bool, err error) {
	searched, err := search.Wait(ctx)
	if err != nil {
		return false, asGone(err)
	}
	nodes, last := searched.ResultCount, &root.process.census
	if last.document != root.document {
		*last = census{document: root.document}
	}
	if nodes-own == last.top {
		return false, nil
	}
	worlds := t.worldsOf(ctx, t.framesWhere(func(f *frame) bool { return f.process == root.process }))
	all := sumOver(ctx, worlds, "countElements")
	if all > MaxElements {
		return false, ErrTooManyElements
	}
	if nodes-all != last.all {
		gap := nodes - sumOver(ctx, worlds, "countSearchable")
		for more := gap != last.exact; more && gap > 0; {
			more = false
			for _, w := range worlds {
				adopted, err := w.adoptClosedRoots(ctx)
				if err != nil && w == root {
					return false, err
				}
				more = more || adopted
			}
			found, gap = found || more, nodes-sumOver(ctx, worlds, "countSearchable")
		}
		all, last.exact = sumOver(ctx, worlds, "countElements"), gap
	}
	// The walk and the counting may have met more roots, whose elements count from now on.
	last.top, last.all = nodes-sumOver(ctx, []*world{root}, "countWithFrames"), nodes-all
	return found, context.Cause(ctx)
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
