package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pagelens/pagelens"
	"github.com/pagelens/pagelens/internal/command"
)

// compareInterfaces times the same calls through the library, MCP and the CLI, each with a browser of its own.
func compareInterfaces(ctx context.Context, site string) {
	browser := must(pagelens.Launch(ctx))
	defer browser.Close()
	page := must(browser.NewPage(ctx))
	server := must(mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, &mcp.CommandTransport{Command: exec.Command(*binary, "mcp")}, nil))
	defer server.Close()
	cli := pagelensCLI("interfaces")
	defer cli.run("close")
	folder := must(os.MkdirTemp("", "bench-"))
	defer os.RemoveAll(folder)

	tally, search := pagelens.Name("Tally"), pagelens.Name("Search")
	header("Page", "Command", "Library, ms", "MCP adds", "The CLI adds")
	for _, name := range []string{"form", "table"} {
		address, rounds := site+"/"+name, *runs
		if name == "form" {
			rounds *= 5 // the differences are smaller than the spread of a few runs
		}
		for _, call := range []struct {
			line    string
			library func()
		}{
			{"open " + address, func() { must(page.Goto(ctx, address)) }},
			{"get title", func() { must(page.Title(ctx)) }},
			{"snapshot", func() { must(page.Snapshot(ctx)) }},
			{"snapshot --all", func() { must(page.Snapshot(ctx, pagelens.All())) }},
			{"snapshot --format sifr", func() { must(page.SiFR(ctx)) }},
			{"find Tally", func() { must(page.Find(ctx, tally)) }},
			{"read", func() { must(page.Read(ctx)) }},
			{"click Tally", func() { must(page.Click(ctx, tally)) }},
			{"type Search a", func() { must(page.Type(ctx, search, "a")) }},
			{"screenshot", func() {
				must(0, os.WriteFile(filepath.Join(folder, "library.png"), must(page.Screenshot(ctx)).PNG, 0o600))
			}},
			{"cookies", func() { must(page.URL(ctx)); must(browser.Cookies(ctx)) }},
		} {
			words := must(command.Split(call.line))
			if call.line == "screenshot" {
				words = append(words, filepath.Join(folder, "cli.png"))
			}
			var times [3]samples
			ways := []func(){call.library, func() {
				if reply := must(server.CallTool(ctx, &mcp.CallToolParams{Name: "command", Arguments: map[string]string{"line": call.line}})); reply.IsError {
					log.Panic(reply.Content[0])
				}
			}, func() { cli.run(words...) }}
			for round := range rounds {
				for turn := range ways {
					way := (round + turn) % len(ways)
					times[way].time(ways[way])
				}
			}
			if words[0] == "open" {
				call.line = "open"
			}
			row(name, fmt.Sprintf("`%s`", call.line), times[0].median(), times[1].median()-times[0].median(), times[2].median()-times[0].median())
		}
	}
}
