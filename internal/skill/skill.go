// Package skill is the guide for agents, in the Agent Skills format.
package skill

import (
	"context"
	_ "embed" // for the guide
	"os"
	"path/filepath"
	"strings"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
)

// Guide is the text of SKILL.md.
//
//go:embed SKILL.md
var Guide string

// Command prints or installs it.
func Command() *command.Command {
	return command.Define("skill", "Print the guide for agents, or install it in their folders of skills", run).At(command.Local)
}

type args struct {
	What   string `arg:"[install]"`
	Folder string `arg:"[DIR]"`
}

func run(_ context.Context, _ *command.Call, a *args) (command.Result, error) {
	if a.What == "" {
		return command.Result{Text: strings.TrimSpace(Guide), Data: func() any { return map[string]string{"text": Guide} }}, nil
	}
	home, err := os.UserHomeDir()
	if !strings.EqualFold(a.What, "install") || a.Folder == "" && err != nil {
		return command.Result{}, &pagelens.UsageError{Reason: "wrong arguments for skill", Advice: "use `skill` to print it, or `skill install [DIR]`"}
	}
	folders := []string{a.Folder}
	if a.Folder == "" {
		folders = []string{filepath.Join(home, ".claude", "skills"), filepath.Join(home, ".agents", "skills")}
	}
	var paths []string
	for _, folder := range folders {
		path := filepath.Join(folder, "pagelens", "SKILL.md")
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // if it fails, so does the write
		if err := command.WriteFile(path, []byte(Guide)); err != nil {
			return command.Result{}, err
		}
		paths = append(paths, path)
	}
	return command.Result{Text: "installed " + strings.Join(paths, " and "), Data: func() any { return map[string]any{"paths": paths} }}, nil
}
