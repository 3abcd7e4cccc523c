package main

import (
	"fmt"
	"strings"
)

// drawChart draws a panel for each figure, with a group of bars for each page. Each group has a linear scale of its
// own, as the pages differ a hundredfold.
func drawChart(all []contender, results [][]standing) string {
	const left, panel, bar, group = 70, 270, 15, 62
	colours := []string{"#0b6bcb", "#8a949e", "#c9cfd6"}
	var svg strings.Builder
	text := func(x, y int, style, content string) {
		fmt.Fprintf(&svg, `<text x="%d" y="%d"%s>%s</text>`+"\n", x, y, style, content)
	}
	box := func(x, y, width, colour int) {
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`+"\n", x, y, width, bar-3, colours[colour])
	}
	height := 75 + group*len(results)
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#1c2530">`+"\n", left+3*panel, height)
	svg.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for column, figure := range []struct {
		title string
		of    func(standing) float64
	}{
		{"Tokens of a snapshot", func(s standing) float64 { return float64(s.tokens) }},
		{"Snapshot, ms", func(s standing) float64 { return s.snapshot.median() }},
		{"Click and its effect, ms", func(s standing) float64 { return s.step.median() }},
	} {
		x := left + column*panel
		text(x, 24, ` font-weight="bold"`, figure.title)
		for page, standings := range results {
			most := 0.0
			for _, s := range standings {
				most = max(most, figure.of(s))
			}
			for index, s := range standings {
				y, width := 40+page*group+index*bar, max(1, int(figure.of(s)/most*(panel-70)))
				box(x, y, width, index)
				text(x+width+5, y+10, "", fmt.Sprintf("%.0f", figure.of(s)))
			}
		}
	}
	for page, content := range contents {
		text(10, 40+page*group+bar+10, "", content.name)
	}
	for index, c := range all {
		box(left+index*130, height-30, bar-3, index)
		text(left+index*130+18, height-20, "", c.name)
	}
	text(left+len(all)*130+20, height-20, ` fill="#5b6670"`, "Shorter is better. Each group of bars has its own scale.")
	return svg.String() + "</svg>\n"
}
