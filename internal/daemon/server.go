package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/pagelens/pagelens/internal/command"
)

// Argument is the first argument of a daemon's process. The second is the session's name.
const Argument = "__daemon"

// firstRequest is how long a new daemon waits for the caller that started it.
const firstRequest = 10 * time.Second

type server struct {
	table    command.Table
	session  *command.Session
	listener net.Listener

	mu     sync.Mutex
	active int
	idle   *time.Timer
	// last are the callers that wait for this process to end.
	last []net.Conn
}

// Serve runs a session's commands until it is closed or idle. If another daemon has the session, it returns at once.
func Serve(name string, table command.Table) error {
	files, err := filesOf(name)
	if err != nil {
		return err
	}
	lock := flock.New(files.lock)
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	if err := os.Remove(files.socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	listener, err := net.Listen("unix", files.socket)
	if err != nil {
		return err
	}
	tuneMemory()
	s := &server{table: table, session: command.NewSession(files.record), listener: listener}
	stop := func(why command.Ending) {
		_ = s.session.End(why) // there is no one to tell
		_ = listener.Close()
	}
	s.idle = time.AfterFunc(firstRequest, func() { stop(command.Idled) })
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		stop(command.Killed)
	}()

	var handlers sync.WaitGroup
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		s.mu.Lock()
		s.active++
		s.idle.Stop()
		s.mu.Unlock()
		handlers.Go(func() { s.handle(conn) })
	}
	// Commands on the page have failed with it by now. A pause has not, and need not be waited out.
	done := make(chan struct{})
	go func() {
		handlers.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(time.Second):
	}
	return nil
}

func (s *server) handle(conn net.Conn) {
	reply := s.run(conn)
	s.mu.Lock()
	s.active--
	end := byte(frameExit)
	if s.session.Ended() || s.active == 0 && !s.session.Needed() {
		end, s.last = frameLast, append(s.last, conn)
		_ = s.listener.Close() // it may be closed already
	} else if s.active == 0 {
		s.idle.Reset(s.session.IdleTimeout())
	}
	s.mu.Unlock()
	// A caller that has gone needs no reply.
	_ = writeFrames(conn, frame(frameStdout, []byte(reply.Stdout)), frame(frameStderr, []byte(reply.Stderr)), frame(end, []byte{byte(reply.Exit)}))
	if end == frameExit {
		_ = conn.Close()
	}
}

func (s *server) run(conn net.Conn) (reply command.Reply) {
	var request command.Request
	_, payload, err := readFrame(conn)
	if err == nil {
		err = json.Unmarshal(payload, &request)
	}
	if err != nil {
		return command.Reply{Exit: 1}
	}
	call, err := s.table.Parse(&request)
	if err != nil {
		return call.Reply(command.Result{}, err)
	}
	// A fault in one command must not cost the caller its browser.
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "%v\n%s", fault, debug.Stack())
			reply = call.Reply(command.Result{}, fmt.Errorf("a fault in pagelens: %v", fault))
		}
	}()
	// A caller that is killed must not hold up the next.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	call.Session = s.session
	call.Progress = func(text string) { _ = writeFrames(conn, frame(frameProgress, []byte(text))) }
	return call.Reply(call.Run(ctx))
}
