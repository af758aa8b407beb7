package screen

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"kumi/cmd/render/internal/page"
	"kumi/lib/scripttest"
)

// terminal models the few controls that frames use, and fails if one reaches into the scrollback.
type terminal struct {
	*testing.T
	Size
	lines []string
	// scrolled counts the rows that have left the screen.
	scrolled int
}

func (t *terminal) height() (rows int) {
	for _, line := range t.lines {
		rows += 1 + (ansi.StringWidth(line)-1)/t.Columns
	}
	return rows
}

func (t *terminal) take(frame []byte) {
	_, rest, _ := strings.Cut(string(frame), eraseRow)
	for ; strings.HasPrefix(rest, eraseRowAbove); rest = rest[len(eraseRowAbove):] {
		if t.height() <= t.scrolled {
			t.Fatalf("a row in the scrollback was to be erased:\n%s", strings.Join(t.lines, "\n"))
		}
		last := len(t.lines) - 1
		if above := (ansi.StringWidth(t.lines[last]) - 1) / t.Columns; above > 0 {
			t.lines[last] = ansi.Truncate(t.lines[last], above*t.Columns, "")
		} else {
			t.lines = t.lines[:last]
		}
	}
	for line := range strings.Lines(rest) {
		t.lines = append(t.lines, strings.TrimSuffix(line, "\n"))
	}
	t.scrolled = max(t.scrolled, t.height()+1-t.Rows)
}

// play draws a frame after each piece, and calls between before it.
func play(t *testing.T, size Size, pieces []string, between func(*terminal)) []string {
	shown, frames, document := &terminal{T: t, Size: size}, Frames{Colour: true, Reflows: true}, page.Page{}
	for _, piece := range pieces {
		between(shown)
		document.Width = shown.Columns
		document.Write(piece)
		shown.take(frames.Next(document.Take(), document.Preview(), shown.Size))
	}
	document.End()
	shown.take(frames.Next(document.Take(), nil, shown.Size))
	return shown.lines
}

var parts = []string{
	"word ", "several plain words in a row, ", strings.Repeat("and so on ", 12), "日本語。", "👩‍💻", "é", "\n", "\n", "\n\n", "\r\n", "\t", "  ", "    ",
	"*", "**", "_", "`", "~~", "\\", "[", "](http://a.example) ", "&amp;", "&#27;", "\x1b[2J", "<br>", "\n<pre>", "</pre>",
	"\n# ", "\n- ", "\n  - ", "\n1. ", "\n> ", "[x] ", "\n---\n", "\n===\n", "\n```go\n", "\n```\n", "/*", "*/", "|", "\n| a | b |\n|--|-:|\n", "| c | d |\n",
}

func TestTheScreenDoesNotDependOnTheWrites(t *testing.T) {
	random := scripttest.NewRandom()
	for range 400 {
		text, size := random.Text(60, parts...), Size{10 + random.IntN(90), 2 + random.IntN(20)}
		whole := page.Page{Width: size.Columns}
		whole.Write(text)
		whole.End()
		var want []string
		for _, row := range whole.Take() {
			want = append(want, strings.TrimSuffix(string(row.Append(nil, true)), "\n"))
		}
		if got := play(t, size, random.Split(text), func(*terminal) {}); !slices.Equal(got, want) {
			t.Fatalf("%q on %v:\n got %q\nwant %q", text, size, got, want)
		}
	}
}

func TestAResizeRepeatsAndLosesNothing(t *testing.T) {
	random := scripttest.NewRandom()
	var text strings.Builder
	const words = 600
	for i := range words {
		switch {
		case i == words/2:
			text.WriteString("\n\n| a | b |\n|-|-|\n")
		case i > words/2 && i%10 == 0:
			text.WriteString(" | b\n")
		}
		fmt.Fprintf(&text, "w%03d ", i)
	}
	shown := strings.Join(play(t, Size{80, 12}, random.Split(text.String()), func(shown *terminal) {
		if random.IntN(8) == 0 {
			shown.Columns = []int{40, 80, 200}[random.IntN(3)]
			shown.scrolled = max(shown.height()+1-shown.Rows, 0)
		}
	}), "\n")
	for i := range words {
		if count := strings.Count(shown, fmt.Sprintf("w%03d", i)); count != 1 {
			t.Fatalf("word %d is there %d times:\n%s", i, count, shown)
		}
	}
}
