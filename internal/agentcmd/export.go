package agentcmd

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/flow"
)

type exportArgs struct {
	FlowFile
	Output string `flag:"output" short:"o" value:"FILE" help:"write it to this file, such as sign-in.spec.js"`
}

func export(_ context.Context, c *command.Call, args *exportArgs) (command.Result, error) {
	if err := args.read(c, func(flow.Step, *command.Call) error { return nil }); err != nil {
		return command.Result{}, err
	}
	args.File, _ = c.Readable(args.File) // the test must find its uploads from any folder
	for at, step := range args.flow.Steps {
		args.flow.Steps[at] = args.located(step)
	}
	name := filepath.Base(args.File)
	test := args.flow.Playwright(strings.TrimSuffix(name, filepath.Ext(name)))
	if args.Output == "" {
		return result(strings.TrimSpace(test), map[string]string{"test": test}), nil
	}
	path, err := c.Writable(args.Output)
	if err == nil && path == args.File {
		err = usage("the test would replace the flow", "name another file, such as sign-in.spec.js")
	}
	if err == nil {
		err = command.WriteFile(path, []byte(test))
	}
	if err != nil {
		return command.Result{}, err
	}
	return result("saved "+path, map[string]string{"path": path}), nil
}
