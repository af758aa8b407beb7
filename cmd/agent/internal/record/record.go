// Package record keeps a session with its conversation: the messages, and in
// chat's meta all else that a later agent needs to go on or to take a turn back.
package record

import (
	"context"
	"fmt"

	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// The keys in chat's meta.
const (
	Workspace    = wire.WorkspaceKey
	Parent       = wire.ParentKey
	Title        = "title"
	Model        = "model"
	System       = "system"
	Surroundings = "surroundings"
	Unmet        = "unmet"
	Shared       = "shared"
	mediaKey     = "media"
	redoKey      = "redo"
	planKey      = wire.PlanKey
	turnsKey     = "turns"
)

// Record is a chat coprocess, and the conversation that it has open, if any. It is not safe for concurrent use.
type Record struct {
	*sibling.Coprocess
	wire.Opened
	Plan  []wire.Step
	Turns []Turn
	// hasHeard is set once this process has begun a turn.
	hasHeard bool
	// values holds what is known to be stored, so that nothing is written twice.
	values map[string]string
}

// Start starts chat, and opens the conversation if one is named. A new one is left to Create.
func Start(ctx context.Context, open wire.Open) (*Record, error) {
	chat, err := sibling.Start("chat", nil)
	if err != nil {
		return nil, err
	}
	r := &Record{Coprocess: chat, values: map[string]string{}}
	if open.Conversation == "" {
		return r, nil
	}
	if err = r.Do(ctx, "open", open, &r.Opened, nil); err == nil {
		err = r.load(ctx)
	}
	if err != nil {
		_ = r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Record) load(ctx context.Context) error {
	for _, key := range []string{Workspace, Model, System, Surroundings, Unmet, Shared, mediaKey, redoKey, planKey, turnsKey, wire.KeepKey, wire.UserKey} {
		var meta wire.Meta
		if err := r.Do(ctx, "meta", wire.Meta{Key: key}, &meta, nil); err != nil {
			return err
		}
		if meta.Value != nil {
			r.values[key] = *meta.Value
		}
	}
	if err := r.Decode(planKey, &r.Plan); err != nil {
		return err
	}
	return r.Decode(turnsKey, &r.Turns)
}

// Create makes the conversation, unless one is open.
func (r *Record) Create(ctx context.Context) error {
	if r.Dir != "" {
		return nil
	}
	return r.Do(ctx, "open", wire.Open{Create: true}, &r.Opened, nil)
}

// Add stores a message, and returns its first file. Like all that stores, it
// goes through after Ctrl-C too: what happened must be on disk for the session to resume.
func (r *Record) Add(ctx context.Context, message wire.Message, remarks wire.Remarks) (string, error) {
	if len(message.Attachments) > 0 {
		if err := r.Set(ctx, mediaKey, "true"); err != nil {
			return "", err
		}
	}
	var added wire.Added
	if err := r.Do(context.WithoutCancel(ctx), "add", wire.Add{Message: message, Remarks: remarks}, &added, nil); err != nil || len(added.Files) == 0 {
		return "", err
	}
	return added.Files[0], nil
}

// HasMedia reports whether a message with an attachment has been added.
func (r *Record) HasMedia() bool { return r.values[mediaKey] != "" }

// Goal is what a turn must meet to be done.
type Goal struct {
	Check  string    `json:"check,omitzero"`
	Schema wire.JSON `json:"schema,omitzero"`
}

// SetGoal keeps the goal that has not been met yet.
func (r *Record) SetGoal(ctx context.Context, goal Goal) error {
	if goal.Check == "" && goal.Schema == nil {
		return r.Set(ctx, Unmet, "")
	}
	return r.Encode(ctx, Unmet, goal)
}

// Tell adds a notice for the model.
func (r *Record) Tell(ctx context.Context, notice string) error {
	_, err := r.Add(ctx, wire.Message{Role: wire.User, Content: notice}, wire.Remarks{Notice: true})
	return err
}

// Value returns what is kept under a key, or "".
func (r *Record) Value(key string) string { return r.values[key] }

// Decode reads a value that is JSON, if there is one.
func (r *Record) Decode(key string, into any) error {
	if r.values[key] == "" {
		return nil
	}
	if err := wire.Decode([]byte(r.values[key]), into); err != nil {
		return fmt.Errorf("the session's %s cannot be read: %w; drop it with chat -c %s meta set %[1]s ''", key, err, r.Name)
	}
	return nil
}

// Set keeps a value.
func (r *Record) Set(ctx context.Context, key, value string) error {
	if r.values[key] == value {
		return nil
	}
	if err := r.Do(context.WithoutCancel(ctx), "meta", wire.Meta{Key: key, Value: &value}, nil, nil); err != nil {
		return fmt.Errorf("cannot store the session's %s: %w", key, err)
	}
	r.values[key] = value
	return nil
}

// Encode keeps a value as JSON.
func (r *Record) Encode(ctx context.Context, key string, value any) error {
	encoded, err := wire.Encode(value)
	if err != nil {
		return err
	}
	return r.Set(ctx, key, string(encoded))
}
