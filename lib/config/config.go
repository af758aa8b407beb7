// Package config reads the settings: the user's file, a trusted project's over
// that, and the environment over both.
//
// A fault in a file stops the program. Going on with defaults, or without a
// misspelt setting, could send a prompt to a provider that the user did not choose.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/input"
)

// SettingsFile holds the settings, in the user's folder of them or in a project's.
const SettingsFile = "config.toml"

// UserFile returns the path of the user's settings.
func UserFile() (string, error) {
	if path := os.Getenv("KUMI_CONFIG"); path != "" {
		return path, nil
	}
	return dirs.Config(SettingsFile)
}

// Load reads the settings that hold in the working directory.
func Load() (*Settings, error) { return loadWith((*Settings).readProject) }

// LoadUsers reads those that hold outside any project.
func LoadUsers() (*Settings, error) { return loadWith(func(*Settings) error { return nil }) }

func loadWith(readProject func(*Settings) error) (*Settings, error) {
	s := defaults()
	path, err := UserFile()
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil && (!errors.Is(err, fs.ErrNotExist) || os.Getenv("KUMI_CONFIG") != "") {
		return nil, exit.Errorf(exit.Config, "cannot read the settings: %w; mend the file, or KUMI_CONFIG", err)
	}
	if err := s.read(path, content); err != nil {
		return nil, err
	}
	if err := readProject(s); err != nil {
		return nil, err
	}
	return s, s.readEnvironment()
}

func (s *Settings) readEnvironment() error {
	if model := os.Getenv("KUMI_MODEL"); model != "" {
		s.Model = model
		s.Values = append(s.Values, Value{Key{"model"}, model, "KUMI_MODEL"})
	}
	switch offline := os.Getenv("KUMI_OFFLINE"); strings.ToLower(offline) {
	case "":
		return nil
	case "1", "true", "yes", "on":
		s.Offline = true
	case "0", "false", "no", "off":
		s.Offline = false
	default:
		return exit.Errorf(exit.Config, "KUMI_OFFLINE is %q; set it to 1 or 0", offline)
	}
	s.Values = append(s.Values, Value{Key{"offline"}, s.Offline, "KUMI_OFFLINE"})
	return nil
}

func (s *Settings) read(path string, content []byte) error {
	if len(content) == 0 {
		return nil
	}
	text, table, err := Syntax(path, content)
	if err != nil {
		return err
	}
	if key, err := s.store(path, nil, table); err != nil {
		return exit.Errorf(exit.Config, "%s:%d: %w", path, lineOf(text, key), err)
	}
	return nil
}

// Syntax reads a settings file as text and as TOML, whatever its keys are.
func Syntax(path string, content []byte) (text string, table map[string]any, err error) {
	if text, err = input.Lines(path, content); err != nil {
		return "", nil, exit.Errorf(exit.Config, "%w", err)
	}
	// The library would keep the CRs in a text of several lines, and a shell takes one for part of a word.
	if _, err = toml.Decode(strings.ReplaceAll(text, "\r\n", "\n"), &table); err != nil {
		fault, _ := errors.AsType[toml.ParseError](err)
		if strings.HasPrefix(fault.Message, `expected value but found "`) { // and then the word, which may be a key
			fault.Message = "a value is text in quotes, a number, true or false"
		}
		return "", nil, exit.Errorf(exit.Config, "%s:%d: %s; mend that line", path, fault.Position.Line, fault.Message)
	}
	return text, table, nil
}

// store applies each setting in table, and stops at the first key that is wrong.
func (s *Settings) store(source string, parent Key, table map[string]any) (Key, error) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key, value := append(slices.Clone(parent), name), table[name]
		setting, isTable := Lookup(key)
		inner, holdsTable := value.(map[string]any)
		switch {
		case setting != nil:
			if err := setting.store(s, key, value); err != nil {
				return key, fmt.Errorf("%s %w", key, err)
			}
			s.Values = append(s.Values, Value{key, value, source})
		case isTable && holdsTable:
			if wrong, err := s.store(source, key, inner); err != nil {
				return wrong, err
			}
		case isTable:
			return key, fmt.Errorf("%s must be a table, as in [%[1]s]", key)
		case holdsTable && len(key) == 3:
			return key, fmt.Errorf("%w (a provider's name with a dot needs quotes)", Unknown(key))
		default:
			return key, Unknown(key)
		}
	}
	return nil, nil
}

// String spells the key as TOML does.
func (k Key) String() string { return toml.Key(k).String() }
