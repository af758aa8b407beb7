// Package session translates between one of the editor's sessions and the agent --rpc that does its work.
package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/acp-go-sdk"

	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const (
	// An agent that has just been killed, or whose editor has, takes a moment to let go of the conversation.
	busyPatience = 2 * time.Second
	busyPause    = 100 * time.Millisecond
	// mostComplaints bounds what the user is shown of the agent's stderr.
	mostComplaints = 20
)

// Setup is what the editor says of a session.
type Setup struct {
	ID    acp.SessionId
	Dir   string
	Flags []string
	Set   wire.Set
	// Notices is set if the editor takes them.
	Notices bool
}

// Session is safe for concurrent use.
type Session struct {
	Setup
	// ctx ends at Close.
	ctx    context.Context
	end    context.CancelFunc
	editor *acp.AgentSideConnection
	agent  sibling.Lazy
	// floor has room for the one prompt or replay that is under way.
	floor chan struct{}

	// mu is held while an update is sent, so that they keep their order, and never during a request to the agent.
	mu sync.Mutex
	transcript
	questions
	turn *turn
	// Set, which gathers what the user has chosen, and info are what a new agent needs after a crash.
	info       wire.Session
	menu       wire.Menu
	listed     bool
	titled     bool
	announced  bool
	complaints []string
}

// New returns a session that has no agent yet. Close must follow.
func New(ctx context.Context, editor *acp.AgentSideConnection, setup Setup) *Session {
	s := &Session{Setup: setup, editor: editor, floor: make(chan struct{}, 1), transcript: newTranscript()}
	s.ctx, s.end = context.WithCancel(ctx)
	s.agent.Start, s.Set = s.startAgent, wire.Set{}
	return s
}

// Start has an agent take up what the editor has set.
func (s *Session) Start(ctx context.Context, set wire.Set) error {
	var menu wire.Menu
	if err := s.set(ctx, withAnyModel(wire.Set{User: set.User, System: set.System})); err != nil {
		return err
	}
	s.define(ctx, set.MCPServers)
	err := s.do(ctx, "menu", nil, &menu)
	s.locked(func() { s.menu, s.listed = menu, false })
	return err
}

// define goes on without a server that is wrong, since an editor passes all of its own to every session.
func (s *Session) define(ctx context.Context, servers map[string]wire.JSON) {
	var had int
	if s.locked(func() { had = len(s.Set.MCPServers) }); had+len(servers) == 0 || s.set(ctx, wire.Set{MCPServers: servers}) == nil {
		return
	}
	sound := map[string]wire.JSON{}
	_ = s.set(ctx, wire.Set{MCPServers: sound}) // if the agent has failed, the next request says so
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		more := maps.Clone(sound)
		more[name] = servers[name]
		if err := s.set(ctx, wire.Set{MCPServers: more}); err != nil {
			s.Notice(fmt.Sprintf("going on without the MCP server %q: %v", name, err))
		} else {
			sound = more
		}
	}
}

// withAnyModel keeps a change from being empty. The agent takes an empty one for a question about the model, which may fail.
func withAnyModel(change wire.Set) wire.Set {
	change.Review = []string{}
	return change
}

// CheckModel finds out which model the session has, or why it has none.
func (s *Session) CheckModel(ctx context.Context) error { return s.set(ctx, wire.Set{}) }

// Close cancels what is under way, and waits until the agent has ended.
func (s *Session) Close() {
	s.end()
	_ = s.agent.Close() // it has said on stderr what went wrong
}

func (s *Session) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// do sends a request, to a new agent if the last has ended.
func (s *Session) do(ctx context.Context, kind string, body, result any) error {
	return s.agent.Do(ctx, kind, body, result, s.onEvent)
}

func (s *Session) set(ctx context.Context, change wire.Set) error {
	var info wire.Session
	if err := s.do(ctx, "set", change, &info); err != nil {
		return err
	}
	s.locked(func() {
		if change.MCPServers != nil {
			s.Set.MCPServers = change.MCPServers
		}
		if change.Model != "" {
			s.Set.Model = info.Model
		}
		s.Set.System, s.Set.Reasoning = cmp.Or(change.System, s.Set.System), cmp.Or(change.Reasoning, s.Set.Reasoning)
		s.setInfo(info)
	})
	return nil
}

func (s *Session) startAgent(ctx context.Context) (*sibling.Coprocess, error) {
	for deadline := time.Now().Add(busyPatience); ; time.Sleep(busyPause) {
		if err := cmp.Or(s.ctx.Err(), ctx.Err()); err != nil {
			return nil, err
		}
		agent, err := s.launch(ctx)
		if err == nil || wire.AsFailure(err).Kind != wire.KindBusy || time.Now().After(deadline) {
			return agent, err
		}
	}
}

func (s *Session) launch(ctx context.Context) (*sibling.Coprocess, error) {
	cmd, err := sibling.Call{Dir: s.Dir, Detached: true}.Command(context.Background(), "agent", slices.Concat([]string{"--rpc"}, s.Flags, []string{"--session=" + string(s.ID)})...)
	if err != nil {
		return nil, err
	}
	stderr := &stderr{session: s}
	cmd.Stderr = stderr
	agent, err := sibling.StartCommand(cmd)
	if err != nil {
		return nil, err
	}
	var set wire.Set
	s.locked(func() {
		if set, set.Mode = s.Set, s.info.Mode; set.Mode != "" {
			s.notice("the agent had ended; a new one goes on with the conversation")
		}
		s.resetQuestions()
	})
	if err = agent.Do(ctx, "set", withAnyModel(set), nil, nil); err != nil {
		lost := agent.Ended()
		stderr.muted.Store(!lost) // it has given its reason, and would print that again as it exits
		if _ = agent.Close(); lost && stderr.last != "" {
			err = exit.Errorf(max(cmd.ProcessState.ExitCode(), exit.Failed), "%s", stderr.last)
		}
		return nil, err
	}
	watch := agent.Start("watch", nil)
	go func() {
		_ = watch.Wait(context.Background(), nil, s.onEvent) // it lasts as long as the agent
		s.locked(func() { s.agentEnded(agent) })
	}()
	s.locked(func() { s.asker = agent })
	return agent, nil
}

// Ask runs a sibling with --json in a folder, away from the editor's terminal, and decodes its data.
func Ask(ctx context.Context, dir string, data any, program string, args ...string) error {
	return sibling.Call{Dir: dir, Detached: true}.Ask(ctx, data, program, args...)
}

// stderr passes the agent's on, and shows the user its warnings too, since few read an editor's log.
type stderr struct {
	session *Session
	muted   atomic.Bool
	last    string
}

func (e *stderr) Write(text []byte) (int, error) {
	if e.muted.Load() {
		return len(text), nil
	}
	_, _ = term.Stderr.Write(text) // the editor need not keep a log
	s := e.session
	for line := range strings.Lines(string(text)) {
		e.last = cmp.Or(strings.TrimSpace(line), e.last)
		_, complaint, named := strings.Cut(e.last, ": ") // several programs may say the same
		s.locked(func() {
			if named && len(s.complaints) < mostComplaints && !slices.Contains(s.complaints, complaint) {
				s.complaints = append(s.complaints, complaint)
				s.notice(complaint)
			}
		})
	}
	return len(text), nil
}
