package view

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"kumi/lib/scripttest"
	"kumi/lib/styled"
	"kumi/lib/wire"
)

func plain(rows []styled.Row) string {
	var text []byte
	for _, row := range rows {
		text = row.Append(text, false)
	}
	return string(text)
}

var pieces = []string{
	"word", " ", "\n", "\r", "\r\n", "\t", "日本", "e\u0301", "\x1b[2J", "\x1b]0;x\a", "\u202e", "\u009b", "\xff", "┗ yes",
	"apply <<'E'\n", "\nE\n", "<<<<<<< TARGET\n", "=======\n", ">>>>>>> REPLACE\n", "--- a\n+++ b\n@@\n", "$(", "`",
}

func TestRowsFitAndHoldNoControls(t *testing.T) {
	random := scripttest.NewRandom()
	for i := range 500 {
		text, w := random.Text(30, pieces...), Width(20+i%70)
		command := NewCommand(wire.Action{ShellRequest: wire.ShellRequest{Command: text}})
		command.Add(text)
		command.Result.ShellResult = &wire.ShellResult{Output: text, Notes: []string{text}}
		items := []Item{{Label: text, Detail: text}}
		for _, row := range slices.Concat(command.Running(w, "•"), command.Ended(w), w.Subject(wire.AboutCommand, text), w.Diff(Bar, text), w.Message(text),
			w.Note(text), w.Plan([]wire.Step{{Text: text}}, 3), w.List(items, 0, 1), w.Table(items), []styled.Row{w.Status(wire.Session{Model: text}, wire.Status{})}) {
			shown := strings.TrimSuffix(plain([]styled.Row{row}), "\n")
			if row.Width() > int(w) || strings.ContainsFunc(shown, func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' }) {
				t.Fatalf("%q gives %q at %d columns", text, shown, w)
			}
		}
	}
}

func TestASubjectCanBeReadBack(t *testing.T) {
	random := scripttest.NewRandom()
	for i := range 300 {
		subject := "x" + random.Text(60, "word", " ", "\n", "日", "┃ > ", "? Run this?", "apply <<E\n", "\nE\n") + "x"
		read := ""
		for _, row := range Lines(plain(Width(10+i%40).Subject(wire.AboutCommand, subject))) {
			if text, goesOn := strings.CutPrefix(row, "┃   "); goesOn {
				read += text
			} else {
				read += "\n" + row[len("┃ $ "):]
			}
		}
		if read[1:] != subject {
			t.Fatalf("%q reads as %q", subject, read[1:])
		}
	}
}

func TestOnlyEditsAreTakenOutOfACommand(t *testing.T) {
	const block = "a.go\n<<<<<<< TARGET\nsame\nold\n=======\nsame\nnew\n>>>>>>> REPLACE\n"
	outline, diff := Edits("cd x && apply <<'E' && make\n" + block + "E\nrm y")
	if outline != "cd x && apply <<'E' && make\nrm y" || diff != "--- a/a.go\n+++ b/a.go\n@@\n same\n-old\n+new\n" {
		t.Errorf("got %q and %q", outline, diff)
	}
	for _, command := range []string{"apply <<E\n$(rm y)\nE", "apply <<E\n`rm y`\nE", "# apply <<'E'\nrm y\nE", "bash <<'E' # apply\nrm y\nE", "apply <<'E'\nE\nrm y\nE"} {
		if outline, _ := Edits(command); !strings.Contains(outline, "rm y") {
			t.Errorf("%q hides what it runs: %q", command, outline)
		}
	}
}

func TestFlowIsTheSameHoweverItIsCut(t *testing.T) {
	random := scripttest.NewRandom()
	for i := range 300 {
		text := random.Text(40, "a", "word", " ", "\n", "\r\n", "日")
		whole, _ := new(Flow).Add(20, text, true)
		var flow Flow
		var rows []styled.Row
		for piece := range slices.Chunk([]rune(text), 1+i%5) {
			final, _ := flow.Add(20, string(piece), false)
			rows = append(rows, final...)
		}
		if final, _ := flow.Add(20, "", true); plain(append(rows, final...)) != plain(whole) {
			t.Fatalf("%q gives %q in pieces, and %q whole", text, plain(append(rows, final...)), plain(whole))
		}
	}
}
