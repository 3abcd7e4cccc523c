package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/tokens"
)

// contender is a tool, and its cheapest documented way to do each job.
type contender struct {
	name string
	tool
	open, snapshot []string
	// afterOpen shows the page if open does not, and afterClick what has changed if click does not.
	afterOpen, afterClick []string
	script                string
	// tally finds the button's ref.
	tally, refPrefix string
}

func contenders(folder string) []contender {
	browser := must(chrome.Find("", false))
	config := fmt.Sprintf(`{"browser": {"browserName": "chromium", "isolated": true, "launchOptions": {"executablePath": %q, "chromiumSandbox": %v}}}`, browser, os.Geteuid() != 0)
	must(0, os.WriteFile(filepath.Join(folder, "config.json"), []byte(config), 0o600))
	// Its own binary is timed, and not the Node.js launcher before it.
	native := filepath.Join(*peers, "agent-browser", "bin", fmt.Sprintf("agent-browser-%s-%s", runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1)))
	must(0, os.Chmod(native, 0o755))
	session := fmt.Sprint("bench-", os.Getpid())
	return []contender{
		{name: "pagelens", tool: pagelensCLI("peers"), open: []string{"open"}, snapshot: []string{"snapshot"}, script: disturb, tally: `@(\d+) \[button\] "Tally"`, refPrefix: "@"},
		{
			name: "agent-browser", tool: tool{native, []string{"--session", session}, []string{"AGENT_BROWSER_EXECUTABLE_PATH=" + browser, "AGENT_BROWSER_NO_VERSION_CHECK=1"}, folder},
			open: []string{"open"}, snapshot: []string{"snapshot", "-i"}, afterOpen: []string{"snapshot", "-i"}, afterClick: []string{"snapshot", "-i", "--delta"},
			script: disturb, tally: `"Tally".*ref=(e\d+)`, refPrefix: "@",
		},
		{
			name: "playwright-cli", tool: tool{filepath.Join(*peers, ".bin", "playwright-cli"), []string{"-s=" + session}, []string{"NO_UPDATE_NOTIFIER=1"}, folder},
			open: []string{"open", "--config", "config.json"}, snapshot: []string{"snapshot"}, afterOpen: []string{"snapshot"}, afterClick: []string{"snapshot"},
			script: "() => " + disturb, tally: `"Tally".*ref=(\w+)`,
		},
	}
}

// standing is the figures of one contender on one page.
type standing struct {
	cold, snapshot, step samples
	tokens               int
}

func comparePeers(_ context.Context, site string) {
	folder := must(os.MkdirTemp("", "bench-"))
	defer os.RemoveAll(folder)
	all := contenders(folder)
	results := make([][]standing, len(contents))
	header("Page", "Tool", "Tokens", "Snapshot, ms", "Click and its effect, ms", "Cold start, ms")
	for page, content := range contents {
		results[page] = race(all, site+"/"+content.name)
		for index, s := range results[page] {
			row(content.name, all[index].name, s.tokens, s.snapshot.median(), s.step.median(), s.cold.median())
		}
	}
	if *chart != "" {
		must(0, os.WriteFile(*chart, []byte(drawChart(all, results)), 0o644))
	}
}

// race has the tools take turns, so that the machine's moods are the same for all.
func race(all []contender, address string) []standing {
	standings := make([]standing, len(all))
	inTurn := func(rounds int, run func(c contender, s *standing, round int)) {
		for round := range rounds {
			for index, c := range all {
				run(c, &standings[index], round+1)
			}
		}
	}
	defer inTurn(1, func(c contender, _ *standing, _ int) { c.run("close") })
	inTurn(max(1, *runs/3), func(c contender, s *standing, round int) {
		if round > 1 {
			c.run("close")
		}
		s.cold.time(func() {
			if c.run(append(c.open, address)...); c.afterOpen != nil {
				c.run(c.afterOpen...)
			}
		})
	})
	refs := map[string]string{}
	inTurn(*runs, func(c contender, s *standing, _ int) {
		var view string
		c.run("eval", c.script)
		s.snapshot.time(func() { view = c.run(c.snapshot...) })
		s.tokens, refs[c.name] = tokens.CountLong(view), c.refPrefix+regexp.MustCompile(c.tally).FindStringSubmatch(view)[1]
	})
	inTurn(*runs, func(c contender, s *standing, round int) {
		s.step.time(func() {
			reply := c.run("click", refs[c.name])
			if c.afterClick != nil {
				reply = c.run(c.afterClick...)
			}
			expect(reply, fmt.Sprint("Count ", round))
		})
	})
	return standings
}
