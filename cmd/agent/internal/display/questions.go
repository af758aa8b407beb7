package display

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// A subject past these sizes is summed up beside the question.
const (
	maxUnsummedLines = 4
	maxUnsummedBytes = 240
)

// Questions asks on the terminal.
type Questions struct{ display *Display }

// NewQuestions returns what asks beside a display, if there is one.
func NewQuestions(display *Display) *Questions { return &Questions{display} }

// Ask puts a question to the user. Any answer that is no choice is a no, with that as its reason.
func (q *Questions) Ask(ctx context.Context, question wire.Approval) (answer wire.Approve, err error) {
	if d := q.display; d != nil {
		d.mu.Lock() // nothing may be written over the question
		defer d.mu.Unlock()
		d.endReply()
		defer func() {
			d.asked = err == nil && (question.About == wire.AboutCommand || question.About == wire.AboutInput) && answer.Command == "" && question.Subagent == ""
		}()
	}
	for {
		typed, err := term.Ask(ctx, wording(question))
		answer = interpret(question, typed)
		if err != nil || answer.Answer != wire.Edit {
			return answer, err
		}
		edited, err := input.Compose(question.Subject + "\n")
		if edited = strings.TrimSpace(edited); err == nil && edited != "" {
			return wire.Approve{Answer: wire.Yes, Command: edited}, nil
		} else if err != nil {
			term.Warn("%v", err)
		}
	}
}

func interpret(question wire.Approval, typed string) wire.Approve {
	for _, choice := range question.Choices {
		if strings.EqualFold(typed, choice.Key()) || strings.EqualFold(typed, choice.Answer) {
			return wire.Approve{Answer: choice.Answer}
		}
	}
	switch {
	case term.IsYes(typed):
		return wire.Approve{Answer: wire.Yes}
	case strings.EqualFold(typed, "n"), strings.EqualFold(typed, "no"):
		return wire.Approve{Answer: wire.No}
	}
	return wire.Approve{Answer: wire.No, Reason: typed}
}

func wording(question wire.Approval) string {
	var lines []string
	if question.Subagent != "" {
		lines = append(lines, "The subagent "+question.Subagent+" asks:")
	}
	subject := marked("$ ", question.Subject)
	switch question.About {
	case wire.AboutLimit:
		return question.Question + " [y/N] "
	case wire.AboutInput:
		subject = "types " + strconv.Quote(question.Subject)
	case wire.AboutHost, wire.AboutModel, wire.AboutSubagent:
		subject = marked("> ", question.Subject)
	}
	if lines = append(lines, subject); question.Diff != "" {
		lines = append(lines, "| "+strings.ReplaceAll(term.Exact(strings.TrimSuffix(question.Diff, "\n")), "\n", "\n| "))
	}
	if count := strings.Count(subject, "\n") + 1; count > maxUnsummedLines || len(subject) > maxUnsummedBytes { // its start may have scrolled away
		lines = append(lines, fmt.Sprintf("That is %d bytes in %d line(s), starting: %.60s", len(question.Subject), count, strings.Join(strings.Fields(subject), " ")))
	}
	lines = append(lines, term.ExactLine(question.Question))
	letters := "y/N"
	for _, choice := range question.Choices {
		lines, letters = append(lines, "  "+choice.Key()+"  "+term.ExactLine(choice.Label)), letters+"/"+choice.Key()
	}
	return strings.Join(lines, "\n") + "\nAllow? [" + letters + ", or say why not] "
}

// marked marks every line, so that none can pass for output or for a question.
func marked(first, text string) string {
	return first + strings.ReplaceAll(term.Exact(strings.TrimSuffix(text, "\n")), "\n", "\n> ")
}
