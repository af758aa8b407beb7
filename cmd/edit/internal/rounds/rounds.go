// Package rounds asks the model for edits until they apply and pass the check.
package rounds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"kumi/cmd/edit/internal/workset"
	"kumi/lib/current"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/undo"
	"kumi/lib/wire"
	"kumi/prompts"
)

const (
	// feedbacks is how often a refusal or a failed check goes back to the model.
	feedbacks = 3
	// filesKey is where the conversation keeps its files, for -c.
	filesKey = "edit-files"
	// declining begins a reply that makes no edit on purpose.
	declining = "NO EDIT"
)

// Job is one request for a change.
type Job struct {
	Chat   *rpc.Client
	Turn   wire.Turn
	Files  *workset.Set
	Check  string
	DryRun bool
	Diffs  io.Writer

	// What came of it, also after a failure.
	Session wire.Opened
	Changed []wire.FileEdit
	Usage   wire.Usage
	// Checkpoint takes the changes back.
	Checkpoint string

	span *undo.Span
}

// mendable is a failure that the model is told of.
type mendable struct {
	error
	feedback string
}

func (j *Job) open(ctx context.Context, session wire.Open) error {
	if j.Session.Dir != "" {
		return nil
	}
	return j.Chat.Do(ctx, "open", session, &j.Session, nil)
}

// Recall returns the files that a session was last about, if any.
func (j *Job) Recall(ctx context.Context, session wire.Open) (names workset.Names, err error) {
	if session.Conversation == "" {
		return names, nil
	}
	if err := j.open(ctx, session); err != nil {
		return names, err
	}
	var kept wire.Meta
	if err := j.Chat.Do(ctx, "meta", wire.Meta{Key: filesKey}, &kept, nil); err != nil || kept.Value == nil {
		return names, err
	}
	if err := wire.Decode([]byte(*kept.Value), &names); err != nil {
		return names, fmt.Errorf("the files of %s are not known: %w; start another session", j.Session.Name, err)
	}
	return names, nil
}

func (j *Job) remember(ctx context.Context) error {
	names, err := wire.Encode(j.Files.Names)
	if err != nil {
		return err
	}
	return j.Chat.Do(context.WithoutCancel(ctx), "meta", wire.Meta{Key: filesKey, Value: new(string(names))}, nil, nil)
}

func (j *Job) add(ctx context.Context, role, content string) error {
	return j.Chat.Do(ctx, "add", wire.Add{Message: wire.Message{Role: role, Content: content}}, nil, nil)
}

// Run makes the change. Its error says whether any file has changed.
func (j *Job) Run(ctx context.Context, session wire.Open, message string) error {
	defer j.beginCheckpoint(ctx, titleOf(message))()
	if err := j.open(ctx, session); err != nil {
		return err
	}
	current.SetSession(j.Session.Dir, ".")
	if err := errors.Join(j.entitle(ctx, message), j.remember(ctx), j.add(ctx, wire.System, prompts.Edit)); err != nil {
		return err
	}
	message = j.Files.ReadOnly + j.Files.Editable + message
	for told := 0; ; told++ {
		err := j.round(ctx, message)
		fault, canMend := errors.AsType[mendable](err)
		if err == nil {
			return nil
		}
		if !canMend || told == feedbacks || ctx.Err() != nil {
			return j.withOutcome(err, told)
		}
		term.Warn("%v", err)
		term.Warn("asking again (%d of %d)", told+1, feedbacks)
		message = fault.feedback
	}
}

// entitle names a new conversation, whose first message starts with files.
func (j *Job) entitle(ctx context.Context, message string) error {
	var title wire.Meta
	if err := j.Chat.Do(ctx, "meta", wire.Meta{Key: "title"}, &title, nil); err != nil || title.Value != nil {
		return err
	}
	return j.Chat.Do(ctx, "meta", wire.Meta{Key: "title", Value: new(titleOf(message))}, nil, nil)
}

// titleOf takes the last line: what was piped in comes first, and the user's own words last.
func titleOf(message string) string {
	message = strings.TrimSpace(message)
	return fmt.Sprintf("edit: %.70s", message[strings.LastIndexByte(message, '\n')+1:])
}

func (j *Job) withOutcome(err error, told int) error {
	outcome := "nothing was changed"
	if len(j.Changed) > 0 && !j.DryRun {
		outcome = "the edits above were made, and stay"
	}
	if _, canMend := errors.AsType[mendable](err); canMend {
		term.Warn("%v", err)
		return exit.Errorf(exit.Failed, "gave up after %d replies, and %s; go on with edit -c -m TEXT, or choose another --model", told+1, outcome)
	}
	return fmt.Errorf("%w (%s)", err, outcome)
}

func (j *Job) round(ctx context.Context, message string) error {
	if err := j.add(ctx, wire.User, message); err != nil {
		return err
	}
	reply, err := j.ask(ctx)
	if err != nil {
		return err
	}
	if err := j.apply(ctx, reply); err != nil || j.Check == "" {
		return err
	}
	return j.check(ctx)
}
