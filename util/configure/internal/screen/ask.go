package screen

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"kumi/lib/draw"
	"kumi/lib/editor"
	"kumi/lib/styled"
)

// line is a text being typed.
type line interface {
	take(editor.Event)
	value() string
	lay(size draw.Size, hint string) body
}

// field is the editor of messages, kept to one line.
type field struct{ editor.Field }

func newField(text string) *field {
	f := &field{editor.Field{History: &editor.History{}}}
	f.Reset(text)
	return f
}

// joinLines makes one line of a command that is copied from a manual.
var joinLines = strings.NewReplacer("\\\n", " ", "\n", " ", "\t", " ")

func (f *field) take(event editor.Event) {
	if event.Pasted {
		event.Text = joinLines.Replace(strings.TrimRight(event.Text, "\n"))
	}
	if !strings.HasSuffix(event.Key, "enter") {
		f.Take(event)
	}
}

func (f *field) value() string { return strings.TrimSpace(f.Text()) }

func (f *field) lay(size draw.Size, hint string) body {
	texts, column, row := f.View(size)
	b := body{cursor: true, column: column, row: row}
	for _, text := range texts {
		b.rows = append(b.rows, styled.Row{span(0, text)})
	}
	if f.Empty() && hint != "" {
		b.rows[0] = append(b.rows[0], hinted(hint))
	}
	return b
}

// secret shows only how much has been typed.
type secret struct{ text string }

func (s *secret) take(event editor.Event) {
	switch event.Key {
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(s.text)
		s.text = s.text[:len(s.text)-size]
	case "ctrl+u", "ctrl+w":
		s.text = ""
	default:
		s.text += event.Text
	}
}

func (s *secret) value() string { return strings.TrimSpace(s.text) }

func (s *secret) lay(_ draw.Size, hint string) body {
	count := utf8.RuneCountInString(s.value())
	row := styled.Row{span(0, "> ")}
	if count > 0 {
		row = append(row, span(0, strings.Repeat("•", min(count, 12))+" "))
		hint = fmt.Sprintf("%d typed", count)
	}
	return body{rows: []styled.Row{append(row, hinted(hint))}, cursor: true, column: row.Width()}
}

// hinted has brackets, so that a hint is not taken for an answer where there is no colour.
func hinted(hint string) styled.Span { return span(styled.Dim, "("+hint+")") }

// Question asks for a line of text.
type Question struct {
	Page
	// Value is there at first, and Hint while nothing is.
	Value, Hint string
	// Secret is never shown, and Optional may be left empty.
	Secret, Optional bool
}

// Ask puts the question until accept takes the answer. It shows why one was not taken, and keeps it unless it is secret.
func (s *Screen) Ask(question Question, accept func(answer string) error) error {
	for {
		answer, err := s.read(question)
		if err != nil {
			return err
		}
		if err = accept(answer); err == nil || s.Report(err) != nil {
			return err
		}
		question.Value = answer
	}
}

func (s *Screen) read(question Question) (string, error) {
	var typing line = &secret{}
	if !question.Secret {
		typing = newField(question.Value)
	}
	for v := s.view(question.Page, "Ctrl-C quit", "Ctrl-U clear", "Enter accept", "Esc back"); ; {
		if !s.terminal.HasMore() {
			v.draw(2, func(size draw.Size) body { return typing.lay(size, question.Hint) })
		}
		event, err := s.next(nil)
		if err != nil || event.Key == "enter" && (question.Optional || typing.value() != "") {
			return typing.value(), err
		}
		if !v.scroll(event) {
			typing.take(event)
		}
	}
}
