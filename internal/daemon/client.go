package daemon

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/relay"
)

// Run has the session's daemon run a call. It starts one only for a command that opens a page.
func Run(ctx context.Context, call *command.Call) command.Reply {
	return run(ctx, call, relay.Failure(call.SessionName))
}

// run goes on from the failure of an earlier try, if there was one.
func run(ctx context.Context, call *command.Call, failure error) command.Reply {
	files, err := filesOf(call.SessionName)
	if err != nil {
		return call.Reply(command.Result{}, err)
	}
	starts := call.Place() == command.Starts || call.Connects()
	revives := call.Command.Name == "open" || call.Command.Name == "close"
	err = cmp.Or(failure, errNotRun)
	for range 4 {
		timeout, ok := errors.AsType[net.Error](err)
		switch hangs := ok && timeout.Timeout(); {
		case hangs && revives && kill(files):
			revives = false
		case hangs:
			return call.Reply(command.Result{}, &pagelens.TimeoutError{Waiting: "the session's daemon, which hangs", Advice: "`open` or `close` ends it"})
		case !errors.Is(err, errNotRun):
			return call.Reply(command.Result{}, &pagelens.GoneError{Reason: "the session ended while the command ran"})
		}
		conn, absent := net.Dial("unix", files.socket)
		if absent != nil && !starts {
			return runAlone(ctx, call, files)
		}
		if absent != nil {
			if conn, err = start(call.SessionName, files); err != nil {
				return call.Reply(command.Result{}, &pagelens.GoneError{Reason: "the session's daemon did not start: " + err.Error(), Advice: "see " + files.log})
			}
		}
		var reply command.Reply
		reply, err = exchange(conn, call)
		if _ = conn.Close(); err == nil { // all has been read
			return reply
		}
	}
	return call.Reply(command.Result{}, &pagelens.GoneError{Reason: "the session's daemon keeps ending", Advice: "see " + files.log})
}

// runAlone serves a session without a daemon, which can still say why it has no page, and be closed.
func runAlone(ctx context.Context, call *command.Call, files files) command.Reply {
	if call.Command.Name == "close" {
		if release, _ := files.claim(); release != nil {
			defer release()
		}
		chrome.Sweep()
	}
	call.Session = command.NewSession(files.record)
	return call.Reply(call.Run(ctx))
}

// kill ends a daemon that hangs, and reports whether it is gone. Its id is good for as long as it holds the lock.
func kill(files files) bool {
	for range 200 {
		if release, _ := files.claim(); release != nil {
			release()
			return true
		}
		text, _ := os.ReadFile(files.pid)
		if pid, err := strconv.Atoi(string(text)); err == nil && os.Remove(files.pid) == nil {
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Kill() // the lock tells
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
	return false
}

var errNotRun = errors.New("the daemon was ending, and has not run the command")

func exchange(conn net.Conn, call *command.Call) (reply command.Reply, err error) {
	listen := func() error { return conn.SetDeadline(time.Now().Add(silence)) }
	message, err := json.Marshal(request{Request: call.Request, Build: ownBuild(), Sent: time.Now().UnixMilli()})
	if err != nil {
		return reply, err
	}
	if err = errors.Join(listen(), writeFrames(conn, frame(relay.Request, message))); err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		return reply, errNotRun
	}
	for from := bufio.NewReader(conn); err == nil; {
		var kind byte
		var payload []byte
		if kind, payload, err = readFrame(from); errors.Is(err, syscall.ECONNRESET) {
			return reply, errNotRun // it has hung up with the request unread
		}
		switch kind {
		case relay.Beat:
			err = listen()
		case relay.Progress:
			call.Progress(string(payload))
		case relay.Stdout:
			reply.Stdout = string(payload)
		case relay.Stderr:
			reply.Stderr = string(payload)
		case relay.Refused:
			return reply, errNotRun
		case relay.Last:
			_, _ = io.Copy(io.Discard, from) // the connection ends with its process
			fallthrough
		case relay.Exit:
			reply.Exit = int(payload[0])
			return reply, nil
		}
	}
	return reply, err
}

// start starts a daemon and connects to it, or to one that another caller has started at the same time.
func start(session string, files files) (net.Conn, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Its output must not be the caller's, or whoever captures that would wait for the daemon to end.
	log, err := os.OpenFile(files.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	exited := make(chan error, 1)
	exited <- nil
	for deadline := time.Now().Add(firstRequest); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if conn, err := net.Dial("unix", files.socket); err == nil {
			return conn, nil
		}
		select {
		case err := <-exited:
			// One that ends without an error has found the session taken, perhaps by a daemon that was just ending.
			if err != nil {
				return nil, err
			}
			cmd := exec.Command(program, Argument, session)
			cmd.Dir, cmd.Stderr, cmd.SysProcAttr = filepath.Dir(files.socket), log, detached()
			if err := cmd.Start(); err != nil {
				return nil, err
			}
			go func() { exited <- cmd.Wait() }()
		default:
		}
	}
	return nil, fmt.Errorf("it did not listen within %v", firstRequest)
}
