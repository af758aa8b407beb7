package store

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"kumi/lib/attach"
	"kumi/lib/tokens"
	"kumi/lib/wire"
	"kumi/prompts"
)

// What a message costs beside its text, and what an image, a PDF or audio is taken to cost.
const (
	messageTokens = 4
	mediaTokens   = 1500
)

// estimate leaves out reasoning, which few providers read again.
func estimate(message wire.Message) int {
	total := messageTokens + tokens.Estimate(message.Content)
	for _, call := range message.ToolCalls {
		total += messageTokens + tokens.Estimate(call.Arguments)
	}
	for _, attachment := range message.Attachments {
		if attachment.MIME != attach.Text {
			total += mediaTokens
		} else if text, err := os.ReadFile(attachment.Path); err == nil {
			total += tokens.Estimate(text)
		}
	}
	return total
}

// Sized is a message and an estimate of its tokens.
type Sized struct {
	Message
	Tokens int
	// Number is that of its last file.
	Number int64
}

// History is a request, taken apart for compaction.
type History struct {
	// Fixed is the tokens of the system prompt and the tools.
	Fixed int
	// Summary is the one in force, and Messages are those after it.
	Summary  Sized
	Messages []Sized
	// Task is the user's last message, whether or not a summary has replaced it.
	Task Sized
}

// History takes apart the request that was made last.
func (c *Conversation) History(request *Request) History {
	history := History{Fixed: request.Estimate}
	for _, g := range request.sent {
		sized := Sized{c.message(g), c.encoded[g.files[0]].tokens, g.last().number}
		switch g.role {
		case wire.System:
			continue
		case Summary:
			_, sized.Content, _ = strings.Cut(sized.Content, "\n")
			history.Summary = sized
		default:
			history.Messages = append(history.Messages, sized)
		}
		history.Fixed -= sized.Tokens
	}
	if question := c.lastOf(wire.User); question != nil {
		message := c.message(&group{role: wire.User, files: []*file{question}})
		history.Task = Sized{message, estimate(message.Message), question.number}
	}
	return history
}

// proposal is a summary that is not stored.
type proposal struct {
	file        *file
	attachments []wire.Attachment
}

// Propose puts a summary of the messages up to a number into the requests to
// come, and leaves the directory alone. A task, if there is one, is quoted in it.
func (c *Conversation) Propose(summary string, through int64, task *Sized) {
	text := fmt.Sprintf("<!-- replaces through %d -->\n%s", through, strings.TrimSpace(summary))
	c.proposed = &proposal{}
	if task != nil {
		text += "\n\n" + prompts.Notice("task") + "\n\n" + task.Content
		c.proposed.attachments = task.Attachments
	}
	c.proposed.file = &file{name: "a proposed summary", number: math.MaxInt64, kind: Summary, text: text}
}

// Withdraw forgets the proposed summary.
func (c *Conversation) Withdraw() { c.proposed = nil }

// StoreProposed stores the proposed summary, and returns its file's name. It needs the lock.
func (c *Conversation) StoreProposed() (string, error) {
	names, err := c.AddAnswer(wire.Message{Role: Summary, Content: c.proposed.file.text + "\n", Attachments: c.proposed.attachments}, Origin{})
	if err != nil {
		return "", err
	}
	c.Withdraw()
	return names[0], nil
}

// summary returns the one in force, or nil.
func (c *Conversation) summary() *file {
	if c.proposed != nil {
		return c.proposed.file
	}
	return c.lastOf(Summary)
}

func (c *Conversation) attachmentsOf(f *file) []wire.Attachment {
	if c.proposed != nil && f == c.proposed.file {
		return c.proposed.attachments
	}
	return c.notes.byFile[f.name].Attachments
}

func replacedThrough(summary *file) (number int64, ok bool) {
	line, _, _ := strings.Cut(summary.text, "\n")
	words := strings.Fields(strings.Trim(strings.TrimSpace(line), "<!->"))
	if len(words) != 3 {
		return 0, false
	}
	number, err := strconv.ParseInt(words[2], 10, 64)
	return number, err == nil
}
