// Package settings changes a settings file, the user's or a project's.
//
// It edits the text and does not encode it anew, since the comments and the
// order are the user's. The result is parsed before it is saved.
package settings

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"kumi/lib/config"
	"kumi/lib/exit"
)

// ParseKey reads a key as people type it: a name with dots, such as llama.cpp, needs no quotes.
func ParseKey(typed string) (config.Key, config.Setting, error) {
	if key, setting := exactKey(typed); setting != nil {
		return key, *setting, nil
	}
	// The last patterns are the longest, and the name of a param may be that of a setting.
	for _, setting := range slices.Backward(config.Known) {
		pattern := "^(" + strings.NewReplacer(".", `)\.(`, "*", ".+?").Replace(setting.Pattern) + ")$"
		if parts := regexp.MustCompile(pattern).FindStringSubmatch(typed); parts != nil {
			for i := range parts {
				parts[i] = strings.Trim(parts[i], `"'`)
			}
			if len(parts) == 5 && parts[3] == "params" && !strings.HasSuffix(typed, `"`) {
				parts = append(parts[:4], strings.Split(parts[4], ".")...)
			}
			return parts[1:], setting, nil
		}
	}
	key := config.Key(strings.Split(typed, "."))
	if config.IsTable(key) {
		return nil, config.Setting{}, exit.Errorf(exit.Usage, "%s is a table; name a setting in it, as kumi config list does", key)
	}
	return nil, config.Setting{}, exit.Errorf(exit.Usage, "%w", config.Unknown(key))
}

// exactKey reads a key in TOML's own spelling, in which a name can hold any character.
func exactKey(typed string) (config.Key, *config.Setting) {
	statements := config.Statements(typed + " = 0")
	if len(statements) != 1 || statements[0].Heading {
		return nil, nil
	}
	setting, _ := config.Lookup(statements[0].Key)
	return statements[0].Key, setting
}

// Set checks a value, saves it, and returns its key.
func (f *File) Set(ctx context.Context, typedKey, typedValue string) (config.Key, error) {
	key, setting, err := keyToSave(typedKey, typedValue)
	if err != nil {
		return nil, err
	}
	value := any(typedValue)
	if !setting.Text {
		value = parseValue(typedValue)
	}
	if holdsNull(value) {
		return nil, exit.Errorf(exit.Usage, "TOML has no null; unset %s, or pass the value with -o", key)
	}
	if err := f.Check(setting, key, value); err != nil {
		return nil, exit.Errorf(exit.Usage, "%s %w", key, err)
	}
	err = f.change(ctx, func(doc *document) error {
		key = doc.spelling(key)
		doc.set(key, value)
		return nil
	})
	return key, err
}

func keyToSave(typedKey, typedValue string) (config.Key, config.Setting, error) {
	if !utf8.ValidString(typedKey) || !utf8.ValidString(typedValue) {
		return nil, config.Setting{}, exit.Errorf(exit.Usage, "TOML holds only UTF-8, which the key or the value is not; nothing was saved")
	}
	return ParseKey(typedKey)
}

// parseValue reads TOML, else JSON's way of writing a table, else plain text. What TOML would drop as a comment makes it text.
func parseValue(typed string) any {
	var table map[string]any
	if _, err := toml.Decode("value = "+typed, &table); err == nil && len(table) == 1 && strings.TrimSpace(pairIn("value = "+typed).after) == "" {
		return table["value"]
	}
	if value, ok := fromJSON(typed); ok {
		return value
	}
	return typed
}

// Unset removes a key and all below it, known or not.
func (f *File) Unset(ctx context.Context, typedKey string) error {
	found := false
	err := f.change(ctx, func(doc *document) error {
		key, _ := exactKey(typedKey)
		if key = doc.spelling(key); key == nil || At(doc.table, key) == nil {
			key = find(doc.table, strings.ReplaceAll(typedKey, `"`, ""))
		}
		if found = key != nil; found {
			doc.set(key, nil)
		}
		return nil
	})
	if err == nil && !found {
		_, _, err = ParseKey(typedKey) // a setting that is not set is as wanted, but a typo is not
	}
	return err
}

// find returns the key in table that typed spells.
func find(table map[string]any, typed string) config.Key {
	for name, value := range table {
		if name == typed {
			return config.Key{name}
		}
		inner, _ := value.(map[string]any)
		if rest, below := strings.CutPrefix(typed, name+"."); below {
			if key := find(inner, rest); key != nil {
				return append(config.Key{name}, key...)
			}
		}
	}
	return nil
}
