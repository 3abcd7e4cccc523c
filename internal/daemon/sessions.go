package daemon

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/pagelens/pagelens/internal/command"
)

// Sessions is the command that lists them.
func Sessions() *command.Command {
	return command.Define("sessions", "List the sessions that have not been closed", sessions).At(command.Local)
}

func sessions(ctx context.Context, c *command.Call, _ *struct{}) (command.Result, error) {
	var records []string
	for _, folder := range folders() {
		found, _ := filepath.Glob(filepath.Join(folder, "*.json")) // the pattern is valid
		if checkPrivate(folder) == nil {
			records = append(records, found...)
		}
	}
	type entry struct {
		Name   string `json:"name"`
		Status string `json:"status"`
	}
	entries := make([]entry, len(records))
	var asking sync.WaitGroup
	for index, record := range records {
		asking.Go(func() {
			name := command.NewSession(record).Name()
			status, _ := c.Table.Parse(&command.Request{Args: []string{"status", "--session", name}}) // the name has been a valid one
			if _, err := os.Stat(record); err == nil {
				reply := run(ctx, status, nil)
				entries[index] = entry{name, strings.SplitN(cmp.Or(reply.Stdout, "session "+name+": "+reply.Stderr), "\n", 2)[0]}
			}
		})
	}
	asking.Wait()
	var lines []string
	for _, e := range entries {
		lines = append(lines, strings.TrimPrefix(e.Status, "session "))
	}
	return command.Result{Text: cmp.Or(strings.Join(lines, "\n"), "no sessions"), Data: func() any { return map[string]any{"sessions": entries} }}, nil
}
