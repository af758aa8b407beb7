// Package models is the agent's own llm. It names models, and makes the calls that programs in the shell ask for.
package models

import (
	"context"
	"sync"

	"kumi/cmd/agent/internal/limits"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/schemas"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Models starts llm on first use, since most tasks never need it. It is safe for concurrent use.
type Models struct {
	Meter *limits.Meter

	mu  sync.Mutex
	llm *sibling.Coprocess
}

func (m *Models) do(ctx context.Context, kind string, body, result any, onEvent func(rpc.Line) error) error {
	m.mu.Lock()
	var err error
	if m.llm != nil && m.llm.Ended() {
		_ = m.llm.Close() // however it ended, a new one takes over
		m.llm = nil
	}
	if m.llm == nil {
		var flags []string
		if m.Meter.Cost > 0 {
			flags = []string{"--usage"} // which lets it download a price
		}
		m.llm, err = sibling.Start("llm", nil, flags...)
	}
	llm := m.llm
	m.mu.Unlock()
	if err != nil {
		return err
	}
	return llm.Do(ctx, kind, body, result, onEvent)
}

// Resolve returns the model that a name stands for. Under a limit on cost, it must have a price.
func (m *Models) Resolve(ctx context.Context, request wire.Resolve) (wire.Model, error) {
	var resolved wire.Resolved
	err := m.do(ctx, "resolve", request, &resolved, nil)
	if err == nil && m.Meter.Cost > 0 && resolved.Model.Price == nil {
		err = exit.Errorf(exit.Config, wire.NoPrice, resolved.Model.ID)
	}
	return resolved.Model, err
}

// Schema checks one before a turn's work is spent on it, and returns it as JSON Schema. A string is a list of fields.
func (m *Models) Schema(ctx context.Context, given wire.JSON) (_ wire.JSON, err error) {
	text := string(given)
	if given.Kind() == '"' {
		text = wire.Unquoted(given)
	}
	if given, err = schemas.Parse("the schema", text); err != nil {
		return nil, err
	}
	return given, m.do(ctx, "schema", wire.Turn{Schema: given}, nil, nil)
}

// Close ends llm, if it was started.
func (m *Models) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.llm == nil {
		return nil
	}
	return m.llm.Close()
}
