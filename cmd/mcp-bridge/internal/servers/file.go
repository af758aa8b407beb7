package servers

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/input"
)

// maxBrackets is far beyond any settings, and bounds the parsers' stacks.
const maxBrackets = 200_000

// File is a file of definitions, in any client's dialect. A session's has no Path.
type File struct {
	Path    string
	Entries []Entry

	// text is as written. plain has blanks for its comments and trailing commas, so their offsets agree.
	text, plain string
	// holder is the object that takes new entries, if there is one. It is the whole of a bare file.
	holder gjson.Result
	bare   bool
	// root is the folder that holds .kumi, for a project's file.
	root string
}

// Read reads a file, which is empty if it is missing.
func Read(path string) (*File, error) {
	content, err := readPlain(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, exit.Errorf(exit.Config, "%w", err)
	}
	return Parse(path, content)
}

func readPlain(path string) ([]byte, error) {
	return files.ReadPlain(path, 64<<20) // Claude Code keeps its history beside its servers
}

// Parse finds the entries in a file's content, and does not look into them.
func Parse(path string, content []byte) (*File, error) {
	f := &File{Path: path}
	return f, f.parse(content)
}

func (f *File) parse(content []byte) (err error) {
	if len(content) == 0 {
		return nil
	}
	if f.text, err = input.Lines(f.Path, content); err != nil {
		return exit.Errorf(exit.Config, "%w", err)
	}
	if f.plain, err = standard(f.text); err != nil {
		return exit.Errorf(exit.Config, "%s:%w; mend that line", f.Path, err)
	}
	if strings.TrimSpace(f.plain) == "" {
		return nil
	}
	return f.index()
}

// standard blanks comments and trailing commas. Its error starts with the number of a line.
func standard(text string) (string, error) {
	if brackets(text) > maxBrackets {
		return "", fmt.Errorf("1: it has more than %d lists and objects", maxBrackets)
	}
	// This builds no tree, as hujson does, but cannot say where a fault is.
	if plain := string(pretty.Spec([]byte(text))); len(plain) == len(text) && gjson.Valid(plain) {
		return plain, nil
	}
	// hujson wants a newline after a last comment, and a value in every file.
	plain, err := hujson.Standardize([]byte(text + "\n"))
	if err == nil {
		return string(plain[:len(text)]), nil
	}
	if plain, empty := hujson.Standardize([]byte(text + "\n0")); empty == nil && strings.TrimSpace(string(plain)) == "0" {
		return string(plain[:len(text)]), nil
	}
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	cause := errors.Unwrap(err).Error()
	if strings.HasPrefix(cause, "invalid literal") { // hujson would quote it, and it may be a token
		cause = `a value lacks its double quotes, or has a \ that should be \\`
	}
	return "", fmt.Errorf("%d: it is not JSON at column %d: %s", min(line, strings.Count(strings.TrimRight(text, "\n"), "\n")+1), column, cause)
}

func brackets(text string) int { return strings.Count(text, "[") + strings.Count(text, "{") }

func (f *File) top() gjson.Result { return gjson.Parse(f.plain) }

func (f *File) index() error {
	top := f.top()
	if !top.IsObject() {
		return exit.Errorf(exit.Config, `%s: it is not a JSON object; write {"mcpServers": {"NAME": {…}}}`, f.place(top.Index))
	}
	onlyObjects, hasStray := true, false
	for key, value := range top.ForEach {
		name := fold(key.Str)
		if name == "mcp" && value.Get("servers").Exists() {
			name, value = "servers", value.Get("servers")
		}
		switch {
		case name != "mcpservers" && name != "servers" && name != "mcp.servers":
			onlyObjects = onlyObjects && (value.IsObject() || isRemark(key.Str) || name == "inputs")
			hasStray = hasStray || isEntry(value)
		case !value.IsObject():
			return exit.Errorf(exit.Config, `%s: %s is not an object; write {"NAME": {…}} there`, f.place(key.Index), key.Str)
		default:
			f.take(value, Entry{vsCode: name != "mcpservers"}, func(name string, value gjson.Result) bool { return value.IsObject() || !isRemark(name) })
			if !f.holder.Exists() {
				f.holder = value
			}
		}
	}
	looksLikeOne := func(name string, value gjson.Result) bool { return isEntry(value) && !isRemark(name) }
	switch {
	case f.holder.Exists() && !hasStray:
	case !f.holder.Exists() && isEntry(top):
		return exit.Errorf(exit.Config, `%s: the server has no name; write {"mcpServers": {"NAME": {…}}}`, f.place(top.Index))
	case !f.holder.Exists() && hasStray && onlyObjects:
		f.holder, f.bare = top, true
		f.take(top, Entry{}, func(_ string, value gjson.Result) bool { return value.IsObject() })
	case hasStray:
		f.take(top, Entry{misplaced: true}, looksLikeOne)
	default: // perhaps under a misspelt key
		for _, value := range top.ForEach {
			if value.IsObject() {
				f.take(value, Entry{misplaced: true}, looksLikeOne)
			}
		}
	}
	return nil
}

// take makes entries, like e, of the members of an object that are wanted.
func (f *File) take(object gjson.Result, e Entry, wanted func(name string, value gjson.Result) bool) {
	for key, value := range object.ForEach {
		if wanted(key.Str, value) {
			e.Name, e.Spelt, e.file, e.value, e.start = Name(key.Str), key.Str, f, value, key.Index
			f.Entries = append(f.Entries, e)
		}
	}
}

// isRemark knows the keys that stand for comments in strict JSON.
func isRemark(key string) bool { return strings.IndexAny(key, "_$#/") == 0 }

func isEntry(value gjson.Result) bool {
	for key, member := range value.ForEach {
		if member.Type == gjson.String && (fold(key.Str) == "command" || slices.Contains(urlKeys, fold(key.Str))) {
			return true
		}
	}
	return false
}

// fold makes one of disabledTools, disabled_tools and disabled-tools.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(word))
}

func (f *File) place(offset int) string {
	if f.text == "" {
		return f.Path
	}
	return fmt.Sprintf("%s:%d", f.Path, 1+strings.Count(f.text[:offset], "\n"))
}
