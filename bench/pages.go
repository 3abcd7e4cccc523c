package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
)

// Each page has the same header, footer and counter around its content.
var contents = []struct {
	name  string
	write func(io.Writer, func(words int) string)
}{
	{"form", func(w io.Writer, text func(int) string) {
		for range 12 {
			fmt.Fprintf(w, `<p><label>%s <input></label> <small>%s</small>`, text(2), text(8))
		}
	}},
	{"shop", func(w io.Writer, text func(int) string) {
		for n := range 120 {
			fmt.Fprintf(w, `<div class=card><div><h3><a href=/item/%d>%s</a></h3><p>%s</div><div><span>$%d</span> <button>Add to cart</button></div></div>`, n, text(3), text(14), 5+n)
		}
	}},
	{"article", func(w io.Writer, text func(int) string) {
		for n := range 300 {
			if n%6 == 0 {
				fmt.Fprintf(w, `<h2>%s</h2>`, text(4))
			}
			fmt.Fprintf(w, `<p>%s <a href=/topic/%d>%s</a> %s <em>%s</em> %s.`, text(25), n, text(2), text(20), text(2), text(20))
		}
	}},
	{"table", func(w io.Writer, text func(int) string) {
		fmt.Fprint(w, `<table><tr><th>Item<th>Note<th>Stock<th>`)
		for n := range 2000 {
			fmt.Fprintf(w, `<tr><td><a href=/item/%d>%s %[1]d</a><td>%[3]s<td>%[1]d<td><button>Order</button>`, n, text(2), text(4))
		}
		fmt.Fprint(w, `</table>`)
	}},
}

func pages() http.Handler {
	vocabulary := strings.Fields("oak desk lamp paper window garden river stone light morning small quiet green the of and with for table chair north market letter winter glass road music field")
	mux := http.NewServeMux()
	for _, content := range contents {
		mux.HandleFunc("/"+content.name, func(w http.ResponseWriter, _ *http.Request) {
			random := rand.New(rand.NewPCG(1, 2))
			text := func(count int) string {
				words := make([]string, count)
				for index := range words {
					words[index] = vocabulary[random.IntN(len(vocabulary))]
				}
				return strings.Join(words, " ")
			}
			links := func(count int) (list string) {
				for n := range count {
					list += fmt.Sprintf(`<li><a href=/%d>%s</a>`, n, text(2))
				}
				return "<ul>" + list + "</ul>"
			}
			fmt.Fprintf(w, `<!doctype html><title>%s</title><style>li, .card { display: inline-block; width: 220px; vertical-align: top }</style>
				<header><nav>%s</nav></header><main><label>Search <input></label>
				<button onclick="tally.textContent = 'Count ' + ++clicks">Tally</button><h1 id=tally>Count 0</h1><script>clicks = 0</script>`, content.name, links(10))
			content.write(w, text)
			fmt.Fprintf(w, `</main><footer>%s</footer>`, links(30))
		})
	}
	return mux
}

// disturb changes the page, so that no tool can answer from its last look.
const disturb = `document.body.append(Object.assign(document.createElement('p'), {textContent: 'Note ' + Date.now()})) || 0`
