package markdown

import (
	"bytes"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestEscapeLeavesTextThatIsNoMarkup(t *testing.T) {
	for _, text := range []string{
		"snake_case_name", "2 * 3 < 7", "see [1] and [2]", `C:\dir\file`, "AT&T, R & D", "#1 of 3.5", "-5 to +5",
		"~5 or ~6", "1.5 m", "a | b", "Hello! (yes)", "[12] A. Author",
	} {
		if got := Escape(text); got != text {
			t.Errorf("Escape(%q) = %q", text, got)
		}
	}
	if got := Inline("- 1. a"); got != "- 1. a" {
		t.Errorf("Inline gave %q", got)
	}
}

func TestEscapedTextRendersAsItself(t *testing.T) {
	pieces := strings.Split("a,b,é,1,12, , , ,\n,*,**,_,__,~,~~,`,[,],(,),!,<,>,&,amp;,#,-,+,=,.,:,|,\\,@,/,---", ",")
	renderer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	shown := func(source string, tags ...string) string {
		var page bytes.Buffer
		if err := renderer.Convert([]byte(source), &page); err != nil {
			t.Fatal(err)
		}
		text := page.String()
		for _, tag := range tags {
			text = strings.NewReplacer("<"+tag+">", " ", "</"+tag+">", " ").Replace(text)
		}
		return OneLine(html.UnescapeString(text))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text string
		for range 1 + random.IntN(9) {
			if piece := pieces[random.IntN(len(pieces))]; piece != " " || !strings.HasSuffix(text, "  ") && !strings.HasSuffix(text, "\n ") {
				text += piece
			}
		}
		if got := shown(Escape(text), "p", "br"); got != OneLine(text) {
			t.Fatalf("%q became %q, which shows %q", text, Escape(text), got)
		}
		text = OneLine(text)
		table := "| " + Cell(Inline(text)) + " |\n| --- |\n"
		if got := shown(table, "table", "thead", "tr", "th"); got != text {
			t.Fatalf("%q became %q, which shows %q", text, table, got)
		}
	}
}
