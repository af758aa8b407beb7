// Package chart draws how many times as fast as its best peer kumi was.
//
// The picture brings its own background, since a page's theme may differ from the system's, which is all that it can see.
package chart

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"math"
	"slices"

	"kumi/util/bench/internal/measure"
)

const goal = 2

// Places, in pixels.
const (
	width, margin       = 860, 16
	plotLeft, plotRight = 270, 590
	top, rowHeight      = 72, 24
)

const style = `<style>
text{font:13px system-ui,sans-serif;fill:#1f2328}.ground{fill:#fff}.aside{fill:#59636e}.strong{font-weight:600}
.grid{stroke:#d1d9e0}.goal{stroke:#1f2328;stroke-dasharray:4 3}.met{fill:#0969da}.short{fill:#bc4c00}
@media (prefers-color-scheme:dark){text{fill:#f0f6fc}.ground{fill:#0d1117}.aside{fill:#9198a1}
.grid{stroke:#3d444d}.goal{stroke:#f0f6fc}.met{fill:#4493f8}.short{fill:#f0883e}}
</style>
`

const title = "How many times as fast kumi is as its best peer"

// Draw returns an SVG with a bar for each headline that was measured, the longest first.
func Draw(headlines []Headline, results []measure.Result) ([]byte, error) {
	var bars []bar
	for _, headline := range headlines {
		if b, found := headline.bar(results); found {
			bars = append(bars, b)
		}
	}
	if len(bars) == 0 {
		return nil, errors.New("there is nothing to chart; run a case that has a peer, such as one-shot")
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.speed(), a.speed()) })
	least, most := min(1, bars[len(bars)-1].speed()), max(2*goal, bars[0].speed())
	x := func(speed float64) float64 {
		return plotLeft + (plotRight-plotLeft)*math.Log(speed/least)/math.Log(most/least)
	}
	bottom := top + len(bars)*rowHeight

	var svg bytes.Buffer
	text := func(x float64, y int, anchor, class, words string) {
		fmt.Fprintf(&svg, `<text x="%.0f" y="%d" text-anchor="%s" class="%s">%s</text>`+"\n", x, y, anchor, class, html.EscapeString(words))
	}
	rule := func(speed float64, class string) {
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" class="%s"/>`+"\n", x(speed), top-4, bottom+4, class)
	}
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n<title>%s</title>\n%s", width, bottom+36, title, style)
	svg.WriteString(`<rect width="100%" height="100%" rx="6" class="ground"/>` + "\n")
	text(margin, 28, "start", "strong", title+" (log scale)")
	for _, speed := range []float64{0.01, 0.1, 0.5, 1, 5, 10, 50, 100, 1000} {
		if speed >= least && speed <= most {
			rule(speed, "grid")
			text(x(speed), bottom+22, "middle", "aside", fmt.Sprintf("%gx", speed))
		}
	}
	text(plotRight+12, top-12, "start", "aside", "speed")
	text(plotRight+62, top-12, "start", "aside", "kumi; its best peer")
	for i, b := range bars {
		y, class := top+i*rowHeight, "met"
		if b.speed() < goal {
			class = "short"
		}
		text(plotLeft-10, y+16, "end", "", b.label)
		fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="14" class="%s"/>`+"\n", min(x(1), x(b.speed())), y+5, max(1, math.Abs(x(b.speed())-x(1))), class)
		text(plotRight+12, y+16, "start", "strong", figure(b.speed())+"x")
		text(plotRight+62, y+16, "start", "aside", fmt.Sprintf("%s; %s %s", duration(b.ours.Time), b.peerName, duration(b.peer.Time)))
	}
	rule(goal, "goal")
	text(x(goal), top-12, "middle", "", fmt.Sprintf("goal: %dx", goal))
	svg.WriteString("</svg>\n")
	return svg.Bytes(), nil
}

// figure rounds down, so that no miss reads as the goal.
func figure(value float64) string {
	if value < 10 {
		return fmt.Sprintf("%.1f", math.Floor(value*10)/10)
	}
	return fmt.Sprintf("%.0f", math.Floor(value))
}

func duration(milliseconds float64) string {
	switch {
	case milliseconds >= 1000:
		return fmt.Sprintf("%.1f s", milliseconds/1000)
	case milliseconds >= 10:
		return fmt.Sprintf("%.0f ms", milliseconds)
	}
	return fmt.Sprintf("%.1f ms", milliseconds)
}
