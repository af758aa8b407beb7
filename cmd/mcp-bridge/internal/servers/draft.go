package servers

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/wire"
)

// Draft is a server as a command line gives it. Its errors quote no value, which may be a token.
type Draft struct {
	Name, Transport string
	// Command, with its arguments, or else URL.
	Command  []string
	URL, Cwd string
	// Env holds NAME=VALUE, or NAME for the caller's, and Headers NAME: VALUE.
	Env, Headers []string
}

// standardEntry is written in the dialect that most clients read.
type standardEntry struct {
	Type    string            `json:"type,omitzero"`
	Command string            `json:"command,omitzero"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	Cwd     string            `json:"cwd,omitzero"`
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Entry checks the draft, and makes its paths mean the same wherever the store's servers are used.
func (d Draft) Entry(store Store) (Entry, error) {
	if Name(d.Name) != d.Name || d.Name == "" || len(d.Name) > maxName {
		return Entry{}, fmt.Errorf("a name is one word of letters, digits, _, - and ., of at most %d bytes, that starts with neither of the last two", maxName)
	}
	if len(d.Command) == 0 && d.URL == "" {
		return Entry{}, errNoTarget
	}
	written, err := d.written(store, len(d.Command) == 0, nil)
	if err != nil {
		return Entry{}, err
	}
	encoded, err := wire.Encode(written)
	return Entry{Name: d.Name, Spelt: d.Name, file: &File{}, value: gjson.ParseBytes(encoded)}, err
}

var errNoTarget = errors.New("give a URL that starts with https:// or http://, or a command after --")

// SetTarget takes a URL, or a command as one line.
func (d *Draft) SetTarget(line string) (err error) {
	line = strings.TrimSpace(line)
	if scheme, _, isURL := strings.Cut(line, "://"); isURL && !strings.ContainsAny(scheme, " \t/") {
		d.URL, d.Command = line, nil
		return nil
	}
	d.URL = ""
	d.Command, err = splitLine(line)
	return err
}

// written leaves the words of the command alone that an entry has already, since they were not typed here.
func (d Draft) written(store Store, isRemote bool, already []string) (written standardEntry, err error) {
	written = standardEntry{Type: d.Transport, Env: map[string]string{}, Headers: map[string]string{}}
	switch {
	case !utf8.ValidString(strings.Join(slices.Concat(d.Command, d.Env, d.Headers, []string{d.URL, d.Cwd}), " ")):
		err = errors.New("an argument is not UTF-8, which JSON cannot hold")
	case isRemote:
		err = d.remote(&written)
	default:
		err = d.local(&written, store, already)
	}
	return written, err
}

func (d Draft) remote(written *standardEntry) error {
	switch written.URL = d.URL; {
	case d.URL != "" && !isWebAddress(d.URL) && !strings.Contains(d.URL, "${"):
		return errNoTarget
	case len(d.Env) > 0 || d.Cwd != "" || d.Transport == Stdio:
		return errors.New("--env, --cwd and --transport stdio are for a command, not a URL")
	}
	for _, header := range d.Headers {
		name, value, _ := strings.Cut(header, ":")
		if value = strings.TrimSpace(value); !isHeader(name, value) || value == "" || value == "Bearer" {
			return errors.New("a --header is not 'NAME: VALUE' on one line, or its value is missing")
		}
		written.Headers[name] = value
	}
	return nil
}

func (d Draft) local(written *standardEntry, store Store, already []string) error {
	switch {
	case len(d.Command) > 0 && strings.TrimSpace(d.Command[0]) == "":
		return errors.New("the command is empty")
	case len(d.Headers) > 0 || d.Transport != "" && d.Transport != Stdio:
		return errors.New("--header and --transport http or sse are for a URL, not a command")
	}
	for _, variable := range d.Env {
		name, value, hasValue := strings.Cut(variable, "=")
		if !hasValue {
			value = "${" + name + "}"
		}
		if written.Env[name] = value; name == "" || !hasValue && !isVariableName(name) {
			return errors.New("an --env is neither NAME=VALUE nor the NAME of a variable")
		}
	}
	here, err := unix.Getwd()
	if err != nil {
		return err
	}
	if len(d.Command) > 0 {
		written.Command, written.Args = d.Command[0], d.Command[1:]
	}
	isNew := func(word string) bool { return !slices.Contains(already, word) }
	switch {
	case d.Cwd != "":
		written.Cwd = store.anchor(here, d.Cwd)
	// Else node server.js would run whatever has that name in the caller's folder.
	case slices.ContainsFunc(written.Args, func(arg string) bool { return isNew(arg) && isFileHere(arg) }) && here != store.Root:
		written.Cwd = store.anchor(here, ".")
	}
	if strings.Contains(written.Command, "/") && isNew(written.Command) && (d.Cwd == "" || isFileHere(written.Command)) {
		written.Command = store.anchor(here, written.Command)
	}
	return nil
}

func isFileHere(arg string) bool {
	info, err := os.Stat(arg)
	return err == nil && !filepath.IsAbs(arg) && strings.ContainsAny(arg, "./") && info.Mode().IsRegular()
}

// anchor returns a path that was typed in the folder here as the store's file should hold it.
func (s Store) anchor(here, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") || strings.HasPrefix(path, "${") {
		return path
	}
	if path = filepath.Join(here, path); s.Root != "" && dirs.Within(s.Root, path) {
		return "${workspaceFolder}" + strings.TrimPrefix(path, s.Root)
	}
	return path
}

// HoldsSecret reports whether the entry itself spells out something that looks like a secret.
func (e Entry) HoldsSecret() bool {
	d := e.define()
	var args []string
	for _, arg := range d.args {
		args = append(args, arg.text)
	}
	_, found := hideArguments(append(args, d.url.text))
	for _, variable := range d.env {
		found = append(found, secretsOf(variable.name, variable.text)...)
	}
	for _, header := range d.headers {
		found = append(found, secretsOf(header.name, header.text)...)
	}
	return slices.ContainsFunc(append(found, d.clientSecret.text), func(value string) bool { return value != "" && !strings.Contains(value, "$") })
}
