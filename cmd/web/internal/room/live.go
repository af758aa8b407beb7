package room

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"kumi/lib/gitdiff"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const (
	// mostOutput is how much of a running command's output is kept. The agent stores its own cut of it.
	mostOutput  = 128 << 10
	mostNotices = 30
)

// Live is what is under way. A copy of it never changes.
type Live struct {
	// Stores goes up whenever the conversation's files are known to have changed.
	Stores int       `json:"-"`
	Began  time.Time `json:"-"`
	Draft  Draft     `json:"-"`
	Call   Call      `json:"-"`
	// Replacing is set while the last answer is asked for again.
	Replacing bool `json:"-"`

	Running bool `json:"running"`
	// Warm is set while an agent, and so its shell, is alive.
	Warm bool `json:"warm"`
	// Model and Mode are empty where the conversation and the settings decide.
	Model    string        `json:"model"`
	Mode     string        `json:"mode"`
	Context  int           `json:"context"`
	Question *Question     `json:"question"`
	Pending  []Pending     `json:"pending"`
	Jobs     []wire.Job    `json:"jobs"`
	Notices  []string      `json:"notices"`
	Retry    *wire.Retry   `json:"retry"`
	Failure  *wire.Failure `json:"failure"`
}

// Draft is the reply that is arriving.
type Draft struct {
	// Number tells it from the room's earlier ones.
	Number          int
	Text, Reasoning string
}

// Call is the command that is running.
type Call struct {
	wire.Action
	Output string
	Edits  []wire.FileEdit
}

// Pending is a message that may not be stored yet.
type Pending struct {
	ID          string    `json:"id"`
	Text        string    `json:"text"`
	Attachments []string  `json:"attachments"`
	Sent        time.Time `json:"-"`
	// Queued is set if it came during a turn, and Failed once it will no longer be sent.
	Queued bool `json:"queued"`
	Failed bool `json:"failed"`
	// Settled is set once it is known to be stored. It stays while others wait, so that one with the same words is not taken for it.
	Settled bool `json:"-"`

	message  Message
	withdraw func()
}

// Question is an approval as it is shown.
type Question struct {
	// ID is its own, since each agent counts from 1, and a yes from a tab that is behind must not fit a later question.
	ID string `json:"id"`
	wire.Approval
	// Exact is the subject with all that has no shape spelled out.
	Exact string         `json:"exact"`
	Diffs []gitdiff.Part `json:"diffs"`
}

func newQuestion(approval wire.Approval) *Question {
	question := &Question{ID: rand.Text(), Exact: term.Exact(approval.Subject), Diffs: gitdiff.Split(approval.Diff)}
	for i, part := range question.Diffs {
		question.Diffs[i] = gitdiff.Part{Path: term.Exact(part.Path), Action: part.Action, From: term.Exact(part.From), Text: term.Exact(part.Text)}
	}
	approval.Diff, approval.Edits, approval.Question = "", nil, term.Visible(approval.Question)
	question.Approval = approval
	return question
}

// state is a Live that events change.
type state struct {
	Live
	// Draft's and Call's strings are views of these, so that a delta copies nothing.
	text, reasoning, output strings.Builder
}

func (s *state) endDraft() {
	s.text.Reset()
	s.reasoning.Reset()
	s.Draft = Draft{Number: s.Draft.Number + 1}
	s.Stores++
}

func (s *state) endTurn() {
	s.endDraft()
	s.Running, s.Replacing, s.Call, s.Retry = false, false, Call{}, nil
}

func (s *state) note(texts ...string) {
	s.Notices = slices.Concat(s.Notices, texts)
	s.Notices = s.Notices[max(0, len(s.Notices)-mostNotices):]
}

func decoded[Body any](event rpc.Line) (body Body) {
	_ = event.Decode(&body) // what cannot be read is as good as unknown
	return body
}

// apply takes an event of agent or chat.
func (s *state) apply(event rpc.Line) {
	switch event.Type {
	case "text", "reasoning":
		if s.text.Len()+s.reasoning.Len() == 0 {
			s.Stores++ // the question is stored by now
		}
		to := &s.text
		if event.Type == "reasoning" {
			to = &s.reasoning
		}
		to.WriteString(decoded[wire.Text](event).Text)
		s.Draft.Text, s.Draft.Reasoning, s.Retry = s.text.String(), s.reasoning.String(), nil
	case "retry":
		s.endDraft()
		s.Retry = new(decoded[wire.Retry](event))
	case "status":
		s.endDraft()
		s.Retry = nil
	case "session":
		s.describe(decoded[wire.Session](event))
	case "approval":
		s.Question = newQuestion(decoded[wire.Approval](event))
	case "answered":
		if s.Question != nil && s.Question.Approval.Approval == decoded[wire.Approve](event).Approval {
			s.Question = nil
		}
	case "tool_call":
		s.Call = Call{} // some servers give the next call the same id
		s.Stores++
	case "command":
		s.output.Reset()
		s.Call = Call{Action: decoded[wire.Action](event)}
		s.Stores++
	case "output":
		s.addOutput(decoded[wire.Output](event).Text)
	case wire.SocketEdit:
		s.Call.Edits = slices.Concat(s.Call.Edits, decoded[wire.Edits](event).Files)
	case "job":
		job := decoded[wire.Job](event)
		if s.Jobs = slices.DeleteFunc(slices.Clone(s.Jobs), func(known wire.Job) bool { return known.Name == job.Name }); job.Status == nil {
			s.Jobs = append(s.Jobs, job)
		}
	case "notice":
		s.note(decoded[wire.Text](event).Text)
	}
}

func (s *state) describe(session wire.Session) {
	if s.Mode != session.Mode { // which has restarted the shell
		s.Jobs = nil
	}
	s.Model, s.Mode, s.Context = session.Model, session.Mode, session.Context
}

func (s *state) addOutput(text string) {
	s.output.WriteString(text)
	if all := s.output.String(); len(all) > mostOutput {
		s.output.Reset()
		s.output.WriteString("[… earlier output is left out …]\n" + strings.ToValidUTF8(all[len(all)-mostOutput/2:], ""))
	}
	s.Call.Output = s.output.String()
}
