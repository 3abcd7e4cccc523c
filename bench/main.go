// Command bench measures pagelens on generated pages, and prints Markdown tables. `make bench` runs it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	binary   = flag.String("bin", "bin/pagelens", "the pagelens to measure")
	peers    = flag.String("peers", "bench/node_modules", "where the peers are installed")
	chart    = flag.String("chart", "", "write the comparison with the peers to this SVG file")
	runs     = flag.Int("runs", 15, "how often each call is timed")
	duration = flag.Duration("for", 10*time.Minute, "how long the soak lasts")
)

var benchmarks = map[string]func(ctx context.Context, site string){
	"peers": comparePeers, "interfaces": compareInterfaces, "throughput": throughput, "soak": soak,
}

func main() {
	flag.Parse()
	*binary, *peers = must(filepath.Abs(*binary)), must(filepath.Abs(*peers))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	server := httptest.NewServer(pages())
	defer server.Close()
	for _, name := range flag.Args() {
		if benchmarks[name] == nil {
			log.Panicf("%q is not one of: peers, interfaces, throughput, soak", name)
		}
		fmt.Printf("\n## %s\n\n", name)
		benchmarks[name](ctx, server.URL)
	}
}

// must panics, so that the deferred calls close what was started.
func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func expect(reply, part string) {
	if !strings.Contains(reply, part) {
		log.Panicf("%q is not in the reply:\n%.2000s", part, reply)
	}
}

// samples are times in milliseconds.
type samples []float64

func (s *samples) time(run func()) {
	start := time.Now()
	run()
	*s = append(*s, time.Since(start).Seconds()*1000)
}

func (s samples) median() float64 { return slices.Sorted(slices.Values(s))[len(s)/2] }

func row(cells ...any) {
	for _, cell := range cells {
		if number, ok := cell.(float64); ok {
			cell = fmt.Sprintf("%.1f", number)
		}
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

func header(cells ...any) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}
