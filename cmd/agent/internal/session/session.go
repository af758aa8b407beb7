// Package session is one agent at work: a conversation joined to a shell.
//
// It keeps no history. chat holds that on disk, and is sent only what is new.
// One turn, or one of the user's own requests, has the session at a time; the
// programs in its shell reach it meanwhile through the socket.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"

	"kumi/cmd/agent/internal/gate"
	"kumi/cmd/agent/internal/record"
	"kumi/cmd/agent/internal/shell"
	"kumi/cmd/agent/internal/socket"
	"kumi/cmd/agent/internal/workspace"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Session is safe for concurrent use.
type Session struct {
	*team
	audience *Audience
	socket   *socket.Socket
	queue    queue
	// defaults has the check and schema of the command line.
	defaults wire.Prompt
	// parent is set for a subagent, with its own limit on steps.
	parent       *Session
	depth, steps int
	// brief is set if the shell ends with the turn.
	brief bool

	// These belong to whoever has the session.
	record      *record.Record
	shell       *shell.Shell
	commandRuns bool
	// runningConfined is set while the shell's command is in a sandbox of its own.
	runningConfined bool
	uncovered       []string
	// media is set once the provider has refused a request that had them all.
	media *int

	mu sync.Mutex
	// era ends when the user sets another mode.
	era    context.Context
	endEra context.CancelFunc
	// wanted is what has been set; origin has the mode that the shell is in.
	wanted  wire.Set
	origin  gate.Origin
	opened  wire.Opened
	model   wire.Model
	plan    []wire.Step
	jobs    []string
	notices []notice
	shown   []wire.Attachment
	// edits go with the running call's result.
	edits *wire.Edits
}

// Start starts a session in the conversation that open names, or in a new one. Close must follow.
func Start(ctx context.Context, options Options, open wire.Open, audience *Audience, ask gate.Asker) (*Session, error) {
	startedIn, _ := workspace.Folder(".")
	kept, err := enter(ctx, &options, open)
	if err != nil {
		return nil, err
	}
	t, err := newTeam(ctx, options, gate.NewDesk(ask, audience.Emit))
	if err != nil {
		return nil, cmp.Or(err, kept.Close())
	}
	t.startedIn = startedIn
	s := &Session{team: t, brief: options.Brief, audience: audience, record: kept, wanted: options.Set, defaults: wire.Prompt{Check: options.Check, Schema: options.Schema}}
	s.wanted.Mode, s.wanted.Model = cmp.Or(options.Mode, t.Mode), cmp.Or(options.Model, kept.Value(record.Model))
	s.wanted.System = cmp.Or(options.System, new(kept.Value(record.System)))
	s.wanted.User, s.wanted.Shared = cmp.Or(kept.Value(wire.UserKey), options.User), kept.Value(record.Shared) != ""
	if options.User != "" && options.User != kept.Value(wire.UserKey) && (s.wanted.User != options.User || len(kept.Turns) > 0) {
		return nil, errors.Join(errAnotherUser, s.Close())
	}
	var left shell.Legacy
	if kept.Value(record.Workspace) == options.Workspace {
		err = kept.Decode(record.Surroundings, &left)
	}
	if err = cmp.Or(err, t.checkMode(s.wanted.Mode)); err == nil {
		err = s.start(ctx, left)
	}
	if err != nil {
		return nil, cmp.Or(err, s.Close())
	}
	if left.Busy {
		s.notify("shell", prompts.Notice("resumed"))
	}
	return s, nil
}

// enter goes to the workspace, since the settings are those of the working
// directory, and opens the conversation. One that is resumed brings its workspace with it.
func enter(ctx context.Context, options *Options, open wire.Open) (_ *record.Record, err error) {
	given := options.Workspace != ""
	if !given {
		if options.Workspace, err = workspace.Here(); err != nil {
			return nil, err
		}
	}
	if here, _ := workspace.Folder("."); !workspace.Holds([]string{options.Workspace}, here) {
		if err := os.Chdir(options.Workspace); err != nil {
			return nil, err
		}
	}
	kept, err := record.Start(ctx, open)
	if err != nil {
		return nil, err
	}
	own := kept.Value(record.Workspace)
	if given || own == "" || own == options.Workspace {
		return kept, nil
	}
	if err := kept.Close(); err != nil {
		return nil, err
	}
	if resolved, _ := workspace.Folder(own); resolved != own {
		return nil, fmt.Errorf("this session worked in %s, which is gone; name its workspace with --workspace", own)
	}
	term.Warn("this session works in %s; --workspace chooses another", own)
	options.Workspace = own
	return enter(ctx, options, wire.Open{Conversation: kept.Dir, Peek: open.Peek})
}

// SystemPrompt returns the one that a session would start with, in the conversation if one is named.
func SystemPrompt(ctx context.Context, options Options, conversation string) (string, error) {
	kept, err := enter(ctx, &options, wire.Open{Conversation: conversation, Peek: true})
	if err != nil {
		return "", err
	}
	t, err := newTeam(ctx, options, nil)
	if err = cmp.Or(err, kept.Close()); err != nil {
		return "", err
	}
	return t.systemPrompt(cmp.Or(options.Mode, t.Mode), *cmp.Or(options.System, new(kept.Value(record.System))), term.Warn), t.closeHelpers()
}

