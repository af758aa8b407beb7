package tool

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"kumi/lib/term"
)

// SuggestFlag is how a shell's completion asks for values: PROGRAM --suggest COMMAND PROPERTY [ARGUMENT…].
// The answer has a value on each line, then a tab and its note.
const SuggestFlag = "--suggest"

// Suggestion is a value that a Tab may put in.
type Suggestion struct{ Value, Note string }

// Suggester lists the values of a flag or an argument, for a command such as chat.show and the arguments that are
// typed already. A Tab calls it, so it makes no request, starts no server and changes nothing.
type Suggester func(command string, arguments []string) ([]Suggestion, error)

var suggesters map[string]Suggester

// Suggests gives the program its suggesters, by the name of the property in its commands' schemas. It goes before Main.
func Suggests(byProperty map[string]Suggester) { suggesters = byProperty }

// Suggestions returns values that have no notes.
func Suggestions(values ...string) (suggestions []Suggestion) {
	for _, value := range values {
		suggestions = append(suggestions, Suggestion{Value: value})
	}
	return suggestions
}

func suggest(command, property string, arguments []string) error {
	suggester, found := suggesters[property]
	if !found {
		return nil
	}
	suggestions, err := suggester(command, arguments)
	if err != nil {
		return err
	}
	return PrintSuggestions(term.Stdout, suggestions)
}

// PrintSuggestions leaves out a value that a line cannot hold. Names and notes may be a stranger's, and a shell draws them as they are.
func PrintSuggestions(w io.Writer, suggestions []Suggestion) error {
	var lines strings.Builder
	for _, s := range suggestions {
		if s.Value != "" && !strings.ContainsFunc(s.Value, isUnseen) {
			words := strings.FieldsFunc(s.Note, func(r rune) bool { return r == ' ' || isUnseen(r) })
			fmt.Fprintf(&lines, "%s\t%.120s\n", s.Value, strings.Join(words, " "))
		}
	}
	_, err := io.WriteString(w, lines.String())
	return err
}

func isUnseen(r rune) bool { return !unicode.IsGraphic(r) }
