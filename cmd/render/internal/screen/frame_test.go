package screen

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"kumi/cmd/render/internal/page"
	"kumi/lib/draw"
	"kumi/lib/scripttest"
)

// terminal models the few controls that frames use, and fails if a preview reaches the scrollback.
type terminal struct {
	*testing.T
	draw.Size
	// final are the lines above the cursor, and preview those from it down.
	final, preview []string
}

func (t *terminal) take(frame []byte) {
	if len(frame) == 0 {
		return
	}
	_, rest, erased := strings.Cut(string(frame), draw.ErasePreview)
	final, preview, _ := strings.Cut(rest, wrapOff)
	t.final, t.preview = slices.AppendSeq(t.final, strings.Lines(final)), nil
	if preview != "" {
		t.preview = strings.Split(preview, "\n")
		last := len(t.preview) - 1
		erased = erased && t.preview[last] == fmt.Sprintf("\x1b[%dA", last)+wrapOn
	}
	if !erased {
		t.Fatalf("the frame %q does not start and end at the preview", frame)
	}
	t.checkHeight()
}

func (t *terminal) checkHeight() {
	height := 0
	for _, line := range t.preview {
		height += 1 + (ansi.StringWidth(line)-1)/t.Columns
	}
	if height > t.Rows {
		t.Fatalf("on %v, the preview has scrolled:\n%s", t.Size, strings.Join(t.preview, "\n"))
	}
}

// play draws a frame after each piece, and calls between before it.
func play(t *testing.T, size draw.Size, pieces []string, between func(*terminal)) []string {
	shown, frames, document := &terminal{T: t, Size: size}, Frames{Colour: true}, page.Page{}
	for _, piece := range pieces {
		between(shown)
		document.Width = shown.Columns
		document.Write(piece)
		shown.take(frames.Next(document.Take(), document.Preview(), shown.Size))
	}
	document.End()
	shown.take(frames.Next(document.Take(), nil, shown.Size))
	return append(shown.final, shown.preview...)
}

var parts = []string{
	"word ", "several plain words in a row, ", strings.Repeat("and so on ", 12), "日本語。", "👩‍💻", "é", "\n", "\n", "\n\n", "\r\n", "\t", "  ", "    ",
	"*", "**", "_", "`", "~~", "\\", "[", "](http://a.example) ", "&amp;", "&#27;", "\x1b[2J", "<br>", "\n<pre>", "</pre>",
	"\n# ", "\n- ", "\n  - ", "\n1. ", "\n> ", "[x] ", "\n---\n", "\n===\n", "\n```go\n", "\n```\n", "/*", "*/", "|", "\n| a | b |\n|--|-:|\n", "| c | d |\n",
}

func TestTheScreenDoesNotDependOnTheWrites(t *testing.T) {
	random := scripttest.NewRandom()
	for range 400 {
		text, size := random.Text(60, parts...), draw.Size{Columns: 10 + random.IntN(90), Rows: 2 + random.IntN(20)}
		whole := page.Page{Width: size.Columns}
		whole.Write(text)
		whole.End()
		var want []string
		for _, row := range whole.Take() {
			want = append(want, string(row.Append(nil, true)))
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
	shown := strings.Join(play(t, draw.Size{Columns: 80, Rows: 12}, random.Split(text.String()), func(shown *terminal) {
		if random.IntN(8) == 0 {
			shown.Columns = []int{40, 80, 200}[random.IntN(3)]
			shown.checkHeight()
		}
	}), "")
	for i := range words {
		if count := strings.Count(shown, fmt.Sprintf("w%03d", i)); count != 1 {
			t.Fatalf("word %d is there %d times:\n%s", i, count, shown)
		}
	}
}
