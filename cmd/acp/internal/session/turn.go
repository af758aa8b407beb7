package session

import (
	"context"
	"errors"
	"strings"

	"github.com/coder/acp-go-sdk"

	"kumi/cmd/acp/internal/content"
	"kumi/lib/wire"
)

// turn is the work on one of the editor's prompts.
type turn struct {
	cancel context.CancelFunc
	over   chan struct{}
	// called is set once the model has made a call.
	called    bool
	questions []openQuestion
}

type openQuestion struct {
	withdraw context.CancelFunc
	ended    <-chan struct{}
}

// take waits until the prompt before has ended, which a new one cancels.
func (s *Session) take(ctx context.Context) (release func(), _ error) {
	select {
	case s.floor <- struct{}{}:
		return func() { <-s.floor }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Prompt runs a turn or a slash command. All its updates are sent before it returns.
func (s *Session) Prompt(ctx context.Context, blocks []acp.ContentBlock) (acp.StopReason, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	release, err := s.take(ctx)
	if err != nil {
		return acp.StopReasonCancelled, nil
	}
	defer release()
	t := &turn{cancel: cancel, over: make(chan struct{})}
	s.begin(t)
	reason, err := s.work(ctx, t, blocks)
	cancelled := ctx.Err() != nil || s.ctx.Err() != nil
	s.close(t, cancelled)
	if cancelled {
		return acp.StopReasonCancelled, nil
	}
	return reason, err
}

func (s *Session) begin(t *turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := s.waiting
	s.turn, s.voice, s.afterText, s.stepSpoke, s.waiting = t, silent, false, false, nil
	for _, text := range waiting {
		s.notice(text)
	}
	if ask := s.askAgain; ask != nil {
		s.askAgain = nil
		ask()
	}
}

// close leaves a job's question open, unless the turn was cancelled: the editor then drops them all.
func (s *Session) close(t *turn, cancelled bool) {
	s.locked(func() {
		s.turn = nil
		s.dropCalls("The turn ended before this did.")
	})
	close(t.over)
	for _, question := range t.questions {
		if cancelled {
			question.withdraw()
			<-question.ended
		}
	}
}

func (s *Session) work(ctx context.Context, t *turn, blocks []acp.ContentBlock) (acp.StopReason, error) {
	blocks = s.commandFirst(blocks)
	if ran, err := s.runCommand(ctx, blocks); ran {
		return acp.StopReasonEndTurn, err
	}
	prompt, err := content.Prompt(blocks)
	title := firstLine(prompt.Text)
	if err == nil {
		prompt.Text, err = s.expand(ctx, prompt.Text)
	}
	if err != nil || ctx.Err() != nil {
		return "", err
	}
	s.Entitle(title)
	if err = s.do(ctx, "prompt", prompt, nil); err == nil || ctx.Err() != nil {
		return acp.StopReasonEndTurn, err
	}
	return s.stopped(ctx, t, wire.AsFailure(err))
}

// stopped returns the protocol's word for a failure, if it has a true one.
func (s *Session) stopped(ctx context.Context, t *turn, failure *wire.Failure) (reason acp.StopReason, _ error) {
	switch {
	case failure.Kind == wire.KindLength:
		reason = acp.StopReasonMaxTokens
	case failure.Kind == wire.KindLimit && strings.Contains(failure.Text, "--max-steps"):
		reason = acp.StopReasonMaxTurnRequests
	case failure.Kind == wire.KindRefused:
		reason = acp.StopReasonRefusal
	case strings.HasPrefix(failure.Text, "agent ended before"):
		return "", errors.New("the agent ended before it had answered; send another message, and a new one goes on with the conversation")
	default:
		return "", failure
	}
	var called bool
	s.locked(func() {
		called = t.called
		s.note(failure.Text)
	})
	// The protocol says that a refused prompt is not sent again, and editors remove it. One that has led to work stays.
	if reason == acp.StopReasonRefusal && !called {
		return reason, s.do(ctx, "rewind", nil, nil)
	}
	return reason, nil
}
