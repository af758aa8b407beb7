package flow

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/secret"
	"kumi/lib/wire"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

// server is the page of one MCP server. Each row is saved alone, so that nothing else in the entry is touched.
type server struct {
	*session
	wire.MCPDefinition
}

func (s *session) openServer(name string, inProject bool) error {
	return s.menu(func() (screen.List, error) {
		all, err := s.definedServers()
		i := slices.IndexFunc(all, func(defined wire.MCPDefinition) bool { return defined.Name == name && defined.Project == inProject })
		if i < 0 {
			return screen.List{}, cmp.Or(err, errors.New(name+" is no longer defined"))
		}
		overridden := !inProject && slices.ContainsFunc(all, func(other wire.MCPDefinition) bool { return other.Name == name && other.Project })
		return server{s, all[i]}.page(overridden), nil
	})
}

func (v server) page(overridden bool) screen.List {
	list := screen.List{Page: screen.Page{Title: "MCP server " + v.Name, Text: "Defined in " + dirs.Abbreviate(v.Source)}}
	add := func(label, detail string, do func() error) {
		list.Items = append(list.Items, screen.Item{Label: label, Detail: detail, Do: do})
	}
	kind, pairs := variables, v.Env
	if v.Remote {
		kind, pairs = headers, v.Headers
		add("Address", v.Target, v.askTarget)
	} else {
		add("Command", v.Target, v.askTarget)
		add("Folder", cmp.Or(v.Cwd, "the workspace"), v.askFolder)
	}
	for _, pair := range pairs {
		add(pair.Name, pair.Value, func() error { return v.openPair(kind, pair) })
	}
	add("Add a "+kind.noun+"…", "", func() error { return v.addPair(kind) })
	add("Enabled", map[bool]string{false: "yes", true: "no"}[v.Disabled], func() error { return v.edit(wire.MCPChange{Disabled: new(!v.Disabled)}) })
	switch {
	case v.Disabled:
	case overridden:
		v.Warn("The project's " + v.Name + " overrides it here")
	case v.Error != "":
		v.Warn(v.Error)
	default:
		if add("Test", "list its tools", v.test); v.Remote {
			add("Log in", "in a browser, if the server wants that", v.logIn)
		}
	}
	add("Delete", "", v.remove)
	return list
}

func (v server) call(command string) call.Call {
	if v.Project {
		return call.Of(command+" --project", v.Name)
	}
	return call.Of(command, v.Name)
}

func (v server) edit(change wire.MCPChange) error {
	c := withChange(v.call("mcp-bridge edit"), change)
	c.Quiet = !v.Project // where it warns of a secret that may be committed
	return v.do("Saving", c)
}

func (v server) askTarget() error {
	page := screen.Page{Title: "MCP server " + v.Name, Text: "Which command starts it? Quote a word that has a blank in it."}
	if v.Remote {
		page.Text = "What is its address?"
	} else if strings.Contains(v.Target, config.Hidden) {
		page.Text += " What is [hidden] keeps its value."
	}
	return v.Ask(screen.Question{Page: page, Value: v.Target}, func(typed string) error { return v.edit(wire.MCPChange{Target: typed}) })
}

func (v server) askFolder() error {
	page := screen.Page{Title: "MCP server " + v.Name, Text: "In which folder does it run?"}
	return v.Ask(screen.Question{Page: page, Value: v.Cwd, Optional: true, Hint: "the workspace"}, func(typed string) error {
		if typed == v.Cwd {
			return nil
		}
		return v.edit(wire.MCPChange{Cwd: &typed})
	})
}

// pairKind is variables or headers.
type pairKind struct {
	noun, example string
	set           func(name, value string) wire.MCPChange
	unset         func(name string) wire.MCPChange
}

var (
	variables = pairKind{"variable", "API_TOKEN",
		func(name, value string) wire.MCPChange { return wire.MCPChange{Env: []string{name + "=" + value}} },
		func(name string) wire.MCPChange { return wire.MCPChange{UnsetEnv: []string{name}} },
	}
	headers = pairKind{"header", "Authorization",
		func(name, value string) wire.MCPChange { return wire.MCPChange{Headers: []string{name + ": " + value}} },
		func(name string) wire.MCPChange { return wire.MCPChange{UnsetHeaders: []string{name}} },
	}
)

func (v server) addPair(kind pairKind) error {
	var name string
	return inTurn(func() error {
		page := screen.Page{Title: "MCP server " + v.Name, Text: "What is the " + kind.noun + " called?"}
		return v.Ask(screen.Question{Page: page, Value: name, Hint: "such as " + kind.example}, func(typed string) error {
			if name = typed; strings.ContainsAny(name, "=: ") {
				return errors.New("give the name alone; its value comes next")
			}
			return nil
		})
	}, func() error { return v.askValue(kind, wire.MCPPair{Name: name}) })
}

func (v server) askValue(kind pairKind, old wire.MCPPair) error {
	question := screen.Question{
		Page:   screen.Page{Title: "MCP server " + v.Name, Text: "What is the value of " + old.Name + "? Write ${NAME} to take it from your environment at each use."},
		Value:  old.Value,
		Secret: v.Remote || secret.IsNamed(old.Name) || strings.Contains(old.Value, config.Hidden),
	}
	if strings.EqualFold(old.Name, "Authorization") {
		question.Text += " Most servers want Bearer, a blank, and a token."
	}
	if question.Secret {
		question.Hint = "it is not shown"
	}
	return v.Ask(question, func(value string) error { return v.edit(kind.set(old.Name, value)) })
}

func (v server) openPair(kind pairKind, pair wire.MCPPair) error {
	title := "MCP server " + v.Name
	return v.pick(screen.List{Page: screen.Page{Title: title, Text: pair.Name + " is " + pair.Value}, Items: []screen.Item{
		{Label: "Change its value", Do: func() error { return v.askValue(kind, pair) }},
		{Label: "Remove it", Do: func() error {
			if err := v.Confirm(screen.Page{Title: title, Text: "Remove the " + kind.noun + " " + pair.Name + "?"}, "remove it"); err != nil {
				return err
			}
			return v.edit(kind.unset(pair.Name))
		}},
	}})
}

func (v server) test() error {
	var data struct {
		Tools []struct {
			Name        string `json:"name"`
			Description string `json:"description"`
		} `json:"tools"`
	}
	if err := v.change("Asking "+v.Name+" for its tools", call.Of("mcp-bridge tools", v.Name).Into(&data).Quietly(), v.Name+" answers"); err != nil {
		return err
	}
	lines := []string{"It has " + count(len(data.Tools), "tool") + ".", ""}
	for _, tool := range data.Tools {
		purpose, _, _ := strings.Cut(strings.TrimSpace(tool.Description), "\n")
		lines = append(lines, strings.TrimSuffix(tool.Name+": "+purpose, ": "))
	}
	return v.Read(screen.Page{Title: "MCP server " + v.Name, Text: strings.Join(lines, "\n")})
}

// logIn leaves the screen, since the address to open must stay in one piece.
func (v server) logIn() error {
	login := call.Of("mcp-bridge login", v.Name).Quietly()
	login.Attended = true
	return v.change("Logging in to "+v.Name, login, "Logged in to "+v.Name)
}

func (v server) remove() error {
	page := screen.Page{Title: "MCP server " + v.Name, Text: "Delete " + v.Name + " from " + dirs.Abbreviate(v.Source) + ", with its variables and headers?"}
	if err := v.Confirm(page, "delete it"); err != nil {
		return err
	}
	return closing(v.change("Deleting", v.call("mcp-bridge remove"), "Deleted "+v.Name))
}
