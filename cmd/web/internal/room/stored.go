package room

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/gitdiff"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// PinnedKey is the key of chat's meta that marks a conversation for the top of the list.
const PinnedKey = "pinned"

// Create makes a conversation: an agent's if it has a workspace.
func (h *Hub) Create(ctx context.Context, workspace string) (*Room, error) {
	var opened wire.Opened
	if err := programs.Reader.Once(ctx, "open", wire.Open{Create: true}, &opened, nil); err != nil {
		return nil, err
	}
	room, err := h.Room(opened.Name)
	if err == nil && workspace != "" {
		err = room.keep(ctx, wire.WorkspaceKey, workspace)
	}
	return room, err
}

func (r *Room) run(ctx context.Context, data any, args ...string) error {
	return programs.In("", nil).Ask(ctx, data, "chat", append([]string{"--conversation=" + r.Name}, args...)...)
}

// runLocked is run for a command that would wait as long as another program has the conversation.
func (r *Room) runLocked(ctx context.Context, data any, args ...string) error {
	if err := r.withChat(ctx, func(*sibling.Coprocess) error { return nil }); err != nil {
		return err
	}
	return r.run(ctx, data, args...)
}

func (r *Room) keep(ctx context.Context, key, value string) error {
	return r.run(ctx, nil, "meta", "set", "--", key, value)
}

// Rename sets the title. With none, it is the first question again.
func (r *Room) Rename(ctx context.Context, title string) error {
	return r.keep(ctx, "title", strings.Join(strings.Fields(title), " "))
}

// Pin puts the conversation at the top of the list, or back in its place.
func (r *Room) Pin(ctx context.Context, pinned bool) error {
	return r.keep(ctx, PinnedKey, map[bool]string{true: "true"}[pinned])
}

// Fork copies the conversation.
func (r *Room) Fork(ctx context.Context) (fork *Room, err error) {
	var made struct {
		Dir   string `json:"dir"`
		Title string `json:"title"`
	}
	if err := r.whenIdle(func() error {
		if err := r.release(false); err != nil {
			return err
		}
		return cmp.Or(r.run(ctx, &made, "title"), r.runLocked(ctx, &made, "fork"))
	}); err != nil {
		return nil, err
	}
	if fork, err = r.hub.Room(filepath.Base(made.Dir)); err != nil {
		return nil, err
	}
	live := r.Live()
	return fork, cmp.Or(fork.Rename(ctx, made.Title+" (fork)"), fork.Pin(ctx, false), fork.Choose(ctx, live.Model, live.Mode))
}

// Delete removes the conversation for good, and ends its shell.
func (r *Room) Delete(ctx context.Context) error {
	return r.whenIdle(func() error {
		_ = r.release(true) // nothing that it failed to store is wanted
		err := r.run(ctx, nil, "rm", "--", r.Name)
		if err == nil {
			r.change(func(s *state) { *s = state{} })
		}
		return err
	})
}

// Changed returns what an agent's last turn changed, by its checkpoints.
func (r *Room) Changed(ctx context.Context) ([]gitdiff.Part, error) {
	var diff wire.Text
	err := programs.In("", nil).Ask(ctx, &diff, "agent", "diff", "--session="+r.Name)
	parts := gitdiff.Split(diff.Text)
	if slices.ContainsFunc(parts, func(part gitdiff.Part) bool { return filepath.IsAbs(part.Path) }) { // it changed several folders
		workspace, _ := r.workspace(ctx)
		for i := range parts {
			parts[i].Path = strings.TrimPrefix(parts[i].Path, workspace+"/")
		}
	}
	return parts, err
}
