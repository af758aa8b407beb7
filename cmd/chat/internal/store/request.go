package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Request is a conversation as it is sent.
type Request struct {
	// Messages holds each message, encoded.
	Messages []wire.JSON
	// hash covers the tools and every message so far.
	hash hash
	// size is in bytes, of the same.
	size int
	// offered is the tools and the schema.
	offered wire.JSON
	// sent holds the stored messages among Messages.
	sent []sentMessage
}

type sentMessage struct {
	*group
	// size is that of the request up to and including the message.
	size int
}

type hash [sha256.Size]byte

func (h hash) then(next hash) hash { return sha256.Sum256(append(h[:], next[:]...)) }
func (h hash) String() string      { return hex.EncodeToString(h[:]) }

type encodedMessage struct {
	// files and callID are all that the message was made from.
	files  []*file
	callID string
	json   wire.JSON
	hash   hash
	size   int
}

func (r *Request) add(message *encodedMessage) {
	r.Messages, r.hash = append(r.Messages, message.json), r.hash.then(message.hash)
	r.size += message.size
}

// Request returns the system prompt, the newest summary, and every message
// after those that it replaces. Whatever was edited or deleted, it is valid:
// each call has a result, and each result a call.
func (c *Conversation) Request(tools, schema wire.JSON) (*Request, error) {
	if err := c.refreshLive(); err != nil {
		return nil, err
	}
	files, err := c.filesToSend()
	if err != nil {
		return nil, err
	}
	offered := slices.Concat(tools, schema) // llm may put the schema in the system prompt
	request := &Request{hash: sha256.Sum256(offered), offered: offered, size: len(offered)}
	earlier := c.encoded
	c.encoded = make(map[*file]*encodedMessage, len(earlier)+4)
	var unanswered []string
	closeCalls := func() {
		for _, id := range unanswered {
			request.add(encode(wire.Message{Role: wire.Tool, ToolCallID: id, Content: prompts.Notice("no-result")}))
		}
		unanswered = nil
	}
	groups, asked := c.groups(files), false
	for i, g := range groups {
		if !c.isSent(g, groups[i+1:]) {
			continue
		}
		if g.role != wire.Tool {
			closeCalls()
			unanswered = g.open
		}
		message := earlier[g.files[0]]
		if message == nil || message.callID != g.callID || !slices.Equal(message.files, g.files) {
			message = c.encodeGroup(g)
		}
		c.encoded[g.files[0]], asked = message, asked || g.role != wire.System
		request.add(message)
		request.sent = append(request.sent, sentMessage{g, request.size})
		if err := c.restoreOpaque(request, g); err != nil {
			return nil, err
		}
	}
	closeCalls()
	if !asked {
		return nil, exit.Errorf(exit.Usage, "%s has no message to answer; add one with chat add user", filepath.Base(c.Dir))
	}
	return request, nil
}

func (c *Conversation) filesToSend() ([]*file, error) {
	var head []*file
	if system := c.lastOf(wire.System); system != nil {
		head = append(head, system)
	}
	replaced := int64(-1)
	if summary := c.summary(); summary != nil {
		var ok bool
		if replaced, ok = replacedThrough(summary); !ok {
			return nil, fmt.Errorf("%s does not say what it replaces; make its first line <!-- replaces through NUMBER -->", filepath.Join(c.Dir, summary.name))
		}
		head = append(head, summary)
	}
	files := append(make([]*file, 0, len(c.files)), head...)
	for _, f := range c.files {
		if f.number > replaced && f.kind != wire.System && f.kind != Summary && !c.withheld[f.name] {
			files = append(files, f)
		}
	}
	return files, nil
}

func (c *Conversation) lastOf(kind string) *file {
	for _, f := range slices.Backward(c.files) {
		if f.kind == kind && !c.withheld[f.name] {
			return f
		}
	}
	return nil
}

func (c *Conversation) isSent(g *group, later []*group) bool {
	last := g.last()
	switch last.kind {
	case wire.Tool:
		if g.callID == "" {
			c.warnOnce(last.name, "the call that it answers has gone")
		}
		return g.callID != ""
	case kindReasoning:
		return false
	case kindCut:
		// Unless the user has replied to it, a new answer takes its place.
		if len(later) == 0 || later[0].role != wire.User {
			return false
		}
	}
	return strings.TrimSpace(last.text) != "" || last.kind == kindCall || len(c.notes.byFile[last.name].Attachments) > 0
}

func (c *Conversation) encodeGroup(g *group) *encodedMessage {
	stored := c.message(g)
	switch {
	case stored.Cut:
		stored.Content += "\n\n" + prompts.Notice("cut")
	case g.role == Summary:
		_, summary, _ := strings.Cut(stored.Content, "\n")
		stored.Role, stored.Content = wire.User, prompts.Notice("summary")+"\n\n"+summary
	}
	message := encode(stored.Message)
	message.files, message.callID = slices.Clone(g.files), g.callID
	return message
}

func encode(message wire.Message) *encodedMessage {
	encoded, _ := wire.Encode(message) // it holds only text
	if len(message.Attachments) == 0 {
		return &encodedMessage{json: encoded, hash: sha256.Sum256(encoded), size: len(encoded)}
	}
	// A copy of the conversation has its attachments at other paths.
	message.Attachments = slices.Clone(message.Attachments)
	for i := range message.Attachments {
		message.Attachments[i].Path = filepath.Base(message.Attachments[i].Path)
	}
	portable, _ := wire.Encode(message)
	return &encodedMessage{json: encoded, hash: sha256.Sum256(portable), size: len(portable)}
}

// restoreOpaque gives the request's last message its opaque block back, if
// nothing up to and including it has changed since the block was signed.
func (c *Conversation) restoreOpaque(request *Request, g *group) error {
	kept := c.notes.byFile[g.last().name]
	if kept.Opaque == nil || kept.Covers != request.hash.String() {
		return nil
	}
	opaque, err := wire.Encode(kept.Opaque)
	message := &request.Messages[len(request.Messages)-1]
	*message = slices.Concat((*message)[:len(*message)-1], []byte(`,"opaque":`), opaque, []byte("}"))
	return err
}
