package settings

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"kumi/lib/config"
)

// document is a settings file as text, and the table that it held when read.
type document struct {
	text  string
	table map[string]any
}

// set gives key a value, or with nil, removes it.
func (d *document) set(key config.Key, value any) {
	for _, statement := range config.Statements(d.text) {
		if statement.Heading || statement.Key.Shared(key) < len(statement.Key) {
			continue
		}
		if inside := key[len(statement.Key):]; len(inside) > 0 {
			d.rewrite(statement, with(At(d.table, statement.Key), inside, value))
			return
		}
		if value != nil {
			d.rewrite(statement, value)
			return
		}
	}
	for _, statement := range slices.Backward(config.Statements(d.text)) {
		if statement.Key.Shared(key) == len(key) {
			d.text = d.text[:statement.Start] + d.text[statement.End:]
		}
	}
	if value != nil {
		d.insert(key, value)
	}
}

func (d *document) rewrite(statement config.Statement, value any) {
	old := d.text[statement.Start:statement.End]
	indent := old[:len(old)-len(strings.TrimLeft(old, " \t"))]
	d.text = d.text[:statement.Start] + indent + assignment(statement.Key[len(statement.Table):], value) + tail(old) + d.text[statement.End:]
}

// tail returns what follows a statement's value: its comment and its line end.
// A comment starts at the first # before which the statement is complete.
func tail(statement string) string {
	end := len(statement)
	for i, char := range statement {
		if char != '#' {
			continue
		}
		if _, err := toml.Decode(statement[:i], new(map[string]any)); err == nil {
			end = i
			break
		}
	}
	return statement[len(strings.TrimRight(statement[:end], " \t\r\n")):]
}

// insert adds key after the last statement of its own table or provider, else under a new heading.
func (d *document) insert(key config.Key, value any) {
	newline := "\n"
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	if d.text != "" && !strings.HasSuffix(d.text, "\n") {
		d.text += newline
	}
	heading := key[:min(len(key)-1, 2)]
	table, offset, nearest := config.Key{}, d.afterOpeningComment(), -1
	for _, statement := range config.Statements(d.text) {
		shared := statement.Key.Shared(key)
		if statement.Table.Shared(key) == len(statement.Table) && shared >= max(nearest, len(heading)) {
			table, offset, nearest = statement.Table, statement.End, shared
		}
	}
	if nearest < 0 && len(heading) > 0 {
		if d.text != "" {
			d.text += newline
		}
		d.text += "[" + heading.String() + "]" + newline
		table, offset = heading, len(d.text)
	}
	d.text = d.text[:offset] + assignment(key[len(table):], value) + newline + d.text[offset:]
}

// afterOpeningComment returns where the blank line ends that sets a comment on the whole file apart, or 0.
func (d *document) afterOpeningComment() int {
	offset := 0
	for line := range strings.Lines(d.text) {
		if offset += len(line); strings.TrimSpace(line) == "" {
			return offset
		} else if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return 0
		}
	}
	return offset
}

func assignment(key config.Key, value any) string { return key.String() + " = " + Literal(value) }

// At returns what key names inside a table, or nil.
func At(value any, key config.Key) any {
	for _, name := range key {
		inner, _ := value.(map[string]any)
		value = inner[name]
	}
	return value
}

// with returns an inline table with key set to value, or removed.
func with(old any, key config.Key, value any) any {
	if len(key) == 0 {
		return value
	}
	table, isTable := old.(map[string]any)
	if !isTable {
		table = map[string]any{}
	}
	if table[key[0]] = with(table[key[0]], key[1:], value); table[key[0]] == nil {
		delete(table, key[0])
	}
	return table
}
