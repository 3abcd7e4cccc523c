package pagelens_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/pagelens/pagelens"
)

// BenchmarkViews times each view, and a click with its reply, on a table of few and of many rows.
func BenchmarkViews(b *testing.B) {
	ctx := b.Context()
	browser := must(pagelens.Launch(ctx))
	defer browser.Close()
	for _, rows := range []int{20, 2000} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><button onclick="tally.textContent++">Tally</button><p id="tally">0</p><table><tr><th>Item<th>Stock<th>`)
			for row := range rows {
				fmt.Fprintf(w, `<tr><td><a href="/%d">Item %[1]d</a><td>%[1]d in stock<td><button>Order</button>`, row)
			}
		}))
		page := must(browser.Open(ctx, server.URL))
		for _, view := range []struct {
			name string
			run  func()
		}{
			{"snapshot", func() { must(page.Snapshot(ctx)) }},
			{"all", func() { must(page.Snapshot(ctx, pagelens.All())) }},
			{"list", func() { must(page.List(ctx)) }},
			{"sifr", func() { must(page.SiFR(ctx)) }},
			{"read", func() { must(page.Read(ctx)) }},
			{"table", func() { must(page.Table(ctx)) }},
			{"click", func() { must(page.Click(ctx, pagelens.Name("Tally"))) }},
		} {
			b.Run(fmt.Sprintf("rows=%d/%s", rows, view.name), func(b *testing.B) {
				for b.Loop() {
					view.run()
				}
			})
		}
		server.Close()
	}
}
