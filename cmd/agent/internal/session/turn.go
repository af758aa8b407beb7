package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"kumi/cmd/agent/internal/limits"
	"kumi/cmd/agent/internal/record"
	"kumi/lib/current"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

// checkTimeout is in seconds: a check ends by itself, at --max-time, or at Ctrl-C.
const checkTimeout = 24 * 60 * 60

// turn is the work on one prompt.
type turn struct {
	*Session
	wire.Prompt
	guard   record.Guard
	outcome wire.Outcome
	repeats repeats
	// unfinished is set if a command of this reply has not ended.
	unfinished bool
	// ran is what the user had run in place of the call at hand.
	ran string
	// warned is set once the model has been told that its answer came too soon.
	warned bool
	// resumed is the last message that was stored, if the turn has begun before.
	resumed *wire.Stored
}

// Prompt works until the model gives an answer with no call in it. During a turn, it waits to join that.
func (s *Session) Prompt(ctx context.Context, prompt wire.Prompt, emit rpc.Emit) (outcome wire.Outcome, err error) {
	switch empty := strings.TrimSpace(prompt.Text) == "" && len(prompt.Attachments) == 0; {
	case empty && !prompt.Resume:
		return outcome, exit.Errorf(exit.Usage, "the prompt is empty; give its text")
	case !empty && prompt.Resume:
		return outcome, exit.Errorf(exit.Usage, "resume takes no message; send one or the other")
	}
	if prompt.Schema.Kind() == 'n' {
		prompt.Schema = nil
	}
	place := s.queue.add(prompt)
	rpc.Release(ctx)
	switch s.queue.await(ctx, place) {
	case joins:
		return wire.Outcome{Joined: true}, nil
	case dropped:
		return outcome, cmp.Or[error](place.cause, wire.Failf(wire.KindCancelled, "the message was not sent; send it again"))
	case starts:
	}
	defer func() { s.queue.leave(ctx, err != nil) }()
	s.audience.hold(emit)
	defer s.audience.hold(nil)
	t := &turn{Session: s, Prompt: prompt, guard: record.Guard{Record: s.record}}
	if t.resumed, err = s.record.Resume(ctx, prompt); err != nil {
		return outcome, err
	}
	if t.resumed != nil && t.resumed.IsAnswer() && s.record.Value(record.Unmet) == "" {
		outcome.Answer = wire.Answer{Message: t.resumed.Message, Finish: wire.FinishStop, Model: t.resumed.Model}
		return outcome, t.emit("session", t.Describe())
	}
	if err := t.setGoal(ctx); err != nil {
		return outcome, err
	}
	if s.parent == nil {
		return t.lead(ctx)
	}
	// The parent's turn has the checkpoint and the limits.
	err = t.run(ctx)
	return t.outcome, cmp.Or(err, t.gate.Unasked(t.from().Subagent))
}

// setGoal finds the turn's check and schema. Those of a turn that did not finish still hold.
func (t *turn) setGoal(ctx context.Context) (err error) {
	var left record.Goal
	if t.record.Value(record.Workspace) == t.roots[0] {
		if err := t.record.Decode(record.Unmet, &left); err != nil {
			return err
		}
	}
	if t.Check = cmp.Or(t.Check, t.defaults.Check); t.Check == "" && left.Check != "" {
		t.Check = left.Check
		t.warn("the unfinished turn's check still holds: %s", t.Check)
	}
	if t.Schema == nil {
		t.Schema = t.defaults.Schema
	}
	if t.Schema == nil {
		t.Schema = left.Schema
	}
	if t.Schema != nil {
		t.Schema, err = t.models.Schema(ctx, t.Schema)
	}
	return err
}

func (t *turn) lead(ctx context.Context) (wire.Outcome, error) {
	ctx, stop := t.meter.Begin(ctx, t.MaxCost)
	defer stop()
	t.gate.Begin()
	if t.has("filesystem") {
		t.guard.Roots = t.roots
	}
	t.subagents.open(ctx)
	err := t.run(ctx)
	if cut := t.subagents.close(); cut > 0 && err == nil {
		err = wire.WithPartial(fmt.Errorf("the model answered while %d subagent(s) were at work, so they were stopped part of the way; see agent diff", cut), &t.outcome.Message)
	}
	if failed := t.guard.End(); failed != nil {
		t.warn("undo cannot tell this turn's changes from later ones: %v", failed)
	}
	if err != nil && (ctx.Err() != nil || errors.Is(err, limits.ErrReached) || errors.Is(err, errRepeating)) && t.record.Dir != "" {
		next := "another message"
		if t.brief {
			next = "agent -c -m TEXT"
		}
		err = fmt.Errorf("%w; go on with %s", err, next)
	}
	t.outcome.Steps, t.outcome.Usage, _ = t.meter.Spent()
	if unasked := t.gate.Unasked(""); err == nil && unasked != nil {
		err = wire.WithPartial(unasked, &t.outcome.Message)
	} else {
		err = errors.Join(err, unasked)
	}
	return t.outcome, err
}

func (t *turn) run(ctx context.Context) error {
	if err := t.begin(ctx); err != nil {
		return err
	}
	for {
		answer, err := t.step(ctx, nil)
		if err != nil {
			return err
		}
		if len(answer.Message.ToolCalls) > 0 {
			if err := t.runCalls(ctx, answer.Message.ToolCalls); err != nil {
				return err
			}
			continue
		}
		if early := t.tooEarly(); early != "" {
			if err := t.record.Tell(ctx, early); err != nil {
				return err
			}
			continue
		}
		if passed, err := t.runCheck(ctx); err != nil {
			return err
		} else if passed {
			return t.finish(ctx, answer)
		}
	}
}

