package daemon

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/relay"
)

// Argument is the first argument of a daemon's process. The second is the session's name.
const Argument = "__daemon"

// grace is how long past its deadline a command may take to end.
const grace = 10 * time.Second

// firstRequest is how long a new daemon waits for the caller that started it.
const firstRequest = 10 * time.Second

type server struct {
	table    command.Table
	session  *command.Session
	listener net.Listener
	name     string
	build    build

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
	s := &server{table: table, session: command.NewSession(files.record), listener: listener, name: name, build: ownBuild()}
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
	end := byte(relay.Exit)
	if s.session.Ended() || ran && s.active == 0 && !s.session.Needed() {
		end, s.last = relay.Last, append(s.last, conn)
		_ = s.listener.Close() // it may be closed already
	} else if s.active == 0 {
		s.idle.Reset(s.patience())
	}
	s.mu.Unlock()
	if !ran {
		end = relay.Refused
	}
	// A caller that has gone needs no reply.
	_ = conn.SetWriteDeadline(time.Now().Add(time.Minute))
	_ = writeFrames(conn, frame(relay.Stdout, []byte(reply.Stdout)), frame(relay.Stderr, []byte(reply.Stderr)), frame(end, []byte{byte(reply.Exit)}))
	if end != relay.Last {
		_ = conn.Close()
	}
}

// patience is how long to wait for the next request.
func (s *server) patience() time.Duration {
	if s.session.Needed() {
		return s.session.IdleTimeout()
	}
	return firstRequest
}

func (s *server) run(conn net.Conn) (reply command.Reply, ran bool) {
	_ = conn.SetReadDeadline(time.Now().Add(silence))
	asked, err := readRequest(conn)
	// The caller of a daemon that was frozen has been told that its command failed.
	if err != nil || time.Since(time.UnixMilli(asked.Sent)) > silence || s.session.Ended() {
		return reply, false
	}
	_ = conn.SetReadDeadline(time.Time{})
	needsCaller := false
	if asked.raw {
		asked.ReadStdin = func() (string, error) { needsCaller = true; return "", nil }
		asked.Getenv = func(string) string { needsCaller = true; return "" }
	}
	call, err := s.table.Parse(asked.Request)
	otherBuild := asked.Build.Size != s.build.Size || !asked.raw && asked.Build.Version != s.build.Version
	// A long command may have progress to show.
	if asked.raw && (err != nil || needsCaller || otherBuild || call.SessionName != s.name || call.Place() == command.Local || call.Deadline() > pagelens.LoadTimeout) {
		return reply, false
	}
	var result command.Result
	if err == nil {
		ctx, stop := attend(conn, call.Deadline())
		defer stop()
		call.Session = s.session
		call.Progress = func(text string) { _ = writeFrames(conn, frame(relay.Progress, []byte(text))) }
		result, err = call.RunSafely(ctx)
	}
	if reply = call.Reply(result, err); otherBuild && !s.session.Ended() {
		reply.Stderr += fmt.Sprintf("Note: the session still runs on another build of pagelens, %s; `close` it to change over.\n", s.build.Version)
	}
	return reply, true
}

// attend beats until it is stopped, or well past a deadline.
// Its context ends with the caller, so that one that is killed holds up no other.
func attend(conn net.Conn, deadline time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	go func() {
		for beats, end := time.Tick(beat), time.Now().Add(deadline+grace); time.Now().Before(end); {
			select {
			case <-beats:
				_ = writeFrames(conn, frame(relay.Beat, nil))
			case <-ctx.Done():
				return
			}
		}
	}()
	return ctx, cancel
}
