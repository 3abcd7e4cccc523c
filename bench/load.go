package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pagelens/pagelens"
)

// throughput runs jobs on one browser. Each gets an isolated browser, opens a page, views it, clicks, and closes.
func throughput(ctx context.Context, site string) {
	browser := must(pagelens.Launch(ctx))
	defer browser.Close()
	const jobs = 96
	header("Jobs at once", "Jobs a second")
	for _, workers := range []int{1, 4, 16} {
		start := time.Now()
		var group sync.WaitGroup
		for range workers {
			group.Go(func() {
				for range jobs / workers {
					own := must(browser.Isolate(ctx))
					page := must(own.Open(ctx, site+"/form"))
					must(page.Snapshot(ctx))
					expect(must(page.Click(ctx, pagelens.Name("Tally"))).Text, `"Count 1"`)
					must(0, own.Close())
				}
			})
		}
		group.Wait()
		row(workers, jobs/time.Since(start).Seconds())
	}
}

// soak keeps eight sessions busy, checks each reply, and watches their daemons. It needs Linux.
func soak(ctx context.Context, site string) {
	ctx, cancel := context.WithTimeout(ctx, *duration)
	defer cancel()
	header("Session", "Commands", "MB, second tenth", "MB, last tenth", "Open files, second tenth", "Open files, last tenth")
	var group sync.WaitGroup
	var printing sync.Mutex
	for session := range 8 {
		cli := pagelensCLI(strconv.Itoa(session))
		defer cli.run("close")
		group.Go(func() {
			var memory, files samples
			commands := 0
			ask := func(want string, args ...string) {
				commands++
				expect(cli.run(args...), want)
			}
			for round := 0; ctx.Err() == nil; round++ {
				own := fmt.Sprintf("s%dr%d", session, round)
				ask("?"+own+"\n", "open", site+"/"+contents[round%3].name+"?"+own)
				ask(`value="`+own+`"`, "fill", "Search", own)
				ask(`"Count 1"`, "click", "Tally")
				ask(`"Count 2"`, "click", "Tally")
				ask(`value="`+own+`"`, "snapshot")
				megabytes, open := usage(cli)
				memory, files = append(memory, megabytes), append(files, open)
			}
			tenth := func(s samples, which int) float64 { return s[len(s)*(which-1)/10 : len(s)*which/10].median() }
			printing.Lock()
			defer printing.Unlock()
			row(session+1, commands, tenth(memory, 2), tenth(memory, 10), tenth(files, 2), tenth(files, 10))
		})
	}
	group.Wait()
}

// usage returns the resident memory and the open files of a session's daemon.
func usage(cli tool) (megabytes, files float64) {
	var status struct {
		Data struct {
			PID int `json:"daemon_pid"`
		}
	}
	must(0, json.Unmarshal([]byte(cli.run("status", "--json")), &status))
	process := fmt.Sprint("/proc/", status.Data.PID)
	pages := must(strconv.Atoi(strings.Fields(string(must(os.ReadFile(process + "/statm"))))[1]))
	return float64(pages*os.Getpagesize()) / 1e6, float64(len(must(os.ReadDir(process + "/fd"))))
}
