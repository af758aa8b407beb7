package servers

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// UserFile returns the path of the user's definitions.
func UserFile() (string, error) { return dirs.Config(config.MCPFile) }

// Catalogue is every server that is defined for the working directory.
type Catalogue struct {
	settings *config.Settings
	entries  map[string]Entry
}

// Load reads the user's mcp.json, the trusted project's over that, and a session's own entries over both.
func Load(settings *config.Settings, session map[string]wire.JSON) (*Catalogue, error) {
	user, project, err := filesInForce(settings)
	if err != nil {
		return nil, err
	}
	own := &File{}
	for _, name := range slices.Sorted(maps.Keys(session)) {
		own.Entries = append(own.Entries, Entry{Name: Name(name), Spelt: name, file: own, value: gjson.ParseBytes(session[name])})
	}
	c := &Catalogue{settings, make(map[string]Entry, len(user.Entries))}
	for _, file := range []*File{user, project, own} {
		for _, entry := range file.Entries {
			entry.repeated = c.entries[entry.Name].file == file
			c.entries[entry.Name] = entry
		}
	}
	return c, nil
}

func filesInForce(settings *config.Settings) (user, project *File, _ error) {
	path, err := UserFile()
	if err != nil {
		return nil, nil, err
	}
	user, err = Read(path)
	if err != nil {
		return nil, nil, err
	}
	project, err = Parse(filepath.Join(settings.Project, config.MCPFile), settings.ProjectFiles[config.MCPFile])
	if err != nil {
		return nil, nil, err
	}
	project.root = filepath.Dir(settings.Project)
	return user, project, nil
}

// Names returns the names of those that are not disabled, in order.
func (c *Catalogue) Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.entries)), func(name string) bool { return c.entries[name].Disabled() })
}

// All returns those that are not disabled in the order of their names, also those with an Err.
func (c *Catalogue) All() []Server {
	var all []Server
	for _, name := range c.Names() {
		all = append(all, c.entries[name].resolve(c.settings))
	}
	return all
}

// Find returns the one of that name, or else its Err, or an error that names those there are.
// A server has one name only, so that no other spelling gets past a rule about it.
func (c *Catalogue) Find(name string) (Server, error) {
	entry, found := c.entries[name]
	switch {
	case found && entry.Disabled():
		return Server{}, entry.faultf(exit.Config, entry.value, "it is disabled; enable it there")
	case found:
		server := entry.resolve(c.settings)
		return server, server.Err
	}
	names := c.Names()
	if len(names) == 0 {
		return Server{}, exit.Errorf(exit.Usage, "there is no server %q, nor any other; define one with mcp-bridge add or mcp-bridge import", name)
	}
	return Server{}, exit.Errorf(exit.Usage, "there is no server %q; the servers are %s", name, strings.Join(names, ", "))
}
