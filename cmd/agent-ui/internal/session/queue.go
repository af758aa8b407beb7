package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/cmd/agent-ui/internal/mention"
	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/styled"
	"kumi/lib/wire"
)

// task is what the agent is busy with: a turn, or another request that takes time.
type task struct {
	id          int
	kind, doing string
	started     time.Time
	stopping    bool
	// heard is set once an event has shown that the agent took it up.
	heard bool
}

// entry is something that the user has entered, and the agent has not begun.
type entry struct {
	typed string
	// A message has text, and a command has run.
	text string
	run  func()
	// id is set once a message is in the agent's own queue.
	id int
	// It is leaving once it is on its way back to the prompt, and back once the agent has let go of it.
	leaving, back bool
	// echoed is set where the terminal has just shown it.
	echoed      bool
	attachments []wire.Attachment
}

// dispatch starts what can be started. A message may join a turn; anything else waits for its end.
func (s *session) dispatch() {
	s.giveBack()
	for s.ready && s.changing == 0 && s.ctx.Err() == nil {
		at := slices.IndexFunc(s.queue, func(e *entry) bool { return e.id == 0 && !e.leaving })
		if at < 0 {
			return
		}
		switch next, idle := s.queue[at], s.task == nil && s.menu == nil && at == 0; {
		case next.run != nil && idle:
			s.queue = s.queue[1:]
			next.run()
		case next.run == nil && idle:
			s.send(next)
			s.startTurn(next)
		case next.run == nil && s.task != nil && s.task.kind == "prompt" && !s.task.stopping:
			s.send(next)
		default:
			return
		}
	}
}

func (s *session) send(message *entry) {
	message.attachments = mention.Attachments(message.typed)
	message.id = request(s, "prompt", wire.Prompt{Text: message.text, Attachments: message.attachments}, func(outcome wire.Outcome, err error) {
		switch {
		case s.task != nil && s.task.id == message.id:
			s.endTurn(message, outcome, err)
		case !slices.Contains(s.queue, message): // the next turn has overtaken its end
			if err != nil {
				s.report(err)
			}
		case err == nil:
			s.showMessage(message)
		default:
			if !isCancelled(err) {
				s.fail(err)
			} else if !message.leaving { // its turn has failed, and the rest will follow
				s.withdrawAll()
			}
			message.leaving, message.back = true, true
		}
	})
}

func isCancelled(err error) bool {
	failure, ok := errors.AsType[*wire.Failure](err)
	return ok && failure.Kind == wire.KindCancelled
}

// heardOf notices a queued message that has become the next turn.
func (s *session) heardOf(id int) {
	if at := slices.IndexFunc(s.queue, func(e *entry) bool { return e.id == id }); at >= 0 && id != 0 {
		s.startTurn(s.queue[at])
	}
	if s.task != nil && s.task.id == id {
		s.task.heard = true
	}
}

func (s *session) showMessage(message *entry) {
	s.queue = slices.DeleteFunc(s.queue, func(e *entry) bool { return e == message })
	if message.run == nil {
		s.endStream()
	}
	var rows []styled.Row
	if !message.echoed {
		rows = s.width().Message(message.typed)
	}
	for _, attachment := range message.attachments {
		rows = append(rows, s.width().Row(view.Dim("  attached "+filepath.Base(attachment.Path))))
	}
	s.say(rows)
}

func (s *session) startTurn(message *entry) {
	s.showMessage(message)
	s.task = &task{id: message.id, kind: "prompt", doing: "Working", started: time.Now(), stopping: message.leaving}
	s.typesToCommand = false
}

func (s *session) endTurn(message *entry, outcome wire.Outcome, err error) {
	turn := s.endTask()
	if s.planChanged {
		s.say(s.width().Plan(s.info.Plan, len(s.info.Plan)+1))
		s.planChanged = false
	}
	if err != nil {
		s.report(err)
		s.withdrawAll()
		if !turn.heard {
			message.leaving, message.back = true, true
			s.queue = slices.Insert(s.queue, 0, message)
		}
	} else if time.Since(turn.started) >= 10*time.Second {
		s.note(fmt.Sprintf("%s in %s", view.Count(outcome.Steps, "step"), view.Since(turn.started)))
	}
}

func (s *session) endTask() *task {
	ended := s.task
	s.task = nil
	s.endStream()
	s.endCommand("stopped")
	return ended
}

func (s *session) report(err error) {
	if isCancelled(err) {
		s.say([]styled.Row{{view.Span(styled.Magenta, "■ Interrupted")}})
	} else {
		s.fail(err)
	}
}

// work sends a request that keeps the agent busy. A failure is shown, and sends the queue back to the prompt.
func work[Result any](s *session, doing, kind string, body any, then func(Result)) {
	s.task = &task{kind: kind, doing: doing, started: time.Now()}
	s.task.id = request(s, kind, body, func(result Result, err error) {
		if s.endTask(); err != nil {
			s.report(err)
			s.withdrawAll()
			s.typesToCommand = false
			return
		}
		then(result)
	})
}

// interrupt withdraws the queue first, so that none of it becomes the next turn.
func (s *session) interrupt() {
	s.withdrawAll()
	if s.task != nil && !s.task.stopping {
		s.task.stopping = true
		s.agent.Cancel(s.task.id)
	}
}

func (s *session) withdrawAll() {
	for _, queued := range s.queue {
		s.withdraw(queued)
	}
}

func (s *session) withdraw(queued *entry) {
	if !queued.leaving && queued.id != 0 {
		s.agent.Cancel(queued.id)
	}
	queued.leaving, queued.back = true, queued.back || queued.id == 0
}

// giveBack waits until all that is leaving is back, to keep its order.
func (s *session) giveBack() {
	if slices.ContainsFunc(s.queue, func(e *entry) bool { return e.leaving && !e.back }) {
		return
	}
	var texts []string
	s.queue = slices.DeleteFunc(s.queue, func(e *entry) bool {
		if e.back {
			texts = append(texts, e.typed)
		}
		return e.back
	})
	if len(texts) > 0 {
		s.restore(strings.Join(texts, "\n"))
	}
}

// restore puts text at the prompt, before whatever is there.
func (s *session) restore(text string) {
	switch {
	case s.screen.Dumb:
		s.note("not sent: " + text)
	case s.field.Empty():
		s.field.Reset(text)
	default:
		s.field.Reset(text + "\n" + s.field.Text())
	}
	s.completion.items = nil
}
