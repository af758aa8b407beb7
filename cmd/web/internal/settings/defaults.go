package settings

import (
	"context"
	"io"
	"slices"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/config"
	"kumi/lib/wire"
)

// Defaults is what a session that has not chosen gets.
type Defaults struct {
	Model string `json:"model"`
	Mode  string `json:"mode"`
}

// DefaultsIn asks the programs that decide, so that the page never shows another mode than the one that will hold.
func DefaultsIn(ctx context.Context, dir string, isAgent bool) (Defaults, error) {
	if !isAgent {
		var resolved wire.Resolved
		err := programs.Coprocess{Name: "llm", Dir: dir, Stderr: io.Discard}.Once(ctx, "resolve", nil, &resolved, nil)
		return Defaults{Model: resolved.Model.ID}, err
	}
	var session wire.Session
	err := programs.Coprocess{Name: "agent", Flags: []string{"--workspace=" + dir}, Dir: dir, Stderr: io.Discard}.Once(ctx, "set", nil, &session, nil)
	return Defaults{session.Model, session.Mode}, err
}

// Choices are what kumi has built in.
type Choices struct {
	Providers []Provider `json:"providers"`
	Modes     []Mode     `json:"modes"`
	// Features says of each whether it is on unless a setting says otherwise.
	Features []Feature `json:"features"`
}

// Provider is a built-in one.
type Provider struct {
	Name     string `json:"name"`
	Model    string `json:"model"`
	NeedsKey bool   `json:"needs_key"`
}

// Mode is one of the agent's.
type Mode struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
}

// Feature is a name in [features].
type Feature struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
	On      bool   `json:"on"`
}

// BuiltIn returns them.
func BuiltIn() (choices Choices) {
	for _, provider := range config.BuiltIn {
		choices.Providers = append(choices.Providers, Provider{provider.Name, provider.DefaultModel, !provider.KeyOptional})
	}
	for _, mode := range wire.Modes {
		choices.Modes = append(choices.Modes, Mode{mode, wire.ModeMeanings[mode]})
	}
	off := (&config.Settings{Agent: config.Agent{Mode: wire.ModeAsk}}).AgentIn("").Off
	for _, feature := range config.Features {
		choices.Features = append(choices.Features, Feature{feature, config.FeatureMeaning(feature), !slices.Contains(off, feature)})
	}
	return choices
}
