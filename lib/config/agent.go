package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"kumi/lib/confine"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Agent is what [agent], [features] and [projects] say.
type Agent struct {
	Mode               string
	Allow, Deny, Hosts []string
	Ports              []int
	// Read and Write are paths for the sandbox, and PassEnv the secrets that the shell keeps.
	Read, Write, PassEnv []string
	MaxSteps             int
	// MaxCost is in US dollars; MaxTime and Patience, which is with a provider that is down, are in seconds.
	MaxCost, MaxTime, Patience float64
	// Off names the features that are turned off.
	Off []string

	// on names those that are turned on.
	on []string
	// projectMode is a trusted project's, which counts only where it is the stricter.
	projectMode string
	// own holds the user's own choices for each workspace.
	own map[string]*Agent
}

// Features are the names in [features]: the shell, the workspace, and each utility.
var Features = []string{"shell", "filesystem", "apply", "pack", "llm", "job", "agent", "plan", "show", "skills", "outside", "doc", "fetch", "search", "browse", "eyes", "hands", "mouth", "brain", "memory", "wiki", "mcp-bridge"}

// FeatureMeaning says for a person what a feature lets the agent do. It is a function so that no start-up builds the map.
func FeatureMeaning(name string) string {
	return map[string]string{
		"shell":      "any command, and not only the utilities below",
		"filesystem": "the files of the workspace",
		"apply":      "edit files",
		"pack":       "read many files at once",
		"llm":        "ask a model",
		"job":        "run commands in the background",
		"agent":      "hand tasks to subagents",
		"plan":       "keep a checklist",
		"show":       "see images and PDFs",
		"skills":     "follow skills",
		"outside":    "ask to run a command outside the sandbox",
		"doc":        "read PDF, Office and EPUB files",
		"fetch":      "read web pages",
		"search":     "search the web",
		"browse":     "drive a browser",
		"eyes":       "describe and transcribe media; needs llm",
		"hands":      "edit and make images, video and sound",
		"mouth":      "speak",
		"brain":      "reason at length; needs llm",
		"memory":     "remember facts between conversations",
		"wiki":       "keep and search pages of notes",
		"mcp-bridge": "use MCP servers",
	}[name]
}

// optIn are the features that are off until a setting turns them on.
var optIn = []string{"memory", "wiki"}

// Recall has the most tokens that the agent adds to a message from each store.
type Recall struct{ Memory, Wiki int }

// AgentIn returns the settings that hold in a workspace, whose path has no symlinks.
func (s *Settings) AgentIn(workspace string) Agent {
	agent := s.Agent
	agent.Off = slices.Concat(agent.Off, slices.DeleteFunc(slices.Clone(optIn), func(feature string) bool { return slices.Contains(agent.on, feature) }))
	if own := agent.own[workspace]; own != nil {
		agent.Allow, agent.Hosts = slices.Concat(agent.Allow, own.Allow), slices.Concat(agent.Hosts, own.Hosts)
		if own.Mode != "" {
			agent.Mode = own.Mode
		}
	}
	if Looser(agent.projectMode, agent.Mode) {
		term.Warn("a project cannot loosen the mode from %s to %s; choose that with --mode, or in your own settings", agent.Mode, agent.projectMode)
	} else if agent.projectMode != "" {
		agent.Mode = agent.projectMode
	}
	return agent
}

// Overruled reports whether a value that was read has no effect, since a stricter one wins wherever it stands.
func (s *Settings) Overruled(value Value) bool {
	if value.Key[0] == "features" {
		return value.Value == true && slices.Contains(s.Agent.Off, value.Key[1])
	}
	mode := s.Agent.Mode
	if own := s.Agent.own[filepath.Dir(s.Project)]; own != nil {
		mode = cmp.Or(own.Mode, mode)
	}
	return slices.Equal(value.Key, Key{"agent", "mode"}) && value.Source == filepath.Join(s.Project, SettingsFile) && Looser(s.Agent.projectMode, mode)
}

