// Package shell is the model's shell: the program shell, in a sandbox where the mode asks for one, with its output masked.
package shell

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"kumi/cmd/agent/internal/mask"
	"kumi/cmd/agent/internal/policy"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Setup is what a shell starts with.
type Setup struct {
	Dir     string
	Env     []string
	Secrets *mask.Secrets
	// Sandbox holds sandbox's flags; with none, the shell is unconfined.
	Sandbox []string
	// Host answers the sandbox's questions.
	Host rpc.Handler
}

// Shell is one running shell. It is not safe for concurrent use.
type Shell struct {
	Setup
	process *sibling.Coprocess
	sandbox *sandbox
	state   wire.Surroundings
	// asked is the request for the next state, which bash answers while the result is stored.
	asked *rpc.Call
	// worked is set once the state has been read, and stale while it could not be.
	worked, stale bool
	// preview and results each mask the same output, which reaches them in different pieces.
	preview, results *mask.Stream
}

// Start starts a shell. A confined one is known to be up when it returns.
func Start(ctx context.Context, setup Setup) (_ *Shell, err error) {
	path, err := sibling.Path("shell")
	if err != nil {
		return nil, err
	}
	s := &Shell{Setup: setup, state: wire.Surroundings{Dir: setup.Dir}}
	if setup.Sandbox != nil {
		return s, s.startConfined(ctx, path)
	}
	cmd := exec.Command(path, "--rpc")
	cmd.Dir, cmd.Env = setup.Dir, setup.Env
	s.process, err = sibling.StartCommand(cmd)
	return s, err
}

// Resume takes up where another shell left off, and returns notes on what it could not.
func (s *Shell) Resume(ctx context.Context, surroundings wire.Surroundings) ([]string, error) {
	var result wire.ShellResult
	if err := s.process.Do(ctx, wire.ShellResume, surroundings, &result, nil); err != nil {
		return nil, err
	}
	return result.Notes, s.readState(ctx)
}

// Do sends a request. The result has a State if the shell took it up, even where there is an error too.
func (s *Shell) Do(ctx context.Context, request wire.ShellRequest, onOutput func(string) error) (*wire.ShellResult, error) {
	_ = s.awaitState(context.WithoutCancel(ctx))
	if s.results == nil {
		s.preview, s.results = s.Secrets.Stream(), s.Secrets.Stream()
	}
	show := func(text string) error {
		if text == "" {
			return nil
		}
		return onOutput(text)
	}
	result := &wire.ShellResult{}
	err := s.process.Do(ctx, Kind(request), request, result, func(event rpc.Line) error {
		var output wire.Text
		if event.Type != wire.ShellOutput {
			return nil
		}
		if err := event.Decode(&output); err != nil {
			return err
		}
		return show(s.preview.Next(output.Text))
	})
	if result.State == "" {
		return result, err
	}
	result.Output = s.results.Next(result.Output)
	for i, note := range result.Notes {
		result.Notes[i] = s.Secrets.Text(note)
	}
	if result.State == wire.Exited {
		result.Output += s.results.End()
		_ = show(s.preview.End()) // a broken output fails the next event too
		s.results = nil
		s.askState()
	}
	return result, err
}

// Kind returns the type of request that the fields call for.
func Kind(request wire.ShellRequest) string {
	switch {
	case request.Command != "":
		return wire.ShellRun
	case request.Input != "":
		return wire.ShellInput
	default:
		return wire.ShellWait
	}
}

func (s *Shell) askState() { s.asked = s.process.Start(wire.ShellState, nil) }

func (s *Shell) readState(ctx context.Context) error {
	s.askState()
	return s.awaitState(ctx)
}

// awaitState leaves the state stale if it fails.
func (s *Shell) awaitState(ctx context.Context) error {
	if s.asked == nil {
		return nil
	}
	var state wire.Surroundings
	err := s.asked.Wait(ctx, &state, nil)
	if s.asked, s.stale = nil, err != nil; !s.stale {
		s.state, s.worked = state, true
	}
	return err
}

// MayHaveMoved reports whether a command looks as if it has changed the directory or the exports. It does not wait to know.
func (s *Shell) MayHaveMoved(command string, result *wire.ShellResult) bool {
	return result.Dir != s.state.Dir || len(s.state.Shadowed) > 0 ||
		slices.ContainsFunc([]string{"=", "export", "unset", "source", ". ", "eval"}, func(word string) bool { return strings.Contains(command, word) })
}

// ForPolicy returns the state in which the next command would run, or nil if that is not known.
func (s *Shell) ForPolicy() *policy.Shell {
	if _ = s.awaitState(context.Background()); s.stale {
		return nil
	}
	env := map[string]string{}
	for _, variable := range s.Env {
		if name, value, _ := strings.Cut(variable, "="); !slices.Contains(s.state.Unset, name) {
			env[name] = value
		}
	}
	maps.Copy(env, s.state.Exports)
	return &policy.Shell{Dir: s.state.Dir, Env: env, Shadowed: s.state.Shadowed}
}

// HasWorked reports whether the shell has ever answered.
func (s *Shell) HasWorked() bool { return s.worked }

// Ended reports whether the shell has gone.
func (s *Shell) Ended() bool { return s.process.Ended() }

// Close ends the shell and all that it started.
func (s *Shell) Close() error {
	defer s.sandbox.close()
	return s.process.Close()
}
