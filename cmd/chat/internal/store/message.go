package store

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kumi/lib/wire"
)

// Message is a message as it is stored.
type Message wire.Stored

// group is the files of one message: one, or an answer's reasoning, text and calls.
type group struct {
	role  string
	files []*file
	// callID is, for a result, the call that it answers; "" if that has gone.
	callID string
	// open holds, for an answer, the ids of its calls that have no result.
	open []string
}

func (g *group) last() *file { return g.files[len(g.files)-1] }

func (g *group) has(kind string) bool {
	return slices.ContainsFunc(g.files, func(f *file) bool { return f.kind == kind })
}

// groups gathers files into messages, and pairs each result with its call: by
// id where .meta knows it, and else in order.
func (c *Conversation) groups(files []*file) []*group {
	var groups []*group
	var answer *group // the last message, or the one that the last results follow
	for i, f := range files {
		continues := i > 0 && (files[i-1].kind == kindReasoning && f.kind != kindReasoning ||
			f.kind == kindCall && (files[i-1].kind == wire.Assistant || files[i-1].kind == kindCall))
		switch f.kind {
		case kindReasoning, wire.Assistant, kindCut, kindCall:
			if !continues {
				answer = &group{role: wire.Assistant}
				groups = append(groups, answer)
			}
			if answer.files = append(answer.files, f); f.kind == kindCall {
				answer.open = append(answer.open, c.callID(f))
			}
		case wire.Tool:
			groups = append(groups, &group{role: wire.Tool, files: files[i : i+1], callID: answer.take(c.notes.byFile[f.name].CallID)})
		case wire.User:
			answer = nil
			fallthrough
		default:
			groups = append(groups, &group{role: f.kind, files: files[i : i+1]})
		}
	}
	return groups
}

// take closes the open call with this id, or with none the first, and returns its id.
func (g *group) take(id string) string {
	if g == nil {
		return ""
	}
	i := slices.IndexFunc(g.open, func(open string) bool { return id == "" || open == id })
	if i < 0 {
		return ""
	}
	id = g.open[i]
	g.open = slices.Delete(g.open, i, i+1)
	return id
}

// callID falls back on the file's number, so that it is the same in every request.
func (c *Conversation) callID(call *file) string {
	if id := c.notes.byFile[call.name].CallID; id != "" {
		return id
	}
	digits := strings.Repeat("0", wire.CallIDLength) + strconv.FormatInt(call.number, 36)
	return digits[len(digits)-wire.CallIDLength:]
}

func (c *Conversation) message(g *group) Message {
	noted := c.notes.byFile[g.last().name]
	message := Message{Message: wire.Message{Role: g.role, ToolCallID: g.callID}, Cut: g.has(kindCut), Model: noted.Model, Usage: noted.Usage, Remarks: noted.Remarks}
	for _, f := range g.files {
		message.Files = append(message.Files, f.name)
		switch f.kind {
		case kindReasoning:
			message.Reasoning = f.text
			if inside, tagged := strings.CutPrefix(f.text, "<think>"); tagged { // as hinata wrote it
				message.Reasoning = strings.TrimSuffix(inside, "</think>")
			}
		case kindCall:
			message.ToolCalls = append(message.ToolCalls, parseCall(c.callID(f), f.text))
		default:
			message.Content = f.text
		}
		for _, attachment := range c.attachmentsOf(f) {
			// A conversation from elsewhere must not name another file, or an address, for the next turn to send away.
			if attachment.Path == "" {
				c.warnOnce(f.name+"'s attachment", fmt.Sprintf("%.200q is no file of this conversation", cmp.Or(attachment.URL, attachment.Name)))
				continue
			}
			attachment.Path = filepath.Join(c.Dir, metaDir, attachmentsDir, filepath.Base(attachment.Path))
			message.Attachments = append(message.Attachments, attachment)
		}
	}
	return message
}

// Messages returns the whole story, with what a summary has replaced.
func (c *Conversation) Messages() ([]Message, error) { return c.Last(0) }

// Last returns that many of the newest messages, or with 0 all.
func (c *Conversation) Last(count int) ([]Message, error) {
	if err := c.refresh(); err != nil {
		return nil, err
	}
	messages, groups := []Message{}, c.groups(c.files)
	if count > 0 {
		groups = groups[max(len(groups)-count, 0):]
	}
	for _, g := range groups {
		messages = append(messages, c.message(g))
	}
	return messages, nil
}
