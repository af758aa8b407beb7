package servers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/wire"
)

// maxEntryBrackets keeps the indentation of an entry, which grows with the square of its depth, small.
const maxEntryBrackets = 1000

// Candidate is a server in another client's file, rewritten to mean the same in kumi's.
type Candidate struct {
	Entry
	// Skip says why it is not to be imported, and Err that this is because of a fault.
	Skip string
	Err  error
}

// Candidates reads the file at a full path for an import into the store, from the folder here.
// Unless the user has named the file, only what it declares as MCP servers counts.
func (s Store) Candidates(path, here string, named bool) ([]Candidate, error) {
	file, err := readForeign(path)
	if err != nil || file.bare && !named && filepath.Base(path) != ".mcp.json" {
		return nil, err
	}
	var candidates []Candidate
	// Claude Code keeps here, by default, the user's own servers for each folder. They come before those for all folders.
	for key, project := range file.top().Get("projects").ForEach {
		local := File{Path: path, text: file.text, plain: file.plain}
		local.take(project.Get("mcpServers"), Entry{}, func(_ string, value gjson.Result) bool { return value.IsObject() })
		for _, entry := range local.Entries {
			candidate := s.adopt(entry, key.Str)
			switch {
			case !files.Same(key.Str, here) && !files.Same(key.Str, dirs.Repository(here)):
				candidate.Skip, candidate.Err = fmt.Sprintf("it is only for %s; import it from there", key.Str), nil
			case slices.ContainsFunc(project.Get("disabledMcpServers").Array(), func(name gjson.Result) bool { return name.Str == entry.Spelt }):
				candidate.Skip, candidate.Err = "it is disabled", nil
			}
			candidates = append(candidates, candidate)
		}
	}
	folder := ProjectOf(path)
	for _, entry := range file.Entries {
		if !entry.misplaced {
			candidates = append(candidates, s.adopt(entry, folder))
		}
	}
	return candidates, nil
}

// readForeign also takes Codex's TOML, whose keys need no translation.
func readForeign(path string) (*File, error) {
	content, err := readPlain(path)
	if err != nil {
		return nil, exit.Errorf(exit.Config, "%w", err)
	}
	if !strings.EqualFold(filepath.Ext(path), ".toml") {
		return Parse(path, content)
	}
	_, table, err := config.Syntax(path, content)
	if err != nil || table["mcp_servers"] == nil {
		return &File{}, err
	}
	encoded, err := wire.Encode(map[string]any{"mcp_servers": table["mcp_servers"]})
	if err != nil {
		return nil, exit.Errorf(exit.Config, "%s has a value that JSON cannot hold; mend it", path)
	}
	file := &File{Path: path, plain: string(encoded)}
	return file, file.index()
}

// adopt rewrites what an entry took from its place: the folder that it is for, if any, its file's inputs, and VS Code's sense of http.
func (s Store) adopt(entry Entry, folder string) Candidate {
	d := entry.define()
	if brackets(entry.value.Raw) > maxEntryBrackets {
		d.fail(exit.Config, entry.value, "it has more than %d lists and objects; copy it by hand", maxEntryBrackets)
	}
	switch {
	case entry.Disabled():
		return Candidate{Entry: entry, Skip: "it is disabled"}
	case d.err != nil:
		return Candidate{entry, d.err.Error(), d.err}
	}
	inJSON := func(text string) string { quoted := wire.String(text); return string(quoted[1 : len(quoted)-1]) }
	changes := []string{"$${", "$${", "${CLAUDE_PLUGIN_ROOT}", inJSON(s.anchor(filepath.Dir(entry.file.Path), "."))}
	for _, input := range entry.inputs() {
		if reference := "${input:" + input.Get("id").Str; input.Get("default").String() != "" {
			changes = append(changes, reference+"}", inJSON(reference+":-"+input.Get("default").String()+"}"))
		}
	}
	workspace := ""
	if folder != "" && folder != s.Root {
		workspace = s.anchor(folder, ".")
		changes = append(changes, "${workspaceFolder}", inJSON(workspace), "${CLAUDE_PROJECT_DIR}", inJSON(workspace))
	}
	replacer := strings.NewReplacer(changes...)
	var members []string
	for key, value := range entry.value.ForEach {
		raw := replacer.Replace(value.Raw)
		switch name := fold(key.Str); {
		case name == "type" && d.mayBeSSE:
			continue
		case (name == "cwd" || name == "envfile") && workspace != "" && value.Str != "":
			raw = string(wire.String(s.anchor(folder, wire.Unquoted(wire.JSON(raw)))))
		}
		members = append(members, key.Raw+":"+raw)
	}
	if workspace != "" && d.transport == Stdio && !d.cwd.at.Exists() {
		members = append(members, `"cwd":`+string(wire.String(workspace)))
	}
	entry.file, entry.value = &File{}, gjson.Parse("{"+strings.Join(members, ",")+"}")
	return Candidate{Entry: entry}
}

// Import adds the candidates whose names are free, and sets Skip on the others.
func (f *File) Import(candidates []Candidate) error {
	taken := map[string]string{}
	for _, entry := range f.Entries {
		taken[entry.Name] = entry.digest()
	}
	var added []Entry
	for i := range candidates {
		switch c := &candidates[i]; {
		case c.Skip != "":
		case taken[c.Name] == "":
			taken[c.Name], added = c.digest(), append(added, c.Entry)
		case taken[c.Name] == c.digest():
			c.Skip = "it is there already"
		default:
			c.Skip = "another definition has that name"
		}
	}
	if len(added) == 0 {
		return nil
	}
	return f.Put(added...)
}