func (t *turn) begin(ctx context.Context) error {
	if err := t.settleMode(ctx); err != nil {
		return err
	}
	if err := t.record.Create(ctx); err != nil {
		return err
	}
	t.locked(func() {
		if t.opened, t.origin.Covered, t.origin.Approved = t.record.Opened, nil, nil; t.parent != nil {
			t.origin.Subagent = t.opened.Name
		}
	})
	if t.from().Mode != wire.ModeRead {
		t.guard.Prepare(ctx)
	}
	key, value := record.Workspace, t.roots[0]
	if t.parent != nil {
		key, value = record.Parent, t.parent.Describe().Name
	} else if !t.settings().Unattended {
		current.SetSession(t.record.Dir, t.startedIn, t.dir)
	}
	if err := cmp.Or(t.record.Set(ctx, key, value), t.saveWanted(ctx), t.emit("session", t.Describe()), t.setSystem(ctx), t.savePlan(ctx), t.record.SetGoal(ctx, record.Goal{Check: t.Check, Schema: t.Schema})); err != nil {
		return err
	}
	recalled := ""
	if t.resumed == nil {
		recalled = t.recall(ctx, t.Prompt)
	} else if t.resumed.Role != wire.User {
		t.notify("", prompts.Notice("go-on"))
	}
	notices := t.takeNotices()
	if notices+recalled != "" && len(t.record.Turns) == 0 { // chat would take a notice for the title
		if err := t.record.Set(ctx, record.Title, fmt.Sprintf("%.80s", strings.Join(strings.Fields(t.Text), " "))); err != nil {
			return err
		}
	}
	if notices != "" {
		if err := t.record.Tell(ctx, notices); err != nil {
			return err
		}
	}
	if t.resumed != nil {
		return nil
	}
	return t.record.Hear(ctx, t.Prompt, recalled, true)
}

// setSystem stores the system prompt. chat leaves out one that is in force already.
func (t *turn) setSystem(ctx context.Context) error {
	extra := *t.settings().System
	if err := t.record.Set(ctx, record.System, extra); err != nil {
		return err
	}
	_, err := t.record.Add(ctx, wire.Message{Role: wire.System, Content: t.systemPrompt(t.from().Mode, extra, t.warn)}, wire.Remarks{})
	return err
}

// catchUp stores what the user has said or set since the last step.
func (t *turn) catchUp(ctx context.Context) error {
	if *t.settings().System != t.record.Value(record.System) {
		if err := t.setSystem(ctx); err != nil {
			return err
		}
	}
	if t.parent == nil {
		for _, no := range t.gate.TakeReasons() {
			if err := t.record.Remember(ctx, fmt.Sprintf(prompts.Notice("said-no"), no.Subject, no.Reason)); err != nil {
				return err
			}
		}
	}
	for w := t.queue.next(); w != nil; w = t.queue.next() {
		// A fault of its own, such as an attachment that is not there, need not end the turn.
		if w.cause = t.record.Hear(ctx, w.Prompt, t.recall(ctx, w.Prompt), false); w.cause != nil {
			w.fate <- dropped
			continue
		}
		t.repeats = repeats{}
		w.fate <- joins
	}
	return nil
}

// tooEarly returns, once a turn, what the model should know before its answer stands.
func (t *turn) tooEarly() (notice string) {
	if t.warned {
		return ""
	}
	if jobs := t.runningJobs(); jobs != "" && (t.brief || t.parent == nil && t.subagents.count() > 0) {
		notice = joined(t.takeNotices(), fmt.Sprintf(prompts.Notice("lingering"), jobs))
	} else if t.hasNotice("job ") {
		notice = joined(t.takeNotices(), prompts.Notice("news"))
	}
	t.warned = notice != ""
	return notice
}

// runCheck reports whether the user's check passes, and if not, tells the model.
func (t *turn) runCheck(ctx context.Context) (bool, error) {
	if t.Check == "" {
		return true, nil
	}
	// It runs where the agent started, and -p leaves out the functions that the model may have exported.
	command := fmt.Sprintf(`(\builtin cd -- %s && \builtin exec bash -p -c %s) </dev/null`, term.ShellWord(t.shell.Dir), term.ShellWord(t.Check))
	if t.parent != nil { // it is the model's, and so is judged
		command = t.Check
	}
	action := wire.Action{ShellRequest: wire.ShellRequest{Command: t.Check, Timeout: checkTimeout}}
	told, result, err := t.perform(ctx, action, command, t.parent == nil)
	if err != nil || succeeded(result) && result.State == wire.Exited {
		return err == nil, err
	}
	nudge, err := t.repeats.note(t.Check, true, t.outcome.Steps)
	if err != nil {
		return false, fmt.Errorf("the check still fails: %w", err)
	}
	return false, t.record.Tell(ctx, joined(fmt.Sprintf(prompts.Notice("not-done"), t.Check), told, nudge, t.takeNotices()))
}

// finish has the answer put in the form of the schema. That is a step of its own, since many servers allow no call under a schema.
func (t *turn) finish(ctx context.Context, answer wire.Answer) (err error) {
	if t.Schema != nil {
		if err := t.record.Tell(ctx, prompts.Notice("shape")); err != nil {
			return err
		}
		if answer, err = t.step(ctx, t.Schema); err != nil {
			return err
		}
	}
	t.outcome.Answer = answer
	return t.record.SetGoal(ctx, record.Goal{})
}
