package agentcmd

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
)

func TestAModelCannotWidenItsAccess(t *testing.T) {
	var read []string
	request := &command.Request{Dir: t.TempDir(), Getenv: func(name string) string {
		read = append(read, name)
		return map[string]string{"PAGELENS_MODEL": "any", "OPENAI_API_KEY": "key", "TOKEN": "hunter2"}[name]
	}}
	model, _ := slices.Concat(command.Commands(), Commands()).Parse(request)
	model.Access = &command.Access{}
	for _, line := range []string{
		"run task --secret TOKEN", "act task --secret TOKEN", "observe task --secret TOKEN", "replay a.flow --secret TOKEN",
		"run task --trace ../trace.html", "extract task --schema a.json", "replay a.flow", "export a.flow", "record start .hidden",
	} {
		_, err := model.Step(strings.Fields(line))
		if _, denied := errors.AsType[*pagelens.DeniedError](err); !denied {
			t.Errorf("%s: got %v", line, err)
		}
	}
	if slices.Contains(read, "TOKEN") {
		t.Error("the variable was read")
	}
}
