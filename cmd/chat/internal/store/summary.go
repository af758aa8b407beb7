package store

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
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

// bytesPerToken sizes an edit, whose earlier text is no longer there to be estimated.
const bytesPerToken = 4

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

// Tokens returns the provider's last count, plus an estimate of what is new or has changed since.
func (c *Conversation) Tokens(request *Request) (total int) {
	summary := c.summary()
	for _, sent := range slices.Backward(request.sent) {
		noted := c.notes.byFile[sent.last().name]
		// A count from before the summary is of other text.
		if used := noted.Usage; used != nil && used.InputTokens > 0 && (summary == nil || sent.last().number > summary.number) {
			edited := (sent.size - cmp.Or(noted.Size, sent.size)) / bytesPerToken
			return total + max(0, used.InputTokens+used.OutputTokens-used.ReasoningTokens+edited)
		}
		total += c.sized(sent.group).Tokens
	}
	return total + tokens.Estimate(request.offered)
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
	// Total is an estimate of all its tokens, and Fixed of those of the system prompt and the tools.
	Total, Fixed int
	// Summary is the one in force, less the Keep that it ends in, and Messages are those after it.
	Summary  Sized
	Messages []Sized
	// Task is the user's last message, whether or not a summary has replaced it.
	Task Sized
	// Keep is what each summary ends in.
	Keep string
}

// History takes a request apart.
func (c *Conversation) History(request *Request) (History, error) {
	keep, err := c.Meta(wire.KeepKey)
	history := History{Fixed: tokens.Estimate(request.offered), Keep: strings.TrimSpace(*cmp.Or(keep, new("")))}
	history.Total = history.Fixed
	for _, sent := range request.sent {
		sized := c.sized(sent.group)
		switch history.Total += sized.Tokens; sent.role {
		case wire.System:
			history.Fixed += sized.Tokens
		case Summary:
			_, sized.Content, _ = strings.Cut(sized.Content, "\n")
			sized.Content, _, _ = strings.Cut(sized.Content, keepHeading())
			sized.Tokens = estimate(sized.Message.Message)
			history.Summary = sized
		default:
			history.Messages = append(history.Messages, sized)
		}
	}
	for _, f := range slices.Backward(c.files) {
		if f.kind == wire.User && !c.withheld[f.name] && (history.Keep == "" || !isNotice(f)) {
			history.Task = c.sized(&group{role: wire.User, files: []*file{f}})
			break
		}
	}
	return history, err
}

// isNotice reports whether a message in the user's role is one that a program such as agent has added.
func isNotice(f *file) bool { return strings.HasPrefix(f.text, "[") }

func keepHeading() string { return "\n\n" + prompts.Notice("keep") + "\n\n" }

func (c *Conversation) sized(g *group) Sized {
	message := c.message(g)
	return Sized{message, estimate(message.Message), g.last().number}
}

// proposal is a summary that is not stored.
type proposal struct {
	file        *file
	attachments []wire.Attachment
}

// Ending is what follows a summary, word for word. Each part may be empty.
type Ending struct {
	Task        string
	Attachments []wire.Attachment
	Keep        string
}

// Tokens is an estimate.
func (e Ending) Tokens() int {
	if e.Task == "" && e.Keep == "" && e.Attachments == nil {
		return 0
	}
	return estimate(wire.Message{Content: e.text(), Attachments: e.Attachments})
}

func (e Ending) text() (text string) {
	if e.Task != "" {
		text = "\n\n" + prompts.Notice("task") + "\n\n" + e.Task
	}
	if e.Keep != "" {
		text += keepHeading() + e.Keep
	}
	return text
}

// Propose puts a summary of the messages up to a number into the requests to
// come, and leaves the directory alone.
func (c *Conversation) Propose(summary string, through int64, ending Ending) {
	summary = strings.ReplaceAll(summary, prompts.Notice("keep"), "") // or the next summary would lose what follows
	text := fmt.Sprintf("<!-- replaces through %d -->\n%s%s", through, strings.TrimSpace(summary), ending.text())
	c.proposed = &proposal{&file{name: "a proposed summary", number: math.MaxInt64, kind: Summary, text: text}, ending.Attachments}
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
