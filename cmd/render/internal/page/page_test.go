package page

import (
	"runtime"
	"strings"
	"testing"
	"unicode"

	"kumi/lib/scripttest"
	"kumi/lib/styled"
)

func plain(rows []styled.Row) string {
	var out []byte
	for _, row := range rows {
		out = row.Append(out, false)
	}
	return string(out)
}

func draw(text string, width int) []styled.Row {
	p := Page{Width: width}
	p.Write(text)
	p.End()
	return p.Take()
}

var marks = []string{
	"\n", "\n", "\n\n", " ", " ", "\t", "    ", "\r", "*", "**", "_", "`", "~~", "\\", "[", "]", "](", ")", "![", "\"", "<", ">", "&#27;", "&#13;&#10;", "\x1b", "\u009b",
	"$", "$$", `\(`, `\)`, `\[`, `\]`, "# ", "- ", "1. ", "> ", "---", "===", "|", "\n|-|-|\n", "日本", "🙂", "Ж", "Ж", "ЖЖЖ ", strings.Repeat("Ж", 50), strings.Repeat("ЖЖ ", 30),
}

func TestNoLetterIsLostAndNoControlPasses(t *testing.T) {
	random := scripttest.NewRandom()
	parts := append([]string{"```", "\n```c\n", "\n<pre>", "</pre>"}, marks...)
	for range 3000 {
		text := random.Text(40, parts...)
		shown := plain(draw(text, 10+random.IntN(70)))
		// A narrow table repeats its titles, and a link that is its own text is shown once.
		if got, want := strings.Count(shown, "Ж"), strings.Count(text, "Ж"); got < want && !strings.Contains(text, "[Ж](Ж)") || got > want && !strings.Contains(text, "|") {
			t.Fatalf("%q has %d letters, and %d are drawn:\n%s", text, want, got, shown)
		}
		if strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("%q is drawn as %q", text, shown)
		}
	}
}

func TestRowsFitTheWidth(t *testing.T) {
	random := scripttest.NewRandom()
	for range 2000 {
		text := random.Text(40, "a ", "word ", strings.Repeat("long", 20), "日本語。", "🙂", "**", "\nx", "\n- x", "\n  - x", "\n> x", "\n# x", "|", "\nx|y|z\n-|-|-\nx")
		width := 10 + random.IntN(70)
		for _, row := range draw("x"+text, width) {
			if row.Width() > width {
				t.Fatalf("%q at %d has the row %q", text, width, plain([]styled.Row{row}))
			}
		}
	}
}

func TestThePreviewShowsWhatHasArrived(t *testing.T) {
	for text, want := range map[string]string{
		"Some wor":                    "Some wor\n",
		"It is **very imp":            "It is very imp\n",
		"Run `ls *":                   "Run ls\n",
		"Text\n-":                     "Text\n",
		"- one\n- tw":                 "• one\n• tw\n",
		"a | b\n--|--\nlonger | c":    "a      │ b\n───────┼──\nlonger │ c\n",
		"caf\xc3":                     "caf\n",
		"```\nls -":                   "────────────────────\nls -\n────────────────────\n",
		"```go\nx := `a\nb\n``":       "── go ──────────────\nx := `a\nb\n────────────────────\n",
		strings.Repeat("word ", 2000): strings.Repeat("word word word word\n", 500),
	} {
		p := Page{Width: 20}
		p.Write(text)
		final, preview := p.Take(), p.Preview()
		if got := plain(final) + plain(preview); got != want || len(preview) > 10 {
			t.Errorf("%.40q shows as %.200q, with %d rows of preview", text, got, len(preview))
		}
	}
}

// Work is measured in bytes allocated, which a busy machine does not change.
func TestWorkGrowsInStepWithTheInput(t *testing.T) {
	work := func(start, unit string, size int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p, chunk := Page{Width: 80}, strings.Repeat(unit, 2000/len(unit))
		p.Write(start)
		for range size / len(chunk) {
			p.Write(chunk)
			p.Take()
			p.Preview()
		}
		p.End()
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for _, shape := range [][2]string{
		{"", "a word "}, {"", "a line of text\n"}, {"", "x"}, {"", "- an item of a list\n"}, {"", "> "}, {"", "*a _b [c "}, {"# ", "a *b "},
		{"a|b\n-|-\n", "one cell|another cell\n"}, {"a|b\n-|-\n", "cell "}, {"", `\( $a \[ `}, {"$$\n", "a \\\\ b\n"}, {"```\n", "a line of code\n"}, {"```go\n", "x++; "},
	} {
		if ratio := work(shape[0], shape[1], 400_000) / work(shape[0], shape[1], 100_000); ratio > 8 {
			t.Errorf("4 times as much of %q takes %.1f times the work", shape, ratio)
		}
	}
}
