package editor

import (
	"context"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"kumi/lib/scripttest"
)

// Whatever is pasted comes out of the text area as it went in.
func TestPastesSurvive(t *testing.T) {
	random := scripttest.NewRandom()
	for range 300 {
		pasted := random.Text(8, "a", " ", "\n", "\r\n", "\t", "日", "e\u0301", "👩\u200d👧", "\u00a0", "\ufffd", "\x1b[2J", "\x03", "[text 1: 2 lines]")
		e := Editor{History: &History{}, keyboard: keyboard{pending: []byte(ansi.BracketedPasteStart + pasted + ansi.BracketedPasteEnd)}}
		e.reset("")
		event, err := e.keyboard.next(context.Background())
		if err != nil || e.keyboard.hasMore() {
			t.Fatalf("%q was not taken whole: %v", pasted, err)
		}
		e.show(event.(tea.PasteMsg).Content)
		if got := e.folds.unfold(e.area.Value()); got != withNewlines([]byte(pasted)) {
			t.Fatalf("got %q, want %q", got, pasted)
		}
	}
}
