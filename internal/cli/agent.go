package cli

import (
	"github.com/pagelens/pagelens/internal/agentcmd"
	"github.com/pagelens/pagelens/internal/command"
)

func agentCommands() command.Table { return agentcmd.Commands() }
