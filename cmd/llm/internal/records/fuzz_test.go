package records

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzCSV(f *testing.F) {
	f.Add("\xef\xbb\xbfa,b\r\n\"X\"\"\n\",X\r\n")
	f.Add("Title\n\na;b\nX;X;X\n")
	f.Fuzz(func(t *testing.T, input string) {
		output, _, err := answerAll(input, "ok")
		if errors.Is(err, io.EOF) && utf8.ValidString(input) && strings.Count(string(output), "X") != strings.Count(input, "X") {
			t.Errorf("it is written as %q", output)
		}
	})
}
