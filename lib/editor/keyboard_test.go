package editor

import (
	"context"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"kumi/lib/scripttest"
)

// Whatever is pasted comes out of the text area as it went in.
func TestPastesSurvive(t *testing.T) {
	random := scripttest.NewRandom()
	for range 300 {
		pasted := random.Text(8, "a", " ", "\n", "\r\n", "\t", "日", "e\u0301", "👩\u200d👧", "\u00a0", "\ufffd", "\x1b[2J", "\x03", "[text 1: 2 lines]")
		e := Editor{Field: Field{History: &History{}}}
		e.terminal.pending = []byte(ansi.BracketedPasteStart + pasted + ansi.BracketedPasteEnd)
		e.Reset("")
		event, err := e.terminal.Next(context.Background())
		if err != nil || e.terminal.HasMore() {
			t.Fatalf("%q was not taken whole: %v", pasted, err)
		}
		e.show(event.Text)
		if got := e.Text(); got != withNewlines([]byte(pasted)) {
			t.Fatalf("got %q, want %q", got, pasted)
		}
	}
}

// No key leaves a part of a label, which would be sent in place of the paste.
func TestALabelIsOneUnit(t *testing.T) {
	random := scripttest.NewRandom()
	const paste = ansi.BracketedPasteStart + "\t" + ansi.BracketedPasteEnd
	for range 300 {
		keys := paste + random.Text(15, paste, "é", " ", "\x1b\r", "\x7f", "\x1b[3~", "\x01", "\x02", "\x05", "\x06", "\x0b", "\x14", "\x15", "\x17", "\x19",
			"\x1bb", "\x1bf", "\x1bd", "\x1bu", "\x1b[A", "\x1b[B", "\x1b[1;2D", "\x1b[1;2C")
		e := Editor{Field: Field{History: &History{}}}
		e.terminal.pending = []byte(keys)
		for e.Reset(""); e.terminal.HasMore(); {
			event, _ := e.terminal.Next(t.Context())
			_, _ = e.take(t.Context(), event)
			if text := e.Text(); strings.Trim(text, "\t\n éÉ") != "" {
				t.Fatalf("%q leaves %q", keys, text)
			}
		}
	}
}
