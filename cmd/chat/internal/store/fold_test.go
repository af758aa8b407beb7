package store

import (
	"testing"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"kumi/lib/scripttest"
)

func TestFoldingInRunsIsFoldingTheWhole(t *testing.T) {
	random, folder := scripttest.NewRandom(), newFolder()
	for range 5000 {
		text := random.Text(12, "@AZ[`az{\x7f", "Some Words", "E", "=", "\n", "\u0301", "\u0323", "\u0338", "—", "’", "ß", "İ", "Σ", "\u212a", "ᄒ", "ᅡ", "ΐ", "🙂")
		if got, want := string(folder.fold([]byte(text))), norm.NFC.String(cases.Fold().String(text)); got != want {
			t.Fatalf("%+q is folded to %+q, want %+q", text, got, want)
		}
	}
}
