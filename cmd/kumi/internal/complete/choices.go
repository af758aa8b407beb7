package complete

import (
	"strings"

	"kumi/lib/tool"
)

// choicesOf reads the few words that a value may be from its help, which lists them
// as "work in MODE: read, ask or auto", as "ROLE is user or tool." or as "read|skip".
func choicesOf(property tool.Schema, about string) []string {
	if forms := strings.Split(property.Value, "|"); len(forms) > 1 && isChoice(forms[0]) {
		return forms
	}
	_, list, _ := strings.Cut(property.Description, ": ")
	if property.Position != nil {
		_, list, _ = strings.Cut(about, property.Value+" is ")
	}
	if end := strings.IndexAny(list, ";\n"); end >= 0 {
		list = list[:end]
	}
	list, _, _ = strings.Cut(list+" ", ". ")
	var choices []string
	items := strings.Split(strings.NewReplacer(", or ", ", ", " or ", ", ").Replace(withoutAsides(list)), ", ")
	for _, item := range items {
		if item = strings.TrimSpace(item); isChoice(item) {
			choices = append(choices, item)
		}
	}
	if len(choices) < 2 || len(choices) < len(items)-1 { // one item may be such as "your own"
		return nil
	}
	return choices
}

func isChoice(word string) bool {
	return word != "" && word != "-" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_:.") == ""
}

func withoutAsides(text string) string {
	before, rest, found := strings.Cut(text, " (")
	if !found {
		return text
	}
	_, after, _ := strings.Cut(rest, ")")
	return before + withoutAsides(after)
}
