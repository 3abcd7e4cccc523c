package cli

import "github.com/pagelens/pagelens/internal/command"

func agentCommands() command.Table { return nil }
