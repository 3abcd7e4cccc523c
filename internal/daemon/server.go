package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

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
	build    string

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
	release, err := files.claim()
	if release == nil {
		return err
	}
	defer release()
	if err := os.WriteFile(files.pid, []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	listener, err := net.Listen("unix", files.socket)
	if err == nil {
		err = os.Chmod(files.socket, 0o600)
	}
	if err != nil {
		return err
	}
	tuneMemory()
	s := &server{table: table, session: command.NewSession(files.record), listener: listener, build: build()}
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
	reply, ran := s.run(conn)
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
	if !ran {
		end = frameRefused
	}
	// A caller that has gone needs no reply.
	_ = conn.SetWriteDeadline(time.Now().Add(time.Minute))
	_ = writeFrames(conn, frame(frameStdout, []byte(reply.Stdout)), frame(frameStderr, []byte(reply.Stderr)), frame(end, []byte{byte(reply.Exit)}))
	if end != frameLast {
		_ = conn.Close()
	}
}

func (s *server) run(conn net.Conn) (reply command.Reply, ran bool) {
	asked := request{Request: &command.Request{}}
	_ = conn.SetReadDeadline(time.Now().Add(silence))
	_, payload, err := readFrame(conn)
	// The caller of a daemon that was frozen has been told that its command failed.
	if err != nil || json.Unmarshal(payload, &asked) != nil || time.Since(time.UnixMilli(asked.Sent)) > silence || s.session.Ended() {
		return reply, false
	}
	_ = conn.SetReadDeadline(time.Time{})
	call, err := s.table.Parse(asked.Request)
	var result command.Result
	if err == nil {
		ctx, stop := attend(conn)
		defer stop()
		call.Session = s.session
		call.Progress = func(text string) { _ = writeFrames(conn, frame(frameProgress, []byte(text))) }
		result, err = call.RunSafely(ctx)
	}
	if reply = call.Reply(result, err); asked.Build != s.build && !s.session.Ended() {
		reply.Stderr += fmt.Sprintf("Note: this is pagelens %s, but the session still runs on %s; `close` it to change over.\n", asked.Build, s.build)
	}
	return reply, true
}

// attend beats until it is stopped. Its context ends with the caller, so that one that is killed holds up no other.
func attend(conn net.Conn) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	go func() {
		for beats := time.Tick(beat); ; {
			select {
			case <-beats:
				_ = writeFrames(conn, frame(frameBeat, nil))
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}
