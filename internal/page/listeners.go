package page

import (
	"context"
	"slices"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domdebugger"

	"github.com/pagelens/pagelens/internal/cdp"
)

type listenerList struct {
	Listeners []struct {
		Type string                 `json:"type"`
		Node protocol.BackendNodeID `json:"backendNodeId"`
	} `json:"listeners"`
}

// askListeners asks for all the listeners of a document, in one call. It must ask by way of the page's own world:
// asked from an isolated one, Chromium mixes up the worlds' objects, and crashes at a later garbage collection.
func (w *world) askListeners() cdp.Reply[listenerList] {
	command := protocol.Command[domdebugger.GetEventListenersParams, listenerList]{Method: domdebugger.GetEventListeners.Method}
	return cdp.Send(w.session, command, domdebugger.GetEventListenersParams{ObjectID: w.pageDocument, Depth: new(int64(-1)), Pierce: new(true)})
}

// applyListeners tells the page script which elements listen for clicks or for the wheel, if that has changed.
func (w *world) applyListeners(ctx context.Context, asked cdp.Reply[listenerList]) (changed bool, err error) {
	list, err := asked.Wait(ctx)
	if err != nil {
		return false, asGone(err)
	}
	var nodes [2][]protocol.BackendNodeID
	var unknown []protocol.BackendNodeID
	ids := make(map[protocol.BackendNodeID]int32, len(w.ids))
	for _, listener := range list.Listeners {
		switch listener.Type {
		case "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup":
			nodes[0] = append(nodes[0], listener.Node)
		case "wheel":
			nodes[1] = append(nodes[1], listener.Node)
		default:
			continue
		}
		if _, seen := ids[listener.Node]; !seen {
			id, known := w.ids[listener.Node]
			if ids[listener.Node] = id; !known {
				unknown = append(unknown, listener.Node)
			}
		}
	}
	for batch := range slices.Chunk(unknown, 2000) { // each is an argument of one call
		adopted, passed, err := handOver[[]int32](ctx, w, "adopt", batch)
		if err != nil {
			return false, err
		}
		for index, node := range passed {
			ids[node] = adopted[index]
		}
	}
	w.ids = ids

	var listeners [2][]int32
	for kind := range nodes {
		for _, node := range nodes[kind] {
			if ids[node] != 0 {
				listeners[kind] = append(listeners[kind], ids[node])
			}
		}
	}
	if changed = !slices.Equal(listeners[0], w.listeners[0]) || !slices.Equal(listeners[1], w.listeners[1]); changed {
		w.listeners = listeners
		w.queue("setListeners", listeners[0], listeners[1])
	}
	return changed, nil
}
