package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
)

// grace is how long past a command's deadline its daemon may take to say so.
const grace = 5 * time.Second

// Run has the session's daemon run a call. It starts one only for a command that opens a page.
func Run(ctx context.Context, call *command.Call) command.Reply {
	files, err := filesOf(call.SessionName)
	if err != nil {
		return call.Reply(command.Result{}, err)
	}
	conn, err := net.Dial("unix", files.socket)
	if err != nil && call.Place() != command.Starts {
		// A session without a daemon can still say why it has no page.
		call.Session = command.NewSession(files.record)
		return call.Reply(call.Run(ctx))
	}
	if err != nil {
		if conn, err = start(call.SessionName, files); err != nil {
			return call.Reply(command.Result{}, &pagelens.GoneError{Reason: "the session's daemon did not start: " + err.Error(), Advice: "see " + files.log})
		}
	}
	defer conn.Close()
	reply, err := exchange(conn, call)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return call.Reply(command.Result{}, &pagelens.TimeoutError{Waiting: "the session's daemon", Advice: "end its process, or use another --session"})
	case err != nil:
		return call.Reply(command.Result{}, &pagelens.GoneError{Reason: "the session ended while the command ran"})
	}
	return reply
}

func exchange(conn net.Conn, call *command.Call) (reply command.Reply, err error) {
	request, err := json.Marshal(call.Request)
	if err == nil {
		err = errors.Join(conn.SetDeadline(time.Now().Add(call.Deadline()+grace)), writeFrames(conn, frame(frameRequest, request)))
	}
	for from := bufio.NewReader(conn); err == nil; {
		var kind byte
		var payload []byte
		if kind, payload, err = readFrame(from); err != nil {
			break
		}
		switch kind {
		case frameProgress:
			call.Progress(string(payload))
		case frameStdout:
			reply.Stdout = string(payload)
		case frameStderr:
			reply.Stderr = string(payload)
		case frameLast:
			_, _ = io.Copy(io.Discard, from) // the connection ends with its process
			fallthrough
		case frameExit:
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
