// Package cdp is one connection to a browser over the DevTools protocol: calls, sessions and events.
package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// ErrClosed ends every call once the browser has hung up.
var ErrClosed = errors.New("the browser has closed the connection")

// ErrDetached ends the calls of a session whose tab or frame is gone.
var ErrDetached = errors.New("the tab or frame is gone")

// ErrTooLarge ends a call whose answer is over MaxMessage.
var ErrTooLarge = fmt.Errorf("the browser's answer is over %d MB", MaxMessage>>20)

// Error is the browser's refusal of a call.
type Error struct {
	Method  string `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Pages hold lone surrogates, which a strict decoder refuses.
var lenient = jsonv2.AllowInvalidUTF8(true)

// Unmarshal decodes JSON that came from the browser.
func Unmarshal(data []byte, into any) error { return jsonv2.Unmarshal(data, into, lenient) }

// Marshal encodes JSON for the browser.
func Marshal(value any) ([]byte, error) { return jsonv2.Marshal(value, lenient) }

// Conn matches the answers of a browser to its calls, and hands out its events.
type Conn struct {
	transport Transport

	mu       sync.Mutex
	lastID   int64
	calls    map[int64]*call
	sessions map[string]*Session
	outbox   []byte
	wake     chan struct{}
	closed   chan struct{}
}

type call struct {
	method  string
	session *Session
	done    chan struct{}
	message []byte // decoded by the caller, as it can be megabytes
	err     error
	came    time.Time
	then    func()
}

// New starts to read from and write to a browser.
func New(transport Transport) *Conn {
	c := &Conn{
		transport: transport,
		calls:     map[int64]*call{},
		sessions:  map[string]*Session{},
		wake:      make(chan struct{}, 1),
		closed:    make(chan struct{}),
	}
	go c.read()
	go c.write()
	return c
}

// Close hangs up.
func (c *Conn) Close() { _ = c.transport.Close() } // it fails only if it is closed already

// Closed is closed when the browser has hung up.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// write runs apart from the callers, so that a browser that has stopped reading blocks none of them.
func (c *Conn) write() {
	for {
		select {
		case <-c.closed:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		if len(batch) > 0 && c.transport.Send(batch) != nil {
			c.Close()
		}
	}
}

func (c *Conn) read() {
	for {
		data, err := c.transport.Receive()
		if err != nil {
			break
		}
		c.dispatch(data)
	}
	close(c.closed)
}

func (c *Conn) dispatch(data []byte) {
	var message struct {
		ID      int64        `json:"id"`
		Session string       `json:"sessionId"`
		Method  string       `json:"method"`
		Params  jsonv2.Value `json:"params"`
		Error   *Error       `json:"error"`
	}
	var failure error
	if len(data) > MaxMessage {
		_, _ = fmt.Sscanf(string(data[:32]), `{"id":%d`, &message.ID) // an event has none, and is dropped
		data, failure = nil, ErrTooLarge
	} else if Unmarshal(data, &message) != nil {
		return
	}
	c.mu.Lock()
	answered := c.calls[message.ID]
	delete(c.calls, message.ID)
	var handle func(jsonv2.Value)
	if session := c.sessions[message.Session]; session != nil {
		handle = session.handlers[message.Method]
	}
	c.mu.Unlock()

	switch {
	case answered != nil:
		answered.message, answered.err, answered.came = data, failure, time.Now()
		if message.Error != nil {
			message.Error.Method = answered.method
			answered.err = message.Error
		}
		if answered.then != nil {
			answered.then()
		}
		close(answered.done)
	case handle != nil:
		handle(message.Params)
	}
}

// Session is the part of a connection that speaks to one target.
type Session struct {
	conn     *Conn
	id       string
	handlers map[string]func(jsonv2.Value)
}

// Session returns the session of this id. The browser's own has the empty id.
func (c *Conn) Session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[id] == nil {
		c.sessions[id] = &Session{conn: c, id: id, handlers: map[string]func(jsonv2.Value){}}
	}
	return c.sessions[id]
}

// Detach fails the session's open calls, which the browser would never answer, and drops its handlers.
func (s *Session) Detach() {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sessions, s.id)
	for id, open := range c.calls {
		if open.session == s {
			delete(c.calls, id)
			open.err = ErrDetached
			close(open.done)
		}
	}
}

// On sets the handler of an event. Handlers run in the order of the wire, before any later reply is
// delivered, and so must not wait for a reply themselves.
func On[E any](s *Session, event protocol.Event[E], handle func(E)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[event.Method] = func(params jsonv2.Value) {
		var payload E
		if Unmarshal(params, &payload) == nil {
			handle(payload)
		}
	}
}

// Reply is the answer to a call that has been sent.
type Reply[R any] struct{ call *call }

// Send queues a call and returns at once. Calls reach the browser in the order they were sent.
func Send[P, R any](s *Session, command protocol.Command[P, R], params P) Reply[R] {
	return SendThen(s, command, params, nil)
}

// SendThen also hands a good answer to a function, in the order of the wire, like an event.
func SendThen[P, R any](s *Session, command protocol.Command[P, R], params P, handle func(R)) Reply[R] {
	defer s.conn.flush()
	return enqueue(s, command, params, handle)
}

// lull is the time that a caller is left to take its reply in.
const lull = 5 * time.Millisecond

// SendLater is for tidying up, which would otherwise compete with the reply for a core. The call goes with the
// next one, or after a lull.
func SendLater[P, R any](s *Session, command protocol.Command[P, R], params P) {
	enqueue(s, command, params, nil)
	time.AfterFunc(lull, s.conn.flush)
}

func (c *Conn) flush() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func enqueue[P, R any](s *Session, command protocol.Command[P, R], params P, handle func(R)) Reply[R] {
	sent := &call{method: command.Method, session: s, done: make(chan struct{})}
	if handle != nil {
		sent.then = func() {
			if result, err := (Reply[R]{sent}).decode(); err == nil {
				handle(result)
			}
		}
	}
	encoded, err := Marshal(params)

	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && c.sessions[s.id] != s {
		err = ErrDetached
	}
	if err != nil {
		sent.err = err
		close(sent.done)
		return Reply[R]{sent}
	}
	c.lastID++
	c.calls[c.lastID] = sent
	c.outbox = fmt.Appendf(slices.Grow(c.outbox, len(encoded)+128), `{"id":%d,"method":%q,`, c.lastID, command.Method)
	if s.id != "" {
		c.outbox = fmt.Appendf(c.outbox, `"sessionId":%q,`, s.id)
	}
	c.outbox = fmt.Appendf(c.outbox, "\"params\":%s}\x00", encoded)
	return Reply[R]{sent}
}

// Wait returns the answer, or the cause of the context's end.
func (r Reply[R]) Wait(ctx context.Context) (result R, err error) {
	select {
	case <-r.call.done:
	case <-r.call.session.conn.closed:
		return result, ErrClosed
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	return r.decode()
}

// Age is how long ago the answer came, or 0 if it has not.
func (r Reply[R]) Age() time.Duration {
	select {
	case <-r.call.done:
		return time.Since(r.call.came)
	default:
		return 0
	}
}

func (r Reply[R]) decode() (result R, err error) {
	if r.call.err != nil {
		return result, r.call.err
	}
	err = Unmarshal(r.call.message, &struct {
		Result *R `json:"result"`
	}{&result})
	return result, err
}

// Call sends a call and waits for its answer.
func Call[P, R any](ctx context.Context, s *Session, command protocol.Command[P, R], params P) (R, error) {
	return Send(s, command, params).Wait(ctx)
}

// Do sends a call and waits until it is done.
func Do[P, R any](ctx context.Context, s *Session, command protocol.Command[P, R], params P) error {
	_, err := Call(ctx, s, command, params)
	return err
}
