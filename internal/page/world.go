package page

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/pagelens/pagelens/internal/cdp"
	"github.com/pagelens/pagelens/internal/snapshot"
)

// ErrDocumentGone says that a document ended while it was being asked.
var ErrDocumentGone = errors.New("the document is gone")

// ScriptError is an exception in the page.
type ScriptError struct {
	// Class is its constructor's name, such as "SyntaxError".
	Class   string
	Message string
}

func (e *ScriptError) Error() string { return e.Message }

// world is the page script in one document. It runs apart from the page's scripts, which cannot see or change it.
type world struct {
	// document is unique in the browser. The protocol's own ids are reused across processes.
	document int32
	frame    *frame
	parent   *frame
	process  *process
	session  *cdp.Session
	context  runtime.ExecutionContextID
	api      runtime.RemoteObjectID
	// These two are objects of the page's own world.
	pageDocument, hooks runtime.RemoteObjectID

	// taken is the serial number of the last capture that was used.
	taken int
	// early is a capture that the page has begun by itself, after the latest pulse.
	early *pending[walked]

	queueing sync.Mutex
	queued   [][]any

	mu        sync.Mutex
	ids       map[protocol.BackendNodeID]int32
	listeners [2][]int32 // the ids last handed in: click, wheel
	owners    map[protocol.FrameID]int32
}

// worldOf returns the world of a frame's current document, which it makes on first use.
func (t *Tab) worldOf(ctx context.Context, f *frame) (*world, error) {
	f.creating.Lock()
	defer f.creating.Unlock()
	b := t.browser
	b.mu.Lock()
	w, proc, parent, generation := f.world, f.process, f.parent, f.generation
	b.mu.Unlock()
	if w != nil {
		return w, nil
	}
	w = &world{frame: f, parent: parent, process: proc, session: proc.session, ids: map[protocol.BackendNodeID]int32{}, owners: map[protocol.FrameID]int32{}}
	created, err := cdp.Call(ctx, w.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: "pagelens"})
	if err != nil {
		return nil, asGone(err)
	}
	w.context = created.ExecutionContextID
	api := cdp.Send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: apiScript(), ContextID: w.context})
	doc := cdp.Send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document", ContextID: w.context})
	if w.api, err = evaluatedObject(api.Wait(ctx)); err != nil {
		return nil, err
	}
	if w.pageDocument, err = w.inPageWorld(ctx, doc); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if f.generation != generation {
		return nil, ErrDocumentGone
	}
	w.document, f.world = b.documents.Add(1), w
	return w, nil
}

// inPageWorld returns the page's own object for a node of this world.
func (w *world) inPageWorld(ctx context.Context, evaluated cdp.Reply[runtime.EvaluateResult]) (runtime.RemoteObjectID, error) {
	own, err := evaluatedObject(evaluated.Wait(ctx))
	if err != nil {
		return "", err
	}
	described, err := cdp.Call(ctx, w.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: own})
	if err != nil {
		return "", asGone(err)
	}
	resolved, err := cdp.Call(ctx, w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: described.Node.BackendNodeID})
	if err != nil {
		return "", asGone(err)
	}
	return resolved.Object.ObjectID, nil
}

// worldAt returns the world of a document, while that lasts.
func (t *Tab) worldAt(document int32) (*world, error) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	for _, f := range t.frames {
		if f.world != nil && f.world.document == document {
			return f.world, nil
		}
	}
	return nil, ErrDocumentGone
}

func evaluatedObject(result runtime.EvaluateResult, err error) (runtime.RemoteObjectID, error) {
	if err = failure(result.ExceptionDetails, err); err != nil {
		return "", err
	}
	return result.Result.ObjectID, nil
}

func failure(thrown *runtime.ExceptionDetails, err error) error {
	if err != nil || thrown == nil {
		return asGone(err)
	}
	script := &ScriptError{Message: describeException(thrown)}
	if thrown.Exception != nil {
		script.Class = thrown.Exception.ClassName
	}
	if script.Class == "PageChanged" {
		return ErrChanged
	}
	return script
}

// asGone explains the browser's refusal of a call into a document: the calls are well formed, so it has ended.
func asGone(err error) error {
	if _, refused := errors.AsType[*cdp.Error](err); refused || errors.Is(err, cdp.ErrDetached) {
		return fmt.Errorf("%w (%w)", ErrDocumentGone, err)
	}
	return err
}

// answer is the result of a call into the page, decoded in one pass as it can be megabytes.
type answer[R any] struct {
	Result struct {
		Value    R                      `json:"value"`
		ObjectID runtime.RemoteObjectID `json:"objectId"`
	} `json:"result"`
	ExceptionDetails *runtime.ExceptionDetails `json:"exceptionDetails"`
}

// pending is a call into the page that has been sent.
type pending[R any] struct{ reply cdp.Reply[answer[R]] }

func (p pending[R]) wait(ctx context.Context) (R, error) {
	result, err := p.reply.Wait(ctx)
	return result.Result.Value, failure(result.ExceptionDetails, err)
}

// callParams are those of Runtime.callFunctionOn. The protocol's own type drops an argument that is empty.
type callParams struct {
	Function      string                        `json:"functionDeclaration"`
	Object        runtime.RemoteObjectID        `json:"objectId"`
	Arguments     []map[string]any              `json:"arguments"`
	ByValue       bool                          `json:"returnByValue"`
	Await         bool                          `json:"awaitPromise"`
	Group         string                        `json:"objectGroup,omitzero"`
	Serialization *runtime.SerializationOptions `json:"serializationOptions,omitzero"`
}