func (s *Session) start(ctx context.Context, surroundings shell.Legacy) (err error) {
	s.era, s.endEra = context.WithCancel(context.Background())
	s.opened, s.plan = s.record.Opened, s.record.Plan
	if s.socket, err = socket.Listen(); err != nil {
		return err
	}
	s.socket.Serve(context.WithoutCancel(ctx), s.handlers())
	return s.startShell(ctx, s.wanted.Mode, surroundings)
}

// Close ends the shell, with all that runs in it, and lets go of the conversation.
func (s *Session) Close() (err error) {
	s.record.EndInput() // so that they wind up side by side
	if s.shell != nil {
		err = s.shell.Close()
	}
	if s.socket != nil {
		s.socket.Close()
	}
	if s.parent == nil {
		err = cmp.Or(err, s.closeHelpers())
	}
	return cmp.Or(s.record.Close(), err)
}

// Describe returns the session as it is now.
func (s *Session) Describe() wire.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	described := wire.Session{
		Opened: s.opened, Model: cmp.Or(s.model.ID, s.wanted.Model), Context: s.model.Context, Mode: s.wanted.Mode,
		Reasoning: s.wanted.Reasoning, User: s.wanted.User, Instructions: s.scene.Files, Plan: slices.Clone(s.plan),
	}
	if s.has("filesystem") {
		described.Workspace = s.roots[0]
	}
	return described
}

// Set changes the session. During a turn, a change takes effect at the next model call, and one of mode interrupts what is running.
func (s *Session) Set(ctx context.Context, change wire.Set) (wire.Session, error) {
	if err := wire.CheckReasoning(change.Reasoning); err != nil && change.Reasoning != wire.ReasoningDefault {
		return wire.Session{}, err
	}
	if change.Mode != "" {
		if err := s.checkMode(change.Mode); err != nil {
			return wire.Session{}, err
		}
		if s.confines(change.Mode) && s.noSandbox() != nil {
			return wire.Session{}, s.noSandbox()
		}
	}
	var model wire.Model
	var err error
	if change.Model != "" || reflect.ValueOf(change).IsZero() {
		if model, err = s.models.Resolve(ctx, wire.Resolve{Model: cmp.Or(change.Model, s.settings().Model)}); err != nil {
			return wire.Session{}, err
		}
	}
	if err := s.setUser(ctx, change.User); err != nil {
		return wire.Session{}, err
	}
	if err := s.setServers(ctx, change); err != nil {
		return wire.Session{}, err
	}
	s.gate.Refuse(change.Refuse)
	s.locked(func() {
		if s.model = cmp.Or(model, s.model); change.Model != "" {
			s.wanted.Model = model.ID
		}
		if change.Mode != "" && change.Mode != s.wanted.Mode {
			s.endEra()
			s.era, s.endEra = context.WithCancel(context.Background())
		}
		s.wanted.Mode, s.wanted.Reasoning = cmp.Or(change.Mode, s.wanted.Mode), cmp.Or(change.Reasoning, s.wanted.Reasoning)
		if change.Reasoning == wire.ReasoningDefault {
			s.wanted.Reasoning = ""
		}
		s.wanted.System, s.wanted.Unattended = cmp.Or(change.System, s.wanted.System), s.wanted.Unattended || change.Unattended
		s.wanted.Shared, s.wanted.Subagents = s.wanted.Shared || change.Shared, s.wanted.Subagents || change.Subagents
	})
	if release, busy := s.Take(ctx); busy == nil {
		defer release()
		err = cmp.Or(s.settleMode(ctx), s.saveWanted(ctx))
	}
	return s.Describe(), err
}

// Carried returns the options for another session that the user opens from this one.
func (s *Session) Carried(options Options, isNew bool) Options {
	wanted := s.settings()
	if options.Mode, options.Reasoning = wanted.Mode, wanted.Reasoning; isNew {
		options.Model, options.User = wanted.Model, wanted.User
	}
	return options
}

func (s *Session) settings() wire.Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.wanted
}

func (s *Session) from() gate.Origin {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.origin
}

// requester is from for the socket. Once another mode is wanted, what still runs in the old shell gets no more than read mode gives.
func (s *Session) requester() gate.Origin {
	s.mu.Lock()
	defer s.mu.Unlock()
	origin := s.origin
	if origin.Mode != s.wanted.Mode {
		origin.Mode = wire.ModeRead
	}
	return origin
}

func (s *Session) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Session) emit(kind string, body any) error { return s.audience.Emit(kind, body) }

// warn has a line for the user. A broken output ends the turn at its next event.
func (s *Session) warn(format string, args ...any) {
	_ = s.emit("notice", wire.Text{Text: fmt.Sprintf(format, args...)})
}
