package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/sashabaranov/go-openai"

	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/tokens"
)

// TestAgentTranscripts runs transcripts that have a scripted model. That proves the wiring, and nothing of real models.
// Those marked [playwright] run if PLAYWRIGHT_MODULES names a node_modules folder with @playwright/test.
func TestAgentTranscripts(t *testing.T) {
	browser, err := chrome.Find("", false)
	if err != nil {
		t.Fatal(err)
	}
	modules := os.Getenv("PLAYWRIGHT_MODULES")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/agent",
		UpdateScripts: *update,
		Condition:     func(name string) (bool, error) { return name == "playwright" && modules != "", nil },
		Setup: func(env *testscript.Env) error {
			model := &scriptedModel{log: filepath.Join(env.WorkDir, "requests.log")}
			pages, models := httptest.NewServer(site(env.WorkDir)), httptest.NewServer(model)
			env.Values["model"] = model
			env.Vars = append(env.Vars, "SITE="+pages.URL, "OTHER="+strings.Replace(pages.URL, "127.0.0.1", "localhost", 1),
				"HOME="+env.WorkDir, "XDG_RUNTIME_DIR="+env.WorkDir, "PAGELENS_BROWSER="+browser, "PLAYWRIGHT_MODULES="+modules,
				"PAGELENS_MODEL=scripted", "OPENAI_BASE_URL="+models.URL+"/v1", "OPENAI_API_KEY=key-of-the-test")
			env.Defer(func() {
				closing := exec.Command("pagelens", "close")
				closing.Env = env.Vars
				if output, err := closing.CombinedOutput(); err != nil {
					t.Errorf("close: %v: %s", err, output)
				}
				pages.Close()
				models.Close()
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"grab": grab, "exits": exits, "model": script, "asked": asked, "expand": expand, "windows": asOnWindows,
		},
	})
}

// scriptedModel knows only what each request shows it. A rule is `[once] REGEXP => REPLY`, and the first one that
// matches the prompt replies, with its groups for $1 and so on. A reply is text, or one of:
//
//	call NAME ARGUMENTS [; NAME ARGUMENTS]...   cut TEXT   refuse TEXT   status CODE RETRY-AFTER MESSAGE   raw BODY
type scriptedModel struct {
	log string

	mu    sync.Mutex
	rules []string
	// sizes has the tokens of each request's whole body.
	sizes []int
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	var request openai.ChatCompletionRequest
	if json.Unmarshal(body, &request) != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer key-of-the-test" {
		http.Error(w, `{"error":{"message":"Incorrect API key: `+r.Header.Get("Authorization")+`"}}`, http.StatusUnauthorized)
		return
	}
	prompt := request.Messages[len(request.Messages)-1].Content
	m.sizes = append(m.sizes, tokens.CountLong(string(body)))
	logged, _ := os.ReadFile(m.log)
	_ = os.WriteFile(m.log, fmt.Appendf(logged, "%s\n%s\n", body, prompt), 0o600)

	reply := "status 400 0 no rule matches"
	for at, rule := range m.rules {
		rule, once := strings.CutPrefix(rule, "once ")
		pattern, template, _ := strings.Cut(rule, " =>")
		expression := regexp.MustCompile("(?s)" + pattern)
		if match := expression.FindStringSubmatchIndex(prompt); match != nil {
			if reply = string(expression.ExpandString(nil, strings.TrimSpace(template), prompt, match)); once {
				m.rules = slices.Delete(m.rules, at, at+1)
			}
			break
		}
	}
	choice := openai.ChatCompletionChoice{FinishReason: "stop"}
	switch kind, rest, _ := strings.Cut(reply, " "); kind {
	case "status":
		parts := strings.SplitN(rest, " ", 3)
		code, _ := strconv.Atoi(parts[0])
		w.Header().Set("Retry-After", parts[1])
		http.Error(w, fmt.Sprintf(`{"error":{"message":%q}}`, parts[2]), code)
		return
	case "raw":
		fmt.Fprint(w, rest)
		return
	case "call":
		for call := range strings.SplitSeq(rest, " ; ") {
			name, arguments, _ := strings.Cut(call, " ")
			choice.Message.ToolCalls = append(choice.Message.ToolCalls, openai.ToolCall{Type: "function", Function: openai.FunctionCall{Name: name, Arguments: arguments}})
		}
	case "cut":
		choice.Message.Content, choice.FinishReason = rest, "length"
	case "refuse":
		choice.Message.Refusal = rest
	default:
		choice.Message.Content = reply
	}
	_ = json.NewEncoder(w).Encode(openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{choice}})
}

// model RULE... gives the model new rules, and starts its count of requests again.
func script(ts *testscript.TestScript, _ bool, rules []string) {
	m := ts.Value("model").(*scriptedModel)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.rules, m.sizes = rules, nil; len(rules) == 1 && strings.HasSuffix(rules[0], ".rules") {
		m.rules = strings.Split(strings.TrimSpace(ts.ReadFile(rules[0])), "\n")
	}
}

// asked N expects so many requests since the rules were given, each of under 4,000 tokens unless it is "large".
func asked(ts *testscript.TestScript, _ bool, args []string) {
	m := ts.Value("model").(*scriptedModel)
	m.mu.Lock()
	defer m.mu.Unlock()
	largest := slices.Max(append(m.sizes, 0))
	if ts.Logf("the largest request has %d tokens", largest); strconv.Itoa(len(m.sizes)) != args[0] || (largest >= 4000) != slices.Contains(args, "large") {
		ts.Fatalf("the requests had %v tokens", m.sizes)
	}
}

// expand FILE puts the variables into a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// windows FILE gives a file a byte order mark and CRLF.
func asOnWindows(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\ufeff"+strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")), 0o600))
}