// invocation calls a method of an object. Arguments are values, and then the ids of remote objects.
func invocation(object runtime.RemoteObjectID, method string, args ...any) callParams {
	// The browser compiles a script for each argument that is a value, so those go as one.
	values, remote := []any{method}, []any(nil)
	for _, arg := range args {
		if _, ok := arg.(runtime.RemoteObjectID); ok {
			remote = append(remote, arg)
		} else {
			values = append(values, arg)
		}
	}
	const function = "function([method, ...values], ...objects) { return this[method](...values, ...objects) }"
	return call(function, object, append([]any{values}, remote...))
}

func call(function string, object runtime.RemoteObjectID, args []any) callParams {
	params := callParams{Function: function, Object: object, ByValue: true, Await: true}
	for _, arg := range args {
		form := "value"
		if _, remote := arg.(runtime.RemoteObjectID); remote {
			form = "objectId"
		}
		params.Arguments = append(params.Arguments, map[string]any{form: arg})
	}
	return params
}

func invoke[R any](s *cdp.Session, params callParams) pending[R] {
	return pending[R]{cdp.Send(s, callFunction[R](), params)}
}

func callFunction[R any]() protocol.Command[callParams, answer[R]] {
	return protocol.Command[callParams, answer[R]]{Method: runtime.CallFunctionOn.Method}
}

var (
	swapItemsScript = script("main/storage.js", "swapItems")
	giveFilesScript = script("main/files.js", "giveFiles")
	blankScript     = script("main/print.js", "blankForPrint")
)

// callScript calls a function of its own module in the world of an object, which is its first argument.
func callScript[R any](s *cdp.Session, function func() string, object runtime.RemoteObjectID, args ...any) pending[R] {
	return invoke[R](s, call(function(), object, append([]any{object}, args...)))
}

// send calls a function of api.js without waiting, after those that are queued.
func send[R any](w *world, function string, args ...any) pending[R] {
	w.queueing.Lock()
	defer w.queueing.Unlock()
	return invoke[R](w.session, w.afterQueued(function, args))
}

// sendLater is for a call that only tidies up.
func (w *world) sendLater(function string, args ...any) {
	w.queueing.Lock()
	defer w.queueing.Unlock()
	cdp.SendLater(w.session, callFunction[any](), w.afterQueued(function, args))
}

func (w *world) afterQueued(function string, args []any) callParams {
	if len(w.queued) > 0 {
		function, args, w.queued = "after", append([]any{w.queued, function}, args...), nil
	}
	return invocation(w.api, function, args...)
}

// queue has a call whose result is not needed go with the next one, as each message costs a third of a millisecond.
func (w *world) queue(function string, args ...any) {
	w.queueing.Lock()
	defer w.queueing.Unlock()
	w.queued = append(w.queued, append([]any{function}, args...))
}

// Ask calls a function of api.js on an element, whose id is its first argument.
func Ask[R any](ctx context.Context, t *Tab, key snapshot.Key, function string, args ...any) (result R, err error) {
	w, err := t.worldAt(key.Document)
	if err != nil {
		return result, err
	}
	return send[R](w, function, append([]any{key.ID}, args...)...).wait(ctx)
}

// Tell calls a function of api.js in a document.
func Tell(ctx context.Context, t *Tab, document int32, function string, args ...any) error {
	w, err := t.worldAt(document)
	if err == nil {
		_, err = send[any](w, function, args...).wait(ctx)
	}
	return err
}

// handOver calls a function of api.js with nodes that the debugger has found. A node that is gone is left out,
// so the nodes that it was called with are returned too.
func handOver[R any](ctx context.Context, w *world, function string, nodes []protocol.BackendNodeID) (result R, passed []protocol.BackendNodeID, err error) {
	scratch, release := w.scratch()
	defer release()
	resolving := make([]cdp.Reply[dom.ResolveNodeResult], len(nodes))
	for index, node := range nodes {
		resolving[index] = cdp.Send(w.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.context, ObjectGroup: scratch})
	}
	var objects []any
	for index, reply := range resolving {
		if resolved, err := reply.Wait(ctx); err == nil && resolved.Object.ObjectID != "" {
			objects, passed = append(objects, resolved.Object.ObjectID), append(passed, nodes[index])
		}
	}
	result, err = send[R](w, function, objects...).wait(ctx)
	return result, passed, err
}

// objectOf returns an element as the debugger takes it, and the function that frees that.
func (w *world) objectOf(ctx context.Context, id int32) (runtime.RemoteObjectID, func(), error) {
	scratch, release := w.scratch()
	params := invocation(w.api, "elementOf", id)
	params.ByValue, params.Group = false, scratch
	element, err := invoke[any](w.session, params).reply.Wait(ctx)
	return element.Result.ObjectID, release, asGone(err)
}

var scratchGroups atomic.Int64

// scratch returns a group for remote objects, and the function that frees them.
func (w *world) scratch() (group string, release func()) {
	group = strconv.FormatInt(scratchGroups.Add(1), 10)
	return group, func() {
		cdp.Send(w.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	}
}