// Looser reports whether one mode allows more than another.
func Looser(mode, than string) bool {
	return slices.Index(wire.Modes, mode) > slices.Index(wire.Modes, than)
}

// CheckMode refuses what is no mode.
func CheckMode(mode string) error {
	if !slices.Contains(wire.Modes, mode) {
		return errors.New("must be read, ask, auto or yolo")
	}
	return nil
}

func agentSettings() []Setting {
	everywhere := func(s *Settings, _ Key) *Agent { return &s.Agent }
	settings := slices.Concat(grants("agent", everywhere), []Setting{
		text("name", func(s *Settings, _ Key, v string) { s.Name = v }),
		texts("agent.deny", `patterns, such as ["git push *"]`, func(s *Settings, _ Key) *[]string { return &s.Agent.Deny }),
		texts("agent.pass_env", `variables' names, such as ["NPM_TOKEN"]`, func(s *Settings, _ Key) *[]string { return &s.Agent.PassEnv }),
		texts("agent.read", `paths, such as ["~/notes"]`, func(s *Settings, _ Key) *[]string { return &s.Agent.Read }),
		texts("agent.write", `folders, such as ["~/scratch"]`, func(s *Settings, _ Key) *[]string { return &s.Agent.Write }),
		list("agent.ports", "ports, such as [5432]", func(s *Settings, _ Key, port int64) bool {
			s.Agent.Ports = append(s.Agent.Ports, int(port))
			return confine.CheckPort(int(port)) == nil
		}),
		count("memory.tokens", func(s *Settings, _ Key, v int) { s.Recall.Memory = v }),
		count("wiki.tokens", func(s *Settings, _ Key, v int) { s.Recall.Wiki = v }),
		atLeastOne("agent.max_steps", func(s *Settings) *int { return &s.Agent.MaxSteps }),
		amount("agent.max_cost", "US dollars", func(s *Settings) *float64 { return &s.Agent.MaxCost }),
		amount("agent.max_time", "a number of seconds", func(s *Settings) *float64 { return &s.Agent.MaxTime }),
		amount("agent.patience", "a number of seconds", func(s *Settings) *float64 { return &s.Agent.Patience }),
	})
	for _, setting := range grants("projects.*", ownChoices) {
		store := setting.store
		setting.store = func(s *Settings, key Key, value any) error {
			if s.inProject || !filepath.IsAbs(key[1]) {
				return errors.New("belongs in the user's own file, under a workspace's full path")
			}
			return store(s, key, value)
		}
		settings = append(settings, setting)
	}
	for _, feature := range Features {
		settings = append(settings, truth("features."+feature, func(s *Settings, _ Key, on bool) {
			if on {
				s.Agent.on = append(s.Agent.on, feature)
			} else { // which wins, so a project cannot turn on what the user has turned off
				s.Agent.Off = append(s.Agent.Off, feature)
			}
		}))
	}
	return settings
}

// grants are the settings that can hold for one workspace alone.
func grants(table string, agent func(*Settings, Key) *Agent) []Setting {
	return []Setting{
		{table + ".mode", true, func(s *Settings, key Key, value any) error {
			mode, _ := value.(string)
			if s.inProject {
				s.Agent.projectMode = mode
			} else {
				agent(s, key).Mode = mode
			}
			return CheckMode(mode)
		}},
		texts(table+".allow", `patterns, such as ["go test *"]`, func(s *Settings, key Key) *[]string { return &agent(s, key).Allow }),
		list(table+".hosts", `hosts' names, such as ["example.com", "*.example.org"]`, func(s *Settings, key Key, host string) bool {
			agent(s, key).Hosts = append(agent(s, key).Hosts, host)
			return confine.CheckHost(host) == nil
		}),
	}
}

func ownChoices(s *Settings, key Key) *Agent {
	workspace := filepath.Clean(key[1])
	if s.Agent.own == nil {
		s.Agent.own = map[string]*Agent{}
	}
	if s.Agent.own[workspace] == nil {
		s.Agent.own[workspace] = &Agent{}
	}
	return s.Agent.own[workspace]
}
