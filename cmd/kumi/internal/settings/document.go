package settings

import (
	"maps"
	"slices"
	"strings"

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
		if inside := key[len(statement.Key):]; len(inside) > 0 || value != nil {
			written := pairIn(d.text[statement.Start:statement.End])
			written.value = setIn(written.value, inside, value)
			d.text = d.text[:statement.Start] + written.String() + d.text[statement.End:]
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

// spelling returns key with a header's name in the case that the file has it in.
func (d *document) spelling(key config.Key) config.Key {
	if len(key) == 4 && key[2] == "headers" {
		headers, _ := At(d.table, key[:3]).(map[string]any)
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(headers))) { // of two, the last counts
			if strings.EqualFold(name, key[3]) {
				return config.Key{key[0], key[1], key[2], name}
			}
		}
	}
	return key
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
	d.text = d.text[:offset] + key[len(table):].String() + " = " + Literal(value) + newline + d.text[offset:]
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

// At returns what key names inside a table, or nil.
func At(value any, key config.Key) any {
	for _, name := range key {
		inner, _ := value.(map[string]any)
		value = inner[name]
	}
	return value
}
