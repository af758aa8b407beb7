package session

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/editor"
	"kumi/lib/styled"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// A question takes no answer until the keyboard has been still for so long: longer where a message is half typed.
const (
	settleTime = 350 * time.Millisecond
	typingTime = time.Second
)

// question is an approval that waits for the user. Its answer is a line of its own
// with nothing chosen beforehand, so that no single key, and no message, can say yes.
type question struct {
	wire.Approval
	options []view.Item
	// selected is below 0 until an arrow key is pressed.
	selected int
	field    editor.Field
	// whole is what was written above it, and outline its command less any edits.
	whole   []styled.Row
	outline string
	// fault is why the agent did not take an answer.
	fault string

	armed, editing, sent bool
	// waits counts the times that it was disarmed, so that an earlier timer does nothing.
	waits int
}

func (s *session) ask(approval wire.Approval) {
	q := &question{Approval: approval, selected: -1, options: []view.Item{
		{Label: "y", Detail: "yes", Value: wire.Yes}, {Label: "n", Detail: "no, or type the reason why not", Value: wire.No},
	}}
	if approval.About == wire.AboutLimit { // the model is not asked again, so it can be given no reason
		q.options[1].Detail = "no"
	}
	for _, choice := range approval.Choices {
		q.options = append(q.options, view.Item{Label: cmp.Or(choice.Key(), strconv.Itoa(len(q.options)+1)), Detail: choice.Label, Value: choice.Answer})
	}
	q.field.History = &editor.History{}
	q.field.Reset("")
	w := s.width()
	if q.whole = w.Subject(approval.About, approval.Subject); approval.Diff != "" {
		q.whole = slices.Concat(q.whole, []styled.Row{{view.Span(view.Bar.Style, "┠─ it would change")}}, w.Diff(view.Bar, approval.Diff))
	}
	q.outline, _ = view.Edits(approval.Subject)
	s.screen.Resume()
	s.question = q
	if s.say(q.whole); s.screen.Dumb {
		s.screen.Print(s.questionRows(len(q.options))...)
	}
	if approval.Subject == "" {
		s.screen.Block()
	}
	s.screen.Hold() // a subagent may ask while the turn goes on
	put("\a")
	s.disarm()
}

func (s *session) disarm() {
	q, wait := s.question, settleTime
	if !s.field.Empty() {
		wait = typingTime
	}
	q.armed = false
	q.waits++
	waits := q.waits
	time.AfterFunc(wait, func() {
		s.post(func() {
			switch {
			case s.question != q || q.waits != waits || s.away:
			case s.terminal.Ready():
				s.disarm()
			default:
				if q.armed = true; s.screen.Dumb {
					_ = term.DiscardTyped(syscall.Stdin) // or a half-typed line would start the answer
				}
			}
		})
	})
}

func (s *session) pressInQuestion(event editor.Event) {
	q := s.question
	switch stops := isEscape(event) || event.Key == "ctrl+c"; {
	case stops && (q.editing || !q.field.Empty()):
		q.editing = false
		q.field.Reset("")
	case stops && (!q.sent || s.task != nil && !s.task.stopping):
		if s.interrupt(); !q.sent { // a job's question outlasts the turn
			s.approve(wire.Approve{Answer: wire.No})
		}
	case event.Key == "ctrl+c", event.Key == "ctrl+d" && q.field.Empty():
		s.leavesWith = event.Key
	case event.Key == "ctrl+o":
		if len(q.whole) > 0 {
			s.openPager(q.whole, "", func() {})
		}
	case q.sent:
		s.field.Take(event)
	case !q.armed:
		s.field.Take(event)
		s.disarm()
	case event.Key == "ctrl+g", event.Key == "ctrl+x":
		s.compose(&q.field)
	case !q.editing && q.field.Empty() && step(event) != 0:
		q.selected = moved(q.selected, step(event), len(q.options))
	case q.field.Take(event):
		s.answer(q.field.Text())
	case !q.field.Empty():
		q.selected = -1
	}
}

// chosen returns the option that a line stands for, or a number below 0.
func (q *question) chosen(line string) int {
	if line = strings.ToLower(strings.TrimSpace(line)); line == "" {
		return q.selected
	}
	return slices.IndexFunc(q.options, func(option view.Item) bool { return line == option.Label || line == option.Value })
}

