package settings

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// listLine is one line of a list that is written over several.
type listLine struct {
	indent string
	items  []any
	// comment has the blanks before it.
	comment string
}

// linesOf takes a list apart, unless it is on one line or has an item that is not.
func linesOf(written string) (lines []listLine) {
	if !strings.HasPrefix(written, "[") || !strings.Contains(written, "\n") {
		return nil
	}
	for text := range strings.SplitSeq(strings.ReplaceAll(written[1:len(written)-1], "\r\n", "\n"), "\n") {
		var parsed struct{ Items []any }
		code := strings.TrimLeft(text, " \t,")
		if _, err := toml.Decode("items = ["+code+"\n]", &parsed); err != nil {
			return nil
		}
		end := commentStart(code, func(before string) string { return "items = [" + before + "]" })
		line := listLine{indent: text[:len(text)-len(strings.TrimLeft(text, " \t"))], items: parsed.Items}
		if end < len(code) {
			line.comment = text[len(strings.TrimRight(text[:len(text)-len(code)+end], " \t")):]
		}
		lines = append(lines, line)
	}
	return lines
}

// relisted spells items in the place of a list, one a line if that had several. An item that stays keeps the
// comments above and beside it. Of one that goes, those above are left, since they may be about its neighbours.
func relisted(written string, items []any) string {
	lines := linesOf(written)
	if lines == nil {
		return Literal(items)
	}
	spelt := make([]string, len(items))
	for i, item := range items {
		spelt[i] = Literal(item)
	}
	above, beside := make([]string, len(items)), make([]string, len(items))
	opening, waiting, indent := "", "", "  "
	for n, line := range lines {
		switch {
		case len(line.items) == 0 && n == 0:
			opening = line.comment
		case len(line.items) == 0 && line.comment != "":
			waiting += line.comment + "\n"
		case len(line.items) > 0 && n > 0:
			indent = line.indent
		}
		last := -1
		for _, item := range line.items {
			if i := slices.Index(spelt, Literal(item)); i >= 0 {
				above[i], waiting, last = above[i]+waiting, "", i
			}
		}
		if last >= 0 {
			beside[last] += line.comment
		}
	}
	text := "[" + opening + "\n"
	for i := range items {
		text += above[i] + indent + spelt[i] + "," + beside[i] + "\n"
	}
	if text += waiting + "]"; strings.Contains(written, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}
