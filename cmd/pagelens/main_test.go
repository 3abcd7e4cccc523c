package main

import (
	"flag"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pagelens/pagelens/internal/chrome"
	"github.com/pagelens/pagelens/internal/command"
	"github.com/pagelens/pagelens/internal/tokens"
)

var update = flag.Bool("update", false, "rewrite the expected output in the transcripts")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"pagelens": main, "newer": main}) }

// TestTranscripts runs what a user could have typed.
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", UpdateScripts: *update, Setup: setUp, Cmds: commands})
}

var commands = map[string]func(*testscript.TestScript, bool, []string){
	"grab": grab, "tokens": atMostTokens, "exits": exits, "pngsize": pngSize, "crash": crash,
	"examples": examples, "private": private, "absent": absent, "rebuilt": rebuilt,
	"model": script, "asked": asked, "expand": expand, "windows": asOnWindows,
}

// setUp gives a transcript its own session, and serves its files at $SITE, and at $OTHER as another site.
func setUp(env *testscript.Env) error {
	browser, err := chrome.Find("", false)
	server := httptest.NewServer(site(env.WorkDir))
	env.Vars = append(env.Vars, "SITE="+server.URL, "OTHER="+strings.Replace(server.URL, "127.0.0.1", "localhost", 1),
		"HOME="+env.WorkDir, "XDG_RUNTIME_DIR="+env.WorkDir, "PAGELENS_BROWSER="+browser)
	env.Defer(func() {
		closing := exec.Command("pagelens", "close")
		closing.Env = env.Vars
		output, err := closing.CombinedOutput()
		server.CloseClientConnections()
		if server.Close(); err != nil {
			env.T().Fatal("close: ", err, string(output))
		}
	})
	return err
}

func site(folder string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(folder)))
	mux.HandleFunc("/delay/{ms}", func(_ http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.PathValue("ms"))
		select {
		case <-time.After(time.Duration(ms) * time.Millisecond):
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		w.WriteHeader(code)
		fmt.Fprint(w, "<h1>Sorry</h1>")
	})
	mux.HandleFunc("/download", func(w http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.FormValue("after"))
		time.Sleep(time.Duration(ms) * time.Millisecond)
		w.Header().Set("Content-Disposition", `attachment; filename="notes.txt"`)
		fmt.Fprintln(w, "kept")
	})
	return mux
}

// grab NAME REGEXP sets a variable to the first group of a match in the last output.
func grab(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %q", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// tokens N fails if the last output has more.
func atMostTokens(ts *testscript.TestScript, _ bool, args []string) {
	if limit, _ := strconv.Atoi(args[0]); tokens.Count(ts.ReadFile("stdout")) > limit {
		ts.Fatalf("the output has %d tokens", tokens.Count(ts.ReadFile("stdout")))
	}
}

// exits CODE ARGUMENT... runs pagelens and expects that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec("pagelens", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v", err)
	}
}

// pngsize FILE WIDTHxHEIGHT
func pngSize(ts *testscript.TestScript, _ bool, args []string) {
	config, err := png.DecodeConfig(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if size := fmt.Sprintf("%dx%d", config.Width, config.Height); size != args[1] {
		ts.Fatalf("the picture is %s", size)
	}
}

// crash PID ends one of the session's own processes.
func crash(ts *testscript.TestScript, _ bool, args []string) {
	pid, err := strconv.Atoi(args[0])
	ts.Check(err)
	process, err := os.FindProcess(pid)
	ts.Check(err)
	ts.Check(process.Kill())
}

// examples FILE runs the lines of a guide that call pagelens, and writes their output to examples.log.
func examples(ts *testscript.TestScript, _ bool, args []string) {
	var log strings.Builder
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		if strings.HasPrefix(line, "pagelens ") {
			words, err := command.Split(strings.ReplaceAll(line, "localhost:8080", ts.Getenv("SITE")))
			ts.Check(err)
			ts.Check(ts.Exec("pagelens", words...))
			log.WriteString(ts.ReadFile("stdout"))
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs("examples.log"), []byte(log.String()), 0o600))
}

// private FILE fails if others than its owner may use it.
func private(ts *testscript.TestScript, _ bool, args []string) {
	if info, err := os.Stat(ts.MkAbs(args[0])); err != nil || info.Mode().Perm()&0o077 != 0 {
		ts.Fatalf("%v, %v", info, err)
	}
}

// absent GLOB... fails if any file matches.
func absent(ts *testscript.TestScript, _ bool, args []string) {
	for _, pattern := range args {
		if found, err := filepath.Glob(ts.MkAbs(pattern)); err != nil || len(found) > 0 {
			ts.Fatalf("there is %v (%v)", found, err)
		}
	}
}

// rebuilt FILE writes a pagelens that differs from the one that is tested.
func rebuilt(ts *testscript.TestScript, _ bool, args []string) {
	program, err := os.Executable()
	ts.Check(err)
	ts.Check(ts.Exec("sh", "-c", `{ cat "$0"; echo; } >"$1" && chmod +x "$1"`, program, args[0]))
}
