// Package report writes one self-contained HTML page with a screenshot beside its snapshot.
package report

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pagelens/pagelens/internal/snapshot"
)

// The template has no script, and its policy allows none. html/template would add to
// every start of the CLI.
//
//go:embed report.html
var template string

// Page is what a report shows.
type Page struct {
	Title, URL, Snapshot string
	PNG                  []byte
	// Shot is the part of the page in the picture, and Boxes the places of the refs, in the same coordinates.
	Shot                       snapshot.Box
	Boxes                      map[int]snapshot.Box
	SnapshotTokens, HTMLTokens int
}

// HTML returns the report.
func (p Page) HTML() string {
	var boxes, links strings.Builder
	// A smaller box lies over a larger one, so that each can be hovered.
	area := func(ref int) int64 { return int64(p.Boxes[ref].Width) * int64(p.Boxes[ref].Height) }
	for _, ref := range slices.SortedFunc(maps.Keys(p.Boxes), func(a, b int) int { return int(area(b)-area(a))<<20 + a - b }) {
		box := p.Boxes[ref]
		share := func(pixels, of int32) float64 { return 100 * float64(pixels) / float64(of) }
		fmt.Fprintf(&boxes, `<a class="r%d" href="#r%[1]d" data-ref="@%[1]d" style="left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%"></a>`, ref,
			share(box.X-p.Shot.X, p.Shot.Width), share(box.Y-p.Shot.Y, p.Shot.Height), share(box.Width, p.Shot.Width), share(box.Height, p.Shot.Height))
		fmt.Fprintf(&links, "main:has(.r%d:hover) .r%[1]d{--lit:1}", ref)
	}
	saved := "none: the page is smaller than its snapshot"
	if p.HTMLTokens > p.SnapshotTokens {
		saved = fmt.Sprintf("%d (%d%%)", p.HTMLTokens-p.SnapshotTokens, 100*(p.HTMLTokens-p.SnapshotTokens)/p.HTMLTokens)
	}
	return strings.NewReplacer(
		"{{title}}", html.EscapeString(p.Title), "{{url}}", html.EscapeString(snapshot.BareURL(p.URL)),
		"{{snapshotTokens}}", strconv.Itoa(p.SnapshotTokens), "{{htmlTokens}}", strconv.Itoa(p.HTMLTokens), "{{saved}}", saved,
		"{{png}}", base64.StdEncoding.EncodeToString(p.PNG), "{{boxes}}", boxes.String(), "/*links*/", links.String(), "{{snapshot}}", items(p.Snapshot),
	).Replace(template)
}

// items wraps each item of a snapshot, from its ref up to the next one or the end of the line.
func items(text string) string {
	var out strings.Builder
	quoted, open, done := false, false, 0
	flush := func(to int) {
		out.WriteString(html.EscapeString(text[done:to]))
		if done = to; open {
			out.WriteString("</span>")
		}
		open = false
	}
	for at := 0; at < len(text); at++ {
		switch c := text[at]; {
		case quoted && c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '\n' || c == '|'):
			flush(at)
		case !quoted && c == '@' && (at == 0 || text[at-1] <= ' '):
			digits, _, _ := strings.Cut(text[at+1:], " ")
			if ref, err := strconv.Atoi(digits); err == nil {
				flush(at)
				fmt.Fprintf(&out, `<span class="r%d" id="r%[1]d"><b>@%[1]d</b>`, ref)
				open, done = true, at+1+len(digits)
			}
		}
	}
	flush(len(text))
	return out.String()
}
