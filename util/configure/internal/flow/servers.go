package flow

import (
	"errors"
	"slices"
	"strings"

	"kumi/lib/wire"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

var listServers = call.Of("mcp-bridge definitions").Quietly()

type definitions struct {
	Servers []wire.MCPDefinition `json:"servers"`
}

func (s *session) definedServers() ([]wire.MCPDefinition, error) {
	var defined definitions
	err := s.do("Reading the servers", listServers.Into(&defined))
	return defined.Servers, err
}

func (s *session) serversMenu() (screen.List, error) {
	all, err := s.definedServers()
	list := screen.List{Page: screen.Page{Title: "MCP servers"}}
	for _, defined := range all {
		item := screen.Item{Label: defined.Name, Detail: defined.Target, Do: func() error { return s.openServer(defined.Name, defined.Project) }}
		if defined.Project {
			item.Label += " (project)"
		}
		if defined.Disabled {
			item.Detail = "disabled: " + item.Detail
		} else if defined.Error != "" {
			item.Detail = "unusable: " + item.Detail
		}
		list.Items = append(list.Items, item)
	}
	list.Items = append(list.Items,
		screen.Item{Label: "Add a server…", Do: func() error { return s.addServer(all) }},
		screen.Item{Label: "Import…", Detail: "from Claude, Cursor, VS Code, Codex and hooman", Do: s.importServers})
	return list, err
}

// withChange gives mcp-bridge a change on stdin, since it may hold a token.
func withChange(c call.Call, change wire.MCPChange) call.Call {
	encoded, _ := wire.Encode(change) // texts always encode
	c.Stdin = string(encoded)
	return c.With("--stdin").Quietly()
}

func (s *session) addServer(others []wire.MCPDefinition) error {
	const title = "Add a server"
	var name, target string
	err := inTurn(func() error {
		page := screen.Page{Title: title, Text: "Which command starts it, or what is its address? Tokens are better given afterwards, as variables or headers."}
		return s.Ask(screen.Question{Page: page, Value: target, Hint: "npx -y some-server, or https://mcp.example.com/mcp"}, func(typed string) error {
			target = typed
			return nil
		})
	}, func() error {
		return s.Ask(screen.Question{Page: screen.Page{Title: title, Text: "What should it be called?"}, Value: name, Hint: "one word, such as files"}, func(typed string) error {
			if name = typed; slices.ContainsFunc(others, func(other wire.MCPDefinition) bool { return other.Name == name && !other.Project }) {
				return errors.New("there is a server of that name; choose another")
			}
			return s.change("Saving", withChange(call.Of("mcp-bridge add", name), wire.MCPChange{Target: target}), "Added "+name)
		})
	})
	if err != nil {
		return err
	}
	return s.openServer(name, false)
}

func (s *session) importServers() error {
	var found struct {
		Added []wire.MCPDefinition `json:"added"`
	}
	// With a broken file it fails, and finds the rest.
	if err := s.Report(s.do("Looking for servers", call.Of("mcp-bridge import --dry-run").Into(&found))); err != nil {
		return err
	}
	if len(found.Added) == 0 {
		s.Warn("There is no new server to import")
		return nil
	}
	lines := []string{"Import " + count(len(found.Added), "server") + "?", ""}
	for _, server := range found.Added {
		lines = append(lines, server.Name+": "+server.Target)
	}
	if err := s.Confirm(screen.Page{Title: "Import", Text: strings.Join(lines, "\n")}, "import"); err != nil {
		return err
	}
	return s.change("Importing", call.Of("mcp-bridge import").Quietly(), "Imported "+count(len(found.Added), "server"))
}
