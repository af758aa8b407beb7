package config

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"kumi/lib/wire"
)

// Settings is what the files and the environment say, the strongest winning.
type Settings struct {
	Model     string
	Aliases   map[string]string
	Providers map[string]*Provider
	Offline   bool
	Retries   int
	// IdleTimeout is how many seconds a provider may send nothing but keep-alives.
	IdleTimeout float64
	// History is whether llm hands what it shows on a terminal to chat.
	History        bool
	EmbeddingModel string
	// Catalogue is the address of the list of models' limits and prices.
	Catalogue  string
	Compaction Compaction
	// Name is what the agent calls itself.
	Name     string
	Agent    Agent
	MCP      MCP
	Channels Channels
	Browse   Browse
	Recall   Recall
	// Media holds what [media] says, by key.
	Media map[string]string
	// Services holds what is set for each, and SearchService names the one that search uses.
	Services      map[string]*Provider
	SearchService string
	// Values lists every setting as it was read, the weakest first.
	Values []Value
	// Project is the nearest .kumi folder, if any, trusted or not.
	Project string
	// ProjectFiles is the content of its files as it was trusted, by path within it.
	ProjectFiles map[string][]byte
	// Digest is the hash of those.
	Digest string

	// prices holds the parts that are set, by PROVIDER/MODEL.
	prices  map[string]map[string]float64
	chromas map[string]Chroma
	wikiDir string
	// inProject is set while a project's file is read.
	inProject bool
}

// Compaction says when a conversation is summarised: at Ratio of the model's context, all but the last Keep messages.
type Compaction struct {
	Ratio float64
	Keep  int
}

// Value is one setting, and the file or variable that it came from.
type Value struct {
	Key    Key
	Value  any
	Source string
}

// Key is the path of a setting, such as providers, work, base_url.
type Key []string

// Setting is a kind of setting. A * in its Pattern stands for a name that the user chooses.
type Setting struct {
	Pattern string
	// Text is set if the value is a string, and so needs no quotes on a command line.
	Text  bool
	store func(s *Settings, key Key, value any) error
}

// Known lists every setting.
var Known = append([]Setting{
	text("model", func(s *Settings, _ Key, v string) { s.Model = v }),
	text("aliases.*", func(s *Settings, k Key, v string) { s.Aliases[k[1]] = v }),
	text("embedding_model", func(s *Settings, _ Key, v string) { s.EmbeddingModel = v }),
	truth("offline", func(s *Settings, _ Key, v bool) { s.Offline = v }),
	truth("history", func(s *Settings, _ Key, v bool) { s.History = v }),
	count("retries", func(s *Settings, _ Key, v int) { s.Retries = v }),
	seconds("idle_timeout", func(s *Settings) *float64 { return &s.IdleTimeout }),
	address("catalogue", func(s *Settings, _ Key, v string) { s.Catalogue = v }),
	number("compaction.ratio", "a number above 0, and at most 1", func(s *Settings, _ Key, v float64) bool {
		s.Compaction.Ratio = v
		return v > 0 && v <= 1
	}),
	count("compaction.keep", func(s *Settings, _ Key, v int) { s.Compaction.Keep = v }),
	price("input"), price("output"), price("cached"), price("cache_write"),
	text("providers.*.api", func(s *Settings, k Key, v string) { s.provider(k[1]).API = v }),
	address("providers.*.base_url", func(s *Settings, k Key, v string) { s.provider(k[1]).BaseURL = v }),
	text("providers.*.region", func(s *Settings, k Key, v string) { s.provider(k[1]).Region = v }),
	text("providers.*.project", func(s *Settings, k Key, v string) { s.provider(k[1]).Project = v }),
	variable("providers.*.key_env", func(s *Settings, k Key, v string) { s.provider(k[1]).KeyEnv = v }),
	text("providers.*.key_command", func(s *Settings, k Key, v string) { s.provider(k[1]).KeyCommand = v }),
	truth("providers.*.text_tools", func(s *Settings, k Key, v bool) { s.provider(k[1]).TextTools = v }),
	count("providers.*.context", func(s *Settings, k Key, v int) { s.provider(k[1]).Context = v }),
	{"providers.*.headers.*", true, func(s *Settings, k Key, v any) error {
		value, ok := v.(string)
		if !ok || strings.ContainsFunc(value, unicode.IsControl) || strings.ContainsFunc(k[3], func(r rune) bool { return r <= ' ' || r > '~' || r == ':' }) {
			return errors.New("must be one line of text in quotes, under a name with no space or colon")
		}
		headers := s.provider(k[1]).Headers
		maps.DeleteFunc(headers, func(name, _ string) bool { return strings.EqualFold(name, k[3]) }) // or chance would choose between two spellings
		headers[k[3]] = value
		return nil
	}},
	{"providers.*.params.*", false, func(s *Settings, k Key, v any) error {
		if number, isNumber := v.(float64); isNumber && !isFinite(number) {
			return errors.New("must be a finite number, or text in quotes")
		}
		s.provider(k[1]).Params[k[3]] = v
		return nil
	}},
}, slices.Concat(agentSettings(), serviceSettings(), searchSettings(), mediaSettings(), mcpSettings(), browseSettings(), chromaSettings(), wikiSettings(), channelSettings())...)

func defaults() *Settings {
	return &Settings{
		Aliases: map[string]string{}, Media: map[string]string{}, Providers: map[string]*Provider{}, Services: map[string]*Provider{}, prices: map[string]map[string]float64{},
		Retries: 3, IdleTimeout: 600, History: true, Catalogue: "https://models.dev/api.json", Compaction: Compaction{Ratio: 0.75, Keep: 5},
		Agent:    Agent{Mode: wire.ModeAsk, MaxSteps: 200, Patience: 300},
		MCP:      MCP{Idle: 600, StartTimeout: 60, Timeout: 300},
		Browse:   Browse{Idle: 1800},
		Recall:   Recall{Memory: 600, Wiki: 800},
		chromas:  map[string]Chroma{},
		Channels: Channels{ApproveTimeout: 120, Replies: map[string]*Reply{}, Attempts: 4, Backoff: 5, Idle: 300, MaxQueue: 10000},
	}
}

func (s *Settings) provider(name string) *Provider {
	if s.Providers[name] == nil {
		s.Providers[name] = &Provider{Headers: map[string]string{}, Params: map[string]any{}}
	}
	return s.Providers[name]
}

// IsTable reports whether key names a table of settings.
func IsTable(key Key) bool {
	_, isTable := Lookup(key)
	return isTable
}

// Lookup returns the setting that key names, or reports that key is a table of settings.
func Lookup(key Key) (_ *Setting, isTable bool) {
	for i := range Known {
		pattern := strings.Split(Known[i].Pattern, ".")
		if len(key) <= len(pattern) && slices.EqualFunc(pattern[:len(key)], key, func(part, name string) bool { return part == "*" || part == name }) {
			if len(key) < len(pattern) {
				return nil, true
			}
			return &Known[i], false
		}
	}
	return nil, false
}
