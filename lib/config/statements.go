package config

import (
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// Statement is one table heading or assignment in a settings file.
type Statement struct {
	// Key is the whole path of what is assigned, and Table the heading above it.
	// For a heading, the two are the same.
	Key, Table Key
	Heading    bool
	// Start and End bound its lines, as offsets in the text.
	Start, End int
}

// Statements splits valid TOML into its statements. The library keeps no
// positions, so it is given more lines until they parse.
func Statements(text string) []Statement {
	var statements []Statement
	var table Key
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		var ignored map[string]any
		parsed, err := toml.Decode(text[start:end], &ignored)
		if err != nil {
			continue
		}
		if keys := parsed.Keys(); len(keys) > 0 {
			// An inline table lists its members too, in no fixed order.
			own := Key(slices.MinFunc(keys, func(a, b toml.Key) int { return len(a) - len(b) }))
			statement := Statement{Key: slices.Concat(table, own), Table: table, Start: start, End: end}
			if strings.HasPrefix(strings.TrimSpace(text[start:end]), "[") {
				table = own
				statement.Key, statement.Table, statement.Heading = own, own, true
			}
			statements = append(statements, statement)
		}
		start = end
	}
	return statements
}

// Shared returns how many leading parts two keys have in common.
func (k Key) Shared(other Key) int {
	n := 0
	for n < len(k) && n < len(other) && k[n] == other[n] {
		n++
	}
	return n
}

// lineOf returns the first line that sets key, or the table that holds it.
func lineOf(text string, key Key) int {
	start, most := 0, 0
	for _, statement := range Statements(text) {
		if shared := statement.Key.Shared(key); shared > most {
			start, most = statement.Start, shared
		}
	}
	return 1 + strings.Count(text[:start], "\n")
}
