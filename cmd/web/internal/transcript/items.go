package transcript

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/gitdiff"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/told"
	"kumi/lib/wire"
)

// mostShown is the size of the longest text that a page gets of one message.
const mostShown = 1 << 20

// The kinds of item, beside the roles user, system and summary.
const (
	kindNotice  = "notice"
	kindThought = "thought"
	kindAnswer  = "answer"
	kindCall    = "call"
)

// Item is one block of the page. It never changes once it is in a list.
type Item struct {
	ID   string `json:"id"`
	Kind string `json:"kind,omitzero"`
	// Text is Markdown for an answer and a summary, output for a call, and else plain.
	Text string `json:"text,omitzero"`
	// Live is set while it grows, Cut if an answer was not finished, and Shortened if Text is only the start.
	Live        bool         `json:"live,omitzero"`
	Cut         bool         `json:"cut,omitzero"`
	Shortened   bool         `json:"shortened,omitzero"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Call        *Call        `json:"call,omitzero"`
	// Ends marks the answer that ends a turn, which has the turn's Model and Usage.
	Ends  bool        `json:"ends,omitzero"`
	Model string      `json:"model,omitzero"`
	Usage *wire.Usage `json:"usage,omitzero"`
}

// Attachment names a file that Attachments can serve.
type Attachment struct {
	File string `json:"file"`
	Name string `json:"name"`
	MIME string `json:"mime"`
}

// Call is a command, and what came of it.
type Call struct {
	ID string `json:"-"`
	// Verb is command, input or wait; or else the name of a tool that is not the shell.
	Verb    string `json:"verb"`
	Subject string `json:"subject"`
	// Replaced is the model's command, if the user had Subject run in its place.
	Replaced string `json:"replaced,omitzero"`
	// State is one of the shell's; unanswered with no result yet; or skipped if the shell did nothing.
	State   string         `json:"state"`
	Status  *int           `json:"status,omitzero"`
	Notices string         `json:"notices,omitzero"`
	Diffs   []gitdiff.Part `json:"diffs,omitempty"`
}

const (
	unanswered = "unanswered"
	skipped    = "skipped"
)

// numberOf returns the time in the name of a message's file.
func numberOf(message wire.Stored) int64 {
	digits, _, _ := strings.Cut(message.Files[len(message.Files)-1], "-")
	number, _ := strconv.ParseInt(digits, 10, 64)
	return number
}

func textItem(id, kind, text string) *Item {
	if len(text) <= mostShown {
		return &Item{ID: id, Kind: kind, Text: text}
	}
	return &Item{ID: id, Kind: kind, Text: string(input.WholeRunes([]byte(text[:mostShown]))), Shortened: true}
}

// itemsOf returns those of the messages, which begin with a turn's.
func itemsOf(messages []wire.Stored, attachments *Attachments) (items []*Item) {
	var calls []*Item
	var spent *wire.Usage
	for _, message := range messages {
		id := message.Files[0]
		switch message.Role {
		case wire.Assistant:
			if calls = nil; message.Usage != nil {
				spent = new(cmp.Or(spent, &wire.Usage{}).Plus(*message.Usage))
			}
			if message.Reasoning != "" {
				items = append(items, textItem(id+" thought", kindThought, message.Reasoning))
			}
			if message.Content != "" || len(message.ToolCalls) == 0 {
				answer := textItem(id, kindAnswer, withHinataCommands(message.Content))
				if answer.Cut = message.Cut; len(message.ToolCalls) == 0 {
					answer.Ends, answer.Model, answer.Usage = true, message.Model, spent
				}
				items = append(items, answer)
			}
			for i, call := range message.ToolCalls {
				calls = append(calls, &Item{ID: fmt.Sprint(id, " ", i), Kind: kindCall, Call: callOf(call)})
			}
			items = append(items, calls...)
		case wire.Tool:
			at := slices.IndexFunc(calls, func(item *Item) bool { return item.Call.ID == message.ToolCallID && item.Call.State == unanswered })
			if at < 0 { // its call has been deleted
				items = append(items, textItem(id, kindNotice, message.Content))
				continue
			}
			calls[at].settle(message, attachments)
		default:
			item := textItem(id, message.Role, message.Content)
			if item.Attachments = attachments.add(message.Attachments); message.Notice || strings.HasPrefix(item.Text, hinataResults) {
				item.Kind = kindNotice
			} else if message.Role == wire.User {
				spent = nil
			} else if message.Role == wire.Summary && strings.HasPrefix(item.Text, "<!--") {
				_, item.Text, _ = strings.Cut(item.Text, "\n")
			}
			items = append(items, item)
		}
	}
	return items
}

func callOf(call wire.ToolCall) *Call {
	shown := &Call{ID: call.ID, Verb: call.Name, Subject: call.Arguments, State: unanswered}
	if arguments := gjson.Parse(call.Arguments); call.Name == "shell" && arguments.IsObject() {
		shown.Verb, shown.Subject = "wait", ""
		for _, verb := range []string{"input", "command"} {
			if subject := arguments.Get(verb).String(); subject != "" {
				shown.Verb, shown.Subject = verb, subject
			}
		}
	}
	shown.Subject = term.Exact(shown.Subject)
	return shown
}

func (item *Item) settle(message wire.Stored, attachments *Attachments) {
	result := told.Read(told.WithoutEdit(message.Content, message.Ran))
	output := textItem("", "", result.Output)
	item.Text, item.Shortened, item.Attachments = output.Text, output.Shortened, attachments.add(message.Attachments)
	item.Call.State, item.Call.Status, item.Call.Notices = cmp.Or(result.State, skipped), result.Status, result.Notices
	if message.Ran != "" { // the result says so too, but any command can print those words
		item.Call.Subject, item.Call.Replaced = term.Exact(message.Ran), item.Call.Subject
	}
	if message.Edits != nil {
		if item.Call.Diffs = diffsOf(message.Edits.Files); message.Edits.Unlisted > 0 {
			item.Call.Notices += fmt.Sprintf("\n%d more files were changed.", message.Edits.Unlisted)
		}
	}
}

func diffsOf(edits []wire.FileEdit) (parts []gitdiff.Part) {
	for _, edit := range edits {
		var text strings.Builder
		for _, hunk := range edit.Hunks {
			var diff strings.Builder
			gitdiff.Write(&diff, gitdiff.File{From: "f", To: "f", Old: hunk.Old, New: hunk.New}, nil)
			for _, part := range gitdiff.Split(diff.String()) {
				_, lines, _ := strings.Cut(part.Text, "\n") // its header counts within the hunk
				fmt.Fprintf(&text, "@@ line %d\n%s", hunk.Line, lines)
			}
		}
		if edit.Cut {
			text.WriteString("The change is too large to show whole.\n")
		}
		parts = append(parts, gitdiff.Part{Path: filepath.Clean(edit.Path), Action: edit.Action, From: edit.From, Text: text.String()})
	}
	return parts
}
