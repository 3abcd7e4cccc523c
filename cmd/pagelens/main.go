// Command pagelens is the eyes and hands of an AI agent in a web browser.
package main

import (
	"os"

	"github.com/pagelens/pagelens/internal/cli"
)

func main() { os.Exit(cli.Main()) }
