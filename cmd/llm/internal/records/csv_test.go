package records

import (
	stdcsv "encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"kumi/lib/scripttest"
)

// answerAll gives every record the same answer, and reads a byte at a time.
func answerAll(input, answer string, needs ...string) (output []byte, read [][]string, err error) {
	table, err := Open(iotest.OneByteReader(strings.NewReader(input)), Layout{Format: CSV, Needs: needs, Field: "answer", Warn: func(string, ...any) {}})
	if err != nil {
		return nil, nil, err
	}
	for output = table.Head(); ; {
		record, err := table.Next()
		if err != nil {
			return output, read, err
		}
		output, read = table.Append(output, record, answer, record.Fault), append(read, record.values)
	}
}

func TestCellsSurviveAndNoAnswerIsAFormula(t *testing.T) {
	random := scripttest.NewRandom()
	text := func() string { return random.Text(5, "a", "é", " ", ",", ";", "\t", `"`, "\n", "=", "-", "@") }
	for range 2000 {
		rows := [][]string{{"id", "text"}, {text(), text()}, {text(), text()}}
		var input strings.Builder
		writer := stdcsv.NewWriter(&input)
		writer.Comma, writer.UseCRLF = rune(",;\t"[random.IntN(3)]), random.IntN(2) == 0
		_ = writer.WriteAll(rows)
		answer := text()
		output, read, err := answerAll(input.String(), answer, "text")
		if !errors.Is(err, io.EOF) || !slices.EqualFunc(read, rows[1:], slices.Equal) {
			t.Fatalf("%q is read as %q, %v", input.String(), read, err)
		}
		reader := stdcsv.NewReader(strings.NewReader(string(output)))
		reader.Comma = writer.Comma
		written, err := reader.ReadAll()
		if err != nil || len(written) != len(rows) {
			t.Fatalf("%q is written as %q, %v", input.String(), output, err)
		}
		for i, row := range written[1:] {
			if !slices.Equal(row[:2], rows[i+1]) || strings.TrimPrefix(row[2], "'") != answer || strings.IndexAny(strings.TrimSpace(row[2]), "=-@") == 0 {
				t.Fatalf("%q with the answer %q is written as %q", rows[i+1], answer, row)
			}
		}
	}
}

func TestNoTextIsLostInSilence(t *testing.T) {
	random := scripttest.NewRandom()
	for range 5000 {
		input := random.Text(20, "X", "X", " ", ",", ";", `"`, "\n", "\r\n", "\r")
		output, _, err := answerAll(input, "ok")
		if errors.Is(err, io.EOF) && strings.Count(string(output), "X") != strings.Count(input, "X") {
			t.Fatalf("%q is written as %q", input, output)
		}
	}
}
