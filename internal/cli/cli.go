// Package cli is the command line: it parses, hands the call to its session's daemon, and prints the reply.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/daemon"
	"github.com/pagelens/pagelens/internal/demo"
)

// Table is the commands of the CLI.
func Table() command.Table { return append(command.Commands(), demo.Command()) }

// Main runs the program and returns its exit code.
func Main() int {
	args := os.Args[1:]
	if len(args) == 2 && args[0] == daemon.Argument {
		if err := daemon.Serve(args[1], Table()); err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return 0
	}
	reply := run(args)
	if _, err := io.WriteString(os.Stdout, reply.Stdout); err != nil {
		reply.Stderr, reply.Exit = fmt.Sprintf("%sError: %v\n", reply.Stderr, err), 1
	}
	fmt.Fprint(os.Stderr, reply.Stderr)
	return reply.Exit
}

func run(args []string) command.Reply {
	request := &command.Request{Args: args, Env: map[string]string{}, ReadStdin: readStdin}
	request.Dir, _ = os.Getwd() // without one, only relative paths fail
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
		return call.Reply(call.Run(ctx))
	}
	progressed := false
	call.Progress = func(text string) {
		if term.IsTerminal(int(os.Stderr.Fd())) {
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

// readStdin takes UTF-8, or UTF-16 with a byte order mark, as PowerShell writes it. It does not wait on a terminal.
func readStdin() (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", nil
	}
	text, err := io.ReadAll(transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return string(text), err
}