func (s *session) answer(line string) {
	q := s.question
	name, _, command := parts(line)
	q.fault = ""
	switch at := q.chosen(line); {
	case q.editing && strings.TrimSpace(line) != "":
		s.approve(wire.Approve{Answer: wire.Yes, Command: line})
	case q.editing, at < 0 && strings.TrimSpace(line) == "":
	case command != nil:
		q.fault = name + " cannot run during a question; answer it first"
	case at < 0 && q.About == wire.AboutLimit:
		s.approve(wire.Approve{Answer: wire.No})
		s.restore(line)
	case at < 0:
		s.approve(wire.Approve{Answer: wire.No, Reason: strings.TrimSpace(line)})
	case q.options[at].Value == wire.Edit:
		q.editing = true
		if q.field.Reset(q.Subject); q.field.Folded() && !s.screen.Dumb {
			s.compose(&q.field)
		}
	default:
		s.approve(wire.Approve{Answer: q.options[at].Value})
	}
}

func (s *session) approve(answer wire.Approve) {
	q := s.question
	q.sent, answer.Approval = true, q.Approval.Approval
	request(s, "approve", answer, func(_ struct{}, err error) {
		if err != nil && answer.Answer != wire.No { // which fails only if the question is on its way out
			q.sent, q.fault = false, err.Error()
		}
	})
}

func (s *session) answered(answer wire.Approve) {
	q := s.question
	if q == nil || q.Approval.Approval != answer.Approval {
		return
	}
	s.question, s.approved = nil, ""
	style, words := styled.Green, "yes"
	switch at := q.chosen(answer.Answer); {
	case !q.sent:
		style, words, s.refused = styled.Dim, "not answered", q.CallID
		if !q.field.Empty() && !q.editing {
			s.restore(q.field.Text())
		}
	case answer.Answer == wire.No:
		style, words, s.refused = styled.Red, strings.TrimSuffix("no: "+answer.Reason, ": "), q.CallID
	case answer.Command != "":
		words = "yes, as edited"
	case at >= 0:
		if words = q.options[at].Detail; q.About == wire.AboutCommand {
			s.approved = q.Subject
		}
	}
	rows := s.width().Hang(view.Span(view.Bar.Style, "┗ "), style, words)
	if q.About != wire.AboutCommand && q.About != wire.AboutInput || q.Subagent != "" { // else the subject says it all
		rows = append(s.width().Barred(q.words()), rows...)
	}
	s.screen.Resume(rows...)
}

func (q *question) words() string {
	text := strings.ReplaceAll(q.Question, "\n", " ")
	if q.Subagent != "" {
		return "Subagent " + q.Subagent + " asks: " + text
	}
	return text
}

// questionRows is what stands above the answer, with at most so many options.
func (s *session) questionRows(most int) []styled.Row {
	q, w := s.question, s.width()
	if q.editing {
		return w.Hang(view.Span(view.Bar.Style, "? "), styled.Bold, "Edit the command. Enter runs it, Ctrl-G opens the editor, Esc goes back.")
	}
	rows := w.Hang(view.Span(view.Bar.Style, "? "), styled.Bold, q.words())
	selected := q.chosen(q.field.Text())
	if selected < 0 && !q.field.Empty() {
		selected = q.chosen(wire.No)
	}
	from := max(0, min(selected-most+1, len(q.options)-most))
	for i, option := range q.options[from:min(len(q.options), from+most)] {
		mark, style := view.Span(styled.Bold, "  "+option.Label+"  "), styled.Style(0)
		if from+i == selected {
			mark, style = view.Span(styled.Cyan|styled.Bold, "› "+option.Label+"  "), styled.Cyan|styled.Bold
		}
		// A label is wrapped and never cut, since it may hold the pattern that is saved.
		rows = append(rows, w.Hang(mark, style, term.ExactLine(option.Detail))...)
	}
	rows = append(rows, w.Failure(q.fault)...)
	if len(q.whole)+len(rows)+4 <= s.size.Rows {
		return rows
	}
	return append(q.reminder(w, s.size.Rows-len(rows)-6), rows...)
}

// reminder is for a subject whose start has scrolled away. It repeats as much of the command as has room.
func (q *question) reminder(w view.Width, room int) []styled.Row {
	if len(q.whole) == 0 {
		return nil
	}
	words, room := fmt.Sprintf("%d rows in all (Ctrl-O); it starts:", len(q.whole)), min(max(room, 0), 3)
	start := w.Subject(q.About, q.outline[:min(len(q.outline), 4*(room+1)*int(w))])
	if q.outline != q.Subject && len(start) <= room {
		words = fmt.Sprintf("%d rows in all (Ctrl-O); less its edits, the command is:", len(q.whole))
	}
	return append([]styled.Row{w.Row(view.Span(view.Bar.Style, "┠─ "+words))}, start[:min(len(start), room)]...)
}
