package settings

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/BurntSushi/toml"

	"kumi/lib/config"
	"kumi/lib/exit"
)

// IsList reports whether key names a list. A param is none, though it takes one: it takes anything.
func IsList(key config.Key) bool {
	setting, _ := config.Lookup(key)
	var users config.File
	return setting != nil && users.Check(*setting, key, []any{}) == nil && users.Check(*setting, key, false) != nil
}

// Add checks an item, saves it at the end of a list that lacks it, and returns the list's key.
func (f *File) Add(ctx context.Context, typedKey, typedItem string) (config.Key, error) {
	key, setting, err := keyToSave(typedKey, typedItem)
	if err != nil {
		return nil, err
	}
	// Text comes first, so that the pattern true, or one in quotes, is saved as typed.
	item := any(typedItem)
	if number, isNumber := parseValue(typedItem).(int64); isNumber && f.Check(setting, key, []any{item}) != nil {
		item = number
	}
	if err := f.Check(setting, key, []any{item}); err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot add that to %s, which %w", key, err)
	}
	if !IsList(key) {
		return nil, exit.Errorf(exit.Usage, "%s is not a list; use kumi config set", key)
	}
	return key, f.change(ctx, func(doc *document) error {
		old := At(doc.table, key)
		items, isList := old.([]any)
		if old != nil && !isList {
			return exit.Errorf(exit.Config, "%s is %s in the file, which is no list; replace it with kumi config set", key, Literal(old))
		}
		if !slices.Contains(items, item) {
			doc.add(key, items, item)
		}
		return nil
	})
}

// add puts item after items. A list written over several lines keeps them, and its comments.
func (d *document) add(key config.Key, items []any, item any) {
	for _, statement := range config.Statements(d.text) {
		old := d.text[statement.Start:statement.End]
		if !slices.Equal(statement.Key, key) {
			continue
		}
		if open := strings.TrimSuffix(old, "]"+pairIn(old).after); strings.Contains(open, "\n") {
			d.text = d.text[:statement.Start] + extended(open, item) + d.text[statement.Start+len(open):]
			return
		}
	}
	d.set(key, append(items, item))
}

// extended adds an item to the text of a list up to its closing bracket.
func extended(open string, item any) string {
	closed := func(text string) string {
		var table map[string]any
		if _, err := toml.Decode(strings.ToValidUTF8(strings.TrimSuffix(text, "\r"), "")+"\n]", &table); err != nil {
			return ""
		}
		return Literal(table)
	}
	whole := closed(open)
	lastEnds := sort.Search(len(open), func(i int) bool { return closed(open[:i]) == whole })
	if closed(open+" 0") == "" {
		open = open[:lastEnds] + "," + open[lastEnds:]
	}
	lastLine := strings.LastIndex(open, "\n") + 1
	if lastLine <= lastEnds {
		return strings.TrimRight(open, " ") + " " + Literal(item)
	}
	indent := "  "
	if start := strings.LastIndex(open[:lastEnds], "\n") + 1; start > 0 {
		indent = open[start : len(open)-len(strings.TrimLeft(open[start:], " \t"))]
	}
	newline := open[len(strings.TrimSuffix(open[:lastLine-1], "\r")):lastLine]
	return open[:lastLine] + indent + Literal(item) + "," + newline + open[lastLine:]
}
