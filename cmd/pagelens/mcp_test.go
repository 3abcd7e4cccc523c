package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pagelens/pagelens/internal/tokens"
)

type client struct {
	*mcp.ClientSession
	t            *testing.T
	site, folder string
	server       *os.Process
}

// serveMCP serves pages, and starts the server in their folder.
func serveMCP(t *testing.T, files map[string]string, flags ...string) client {
	t.Parallel()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if _ = os.MkdirAll(filepath.Dir(path), 0o700); os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	server := httptest.NewServer(site(folder))
	cmd := exec.Command("pagelens", append([]string{"mcp"}, flags...)...)
	cmd.Dir, cmd.Stderr = folder, os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = session.Close()
		server.CloseClientConnections()
		server.Close()
	})
	return client{session, t, server.URL, folder, cmd.Process}
}

// call takes the arguments as JSON, and a pattern that begins with "Error" if the call must fail.
func (c client) call(tool, arguments, pattern string) (match []string, result *mcp.CallToolResult) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatal(err)
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if match = regexp.MustCompile(pattern).FindStringSubmatch(text); match == nil || result.IsError != (len(pattern) > 4 && pattern[:5] == "Error") {
		c.t.Fatalf("%s %s gave, with isError %v:\n%s", tool, arguments, result.IsError, text)
	}
	return match, result
}

func (c client) line(line, pattern string) []string {
	c.t.Helper()
	match, _ := c.call("command", fmt.Sprintf(`{"line": %q}`, line), pattern)
	return match
}

func TestMCPSignsInByNames(t *testing.T) {
	c := serveMCP(t, map[string]string{"index.html": `<label>User <input id=user></label> <label>Password <input type=password></label>
		<button onclick="document.body.innerHTML = '<h1 style=height:9000px>Welcome ' + user.value">Sign in</button>`})
	list, err := c.ListTools(t.Context(), nil)
	if encoded, _ := json.Marshal(list); err != nil || tokens.Count(string(encoded)) > 1800 {
		t.Errorf("the list has %d tokens (%v)", tokens.Count(string(encoded)), err)
	}
	c.call("snapshot", `{}`, "Error: no page is open")
	c.call("open", `{"url": "`+c.site+`"}`, `\[button\] "Sign in"`)
	c.call("fill", `{"target": "User", "text": "--all"}`, `value="--all"`)
	c.call("fill", `{"target": "Password", "text": "hunter22"}`, `"Password" filled`)
	c.call("click", `{"target": "@999"}`, "Error: Ref not found.*\nHint: ")
	c.call("click", `{"ref": "@1"}`, "Error: click has no argument")
	c.call("click", `{"target": "Sign in"}`, "Welcome --all")

	_, result := c.call("screenshot", `{"full": true}`, "only its top")
	size, _, err := image.DecodeConfig(bytes.NewReader(result.Content[1].(*mcp.ImageContent).Data))
	if err != nil || size.Height != 1568 {
		t.Errorf("the picture is %+v (%v)", size, err)
	}

	// A call that is cancelled frees the page for the next.
	soon, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := c.CallTool(soon, &mcp.CallToolParams{Name: "command", Arguments: map[string]string{"line": "click Never --timeout 10m"}}); err == nil {
		t.Error("the call was not cancelled")
	}
	c.call("snapshot", `{}`, "Welcome")

	c.line("close", "closed")
	c.call("open", `{"url": "`+c.site+`"}`, "Sign in")
	pid, _ := strconv.Atoi(c.line("status", `browser (\d+)`)[1])
	browser, _ := os.FindProcess(pid)
	if err := c.Close(); err != nil || browser.Signal(syscall.Signal(0)) == nil {
		t.Errorf("the browser has outlived the client (%v)", err)
	}
}

func TestMCPReachesOnlyTheFilesThatItIsAllowed(t *testing.T) {
	c := serveMCP(t, map[string]string{
		"diary.txt": "private", "shared/note.txt": "a note",
		"shared/form.html": `<input type=file aria-label=Attach><a href=../diary.txt>Diary</a>`,
	}, "--allow-files", "shared")
	if err := os.Symlink("../diary.txt", filepath.Join(c.folder, "shared/link.txt")); err != nil {
		t.Fatal(err)
	}
	const refused = "Error: .*(not allowed|only the user|DENIED)"
	c.line("open shared/form.html", "Attach")
	c.line("upload Attach shared/note.txt", "note.txt")
	c.line("screenshot new.png", "saved")
	for _, line := range []string{
		"open file://" + c.folder + "/diary.txt", "tab new FILE://" + c.folder + "/shared/%2e%2e/diary.txt", "open shared/../shared/form.html --browser sh",
		"upload Attach diary.txt", "upload Attach shared/link.txt", "batch 'upload Attach diary.txt'", "state load diary.txt",
		"report diary.txt", "pdf .hidden.pdf", "skill install", "click Diary",
	} {
		c.line(line, refused)
	}
}

func TestMCPSurvivesFaults(t *testing.T) {
	c := serveMCP(t, map[string]string{"index.html": `<button onclick="for (;;);">Spin</button>`})
	open := func() { c.call("open", `{"url": "`+c.site+`"}`, "Spin") }
	open()
	c.line("eval 'new Promise(() => {})' --timeout 500", "Error: timed out")
	c.line("open "+c.site+"/delay/60000 --timeout 1s", "Error: timed out")
	open()
	c.line("click Spin --timeout 2s", "Error: timed out")
	open()
	pid, _ := strconv.Atoi(c.line("status", `browser (\d+)`)[1])
	if browser, _ := os.FindProcess(pid); browser.Kill() != nil {
		t.Fatal("the browser was not running")
	}
	c.call("snapshot", `{}`, "Error: the (browser|tab) (has )?crashed")
	open()
}

func TestMCPOutlivesALineThatIsNoMessage(t *testing.T) {
	cmd := exec.Command("pagelens", "mcp")
	requests, _ := cmd.StdinPipe()
	replies, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(replies)
	for _, exchange := range [][2]string{{`{"jsonrpc":`, "-32700"}, {"[]", "-32700"}, {`{"jsonrpc":"2.0","id":7,"method":"ping"}`, `"id":7,"result"`}} {
		if fmt.Fprint(requests, exchange[0], "\r\n\n"); !lines.Scan() || !strings.Contains(lines.Text(), exchange[1]) {
			t.Errorf("%s gave %q", exchange[0], lines.Text())
		}
	}
	if err := errors.Join(requests.Close(), cmd.Wait()); err != nil {
		t.Error(err)
	}
}

func TestMCPOutlivesABrokenPipe(t *testing.T) {
	c := serveMCP(t, map[string]string{"index.html": `<button>Stay</button>`})
	c.call("open", `{"url": "`+c.site+`"}`, "Stay")
	if err := c.server.Signal(syscall.SIGPIPE); err != nil { // as a write to a crashed browser raises it
		t.Fatal(err)
	}
	c.line("wait 200", "")
	c.call("snapshot", `{}`, "Stay")
}
