package room

import (
	"context"
	"fmt"
	"os"
	"time"

	"kumi/cmd/web/internal/programs"
	"kumi/lib/exit"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// warmth is how long an agent with nothing to do keeps its shell, and so the conversation's lock.
const warmth = 10 * time.Minute

// wake starts the agent unless it is alive. Like all here, it needs acting.
func (r *Room) wake(ctx context.Context, workspace string) error {
	if _, err := os.Stat(workspace); err != nil {
		return fmt.Errorf("this session worked in %s, which is gone; bring it back, or start a new session", workspace)
	}
	if r.agent != nil && r.agent.Ended() {
		_ = r.release(true) // the request that it failed has said so
	}
	if r.dropOutdated(); r.agent != nil {
		r.idle.Reset(warmth)
		return nil
	}
	call := programs.Coprocess{Name: "agent", Flags: []string{"--session=" + r.Name, "--workspace=" + workspace}, Dir: workspace, Stderr: programs.Lines(r.warn)}
	wanted := r.Live()
	if wanted.Mode != "" {
		call.Flags = append(call.Flags, "--mode="+wanted.Mode)
	}
	agent, err := call.Start()
	if err != nil {
		return err
	}
	var session wire.Session
	if err := agent.Do(ctx, "set", wire.Set{Model: wanted.Model, Subagents: true}, &session, nil); err != nil {
		_ = agent.Close()
		r.change(func(s *state) { s.Notices = wanted.Notices }) // its last words are this error
		return err
	}
	r.agent, r.idle, r.outdated = agent, time.AfterFunc(warmth, r.cool), false
	r.change(func(s *state) {
		s.describe(session)
		s.Warm = true
	})
	watch := agent.Start("watch", nil)
	go func() {
		_ = watch.Wait(context.Background(), nil, r.hear)
		r.acting.Lock()
		defer r.acting.Unlock()
		if r.agent == agent { // it has died
			_ = r.release(true)
		}
	}()
	return nil
}

func (r *Room) dropOutdated() {
	if r.outdated && !r.Live().Running {
		_ = r.release(false) // it stays for its jobs
	}
}

func (r *Room) cool() {
	r.acting.Lock()
	defer r.acting.Unlock()
	if r.agent != nil && (r.Live().Running || r.release(false) != nil) {
		r.idle.Reset(warmth)
	}
}

// release ends the agent, if there is one. Its jobs end with it, which takes force.
func (r *Room) release(force bool) error {
	if r.agent == nil {
		return nil
	}
	if jobs := r.Live().Jobs; len(jobs) > 0 && !force {
		return wire.Failf(wire.KindBusy, "the job %s is still running in this session's shell; stop it first", jobs[0].Name)
	}
	r.idle.Stop()
	err := r.agent.Close()
	r.agent = nil
	r.change(func(s *state) { s.Warm, s.Jobs, s.Question = false, nil, nil })
	return err
}

// prompt sends at once, so that the agent gets messages in their order, and may have one join the turn.
func (r *Room) prompt(message *Message, prompt wire.Prompt) {
	sent := time.Now() // before the agent can have stored it, since its file is looked for from then on
	call := r.agent.Start("prompt", prompt)
	r.launch(message, sent, func(ctx context.Context) error { return call.Wait(ctx, nil, r.hear) })
}

// takeBack sends undo, redo or rewind, and says what came of it.
func (r *Room) takeBack(ctx context.Context, workspace, kind string, request wire.TakeBack) (isWhole bool, _ error) {
	if err := r.wake(ctx, workspace); err != nil {
		return false, err
	}
	var taken wire.TakenBack
	// Half of a restore would be worse than all of it, so a closed tab does not stop one.
	err := r.agent.Do(context.WithoutCancel(ctx), kind, request, &taken, r.hear)
	notes, faults := taken.Report("")
	if err == nil && (kind != "rewind" || len(taken.Changed)+len(taken.Uncovered)+len(faults) > 0) {
		r.change(func(s *state) { s.note(append(notes, faults...)...) })
	}
	return len(faults)+len(taken.Uncovered) == 0, err
}

func (r *Room) runningAgent() (*sibling.Coprocess, error) {
	r.acting.Lock()
	defer r.acting.Unlock()
	if r.agent == nil {
		return nil, exit.Errorf(exit.Usage, "this session's agent has ended")
	}
	return r.agent, nil
}

// Answer answers the question with that id.
func (r *Room) Answer(ctx context.Context, id string, answer wire.Approve) error {
	agent, err := r.runningAgent()
	question := r.Live().Question
	if err != nil || question == nil || question.ID != id {
		return exit.Errorf(exit.Usage, "that question has been answered or withdrawn meanwhile")
	}
	answer.Approval = question.Approval.Approval
	return agent.Do(ctx, "approve", answer, nil, nil)
}

// StopJob ends a job between two turns. The model is told.
func (r *Room) StopJob(ctx context.Context, name string) error {
	agent, err := r.runningAgent()
	if err != nil {
		return err
	}
	var result wire.ShellResult
	if err := agent.Do(ctx, "run", wire.ShellRequest{Command: "job stop -- " + term.ShellWord(name)}, &result, r.hear); err != nil {
		return err
	}
	if result.Status == nil || *result.Status != 0 {
		return fmt.Errorf("the job was not stopped: %s", result.Output)
	}
	return nil
}

// EndShell ends the agent with its jobs, and so frees the conversation for other programs.
func (r *Room) EndShell() error { return r.whenIdle(func() error { return r.release(true) }) }
