// Package cli is the command line: it parses, hands the call to its session's daemon, and prints the reply.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/pagelens/pagelens/internal/agentcmd"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/daemon"
	"github.com/pagelens/pagelens/internal/demo"
	"github.com/pagelens/pagelens/internal/mcpserver"
	"github.com/pagelens/pagelens/internal/skill"
)

// Table is the commands of the CLI.
func Table() command.Table {
	return slices.Concat(command.Commands(), agentcmd.Commands(), command.Table{mcpserver.Command(), skill.Command(), daemon.Sessions(), demo.Command()})
}

// Main runs the program and returns its exit code.
func Main() int {
	// A session does one thing at a time, and waking threads for each message would take a core from the browser.
	runtime.GOMAXPROCS(1)
	args := os.Args[1:]
	if len(args) == 2 && args[0] == daemon.Argument {
		if err := daemon.Serve(args[1], Table()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return 0
	}
	reply := run(args)
	if _, err := io.WriteString(os.Stdout, reply.Stdout); err != nil && reply.Stdout != "" {
		reply.Stderr, reply.Exit = fmt.Sprintf("%sError: %v\n", reply.Stderr, err), 1
	}
	fmt.Fprint(os.Stderr, reply.Stderr)
	return reply.Exit
}

func run(args []string) command.Reply {
	request := &command.Request{Args: args, Env: map[string]string{}, ReadStdin: readStdin, Getenv: os.Getenv}
	request.Dir, _ = syscall.Getwd() // as the relay has it; without one, only relative paths fail
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "PAGELENS_") {
			request.Env[name] = value
		}
	}
	call, err := Table().Parse(request)
	if err != nil {
		return call.Reply(command.Result{}, err)
	}
	if call.Place() == command.Local {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		result, err := call.Run(ctx)
		if errors.Is(err, mcpserver.ErrEnded) {
			return command.Reply{}
		}
		return call.Reply(result, err)
	}
	progressed := false
	call.Progress = func(text string) {
		if strings.HasSuffix(text, "\n") {
			fmt.Fprint(os.Stderr, command.Printable(text))
		} else if term.IsTerminal(int(os.Stderr.Fd())) {
			fmt.Fprint(os.Stderr, "\r\x1b[K", text)
			progressed = true
		}
	}
	reply := daemon.Run(context.Background(), call)
	if progressed {
		call.Progress("")
	}
	return reply
}

// readStdin does not wait on a terminal.
func readStdin() (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", nil
	}
	return command.ReadText(os.Stdin)
}
