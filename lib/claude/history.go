package claude

import (
	"fmt"
	"slices"
	"strings"

	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Kind is the kind of a Block.
type Kind string

// The kinds of block.
const (
	Text       Kind = "text"
	Thinking   Kind = "thinking"
	Redacted   Kind = "redacted_thinking"
	Call       Kind = "tool_use"
	Result     Kind = "tool_result"
	Attachment Kind = "attachment"
)

// Empty stands for content where the APIs refuse to have none.
var Empty = wire.String(prompts.Notice("empty"))

// Block is one part of a Turn.
type Block struct {
	Kind Kind
	// Text is a JSON string, and nil for a result that has none.
	Text wire.JSON
	// Signature seals thinking, and is all that there is of redacted thinking.
	Signature string
	// Call has only an id for a result.
	Call       wire.ToolCall
	Attachment wire.Attachment
}

// Turn is all that the user or the assistant says before the other speaks.
type Turn struct {
	Role   string
	Blocks []Block
}

// Has reports whether the turn has a block of that kind.
func (t Turn) Has(kind Kind) bool {
	return slices.ContainsFunc(t.Blocks, func(b Block) bool { return b.Kind == kind })
}

// history makes any provider's messages fit the rules of both APIs. No message
// depends on a later one, so a growing history keeps its prefix and its cache.
type history struct {
	tools  []wire.ToolSpec
	system []wire.JSON
	turns  []Turn
	// taken holds the ids given out, and awaited those that await a result, by the id that they replace.
	taken   map[string]bool
	awaited map[string][]string
}

func arrange(request driver.Request, withThinking bool) (system []wire.JSON, turns []Turn, err error) {
	h := history{tools: request.Tools, taken: map[string]bool{"": true}, awaited: map[string][]string{}}
	layouts := make([][]slot, len(request.Messages))
	if withThinking {
		layouts = layoutsFor(request.Model, request.Messages)
	}
	for i, message := range request.Messages {
		if len(message.Attachments) > 0 && message.Role != wire.User && message.Role != wire.Tool {
			return nil, nil, exit.Errorf(exit.Usage, "message %d is the %s's, and cannot have attachments here; attach them to a user message", i+1, message.Role)
		}
		switch message.Role {
		case wire.System:
			if !blank(message.Content) {
				h.system = append(h.system, message.Content)
			}
		case wire.Assistant:
			h.assistant(message, layouts[i])
		default:
			h.user(message)
		}
	}
	if len(h.turns) == 0 || h.turns[0].Role != wire.User {
		h.turns = slices.Insert(h.turns, 0, Turn{Role: wire.User})
	}
	for i := range h.turns {
		if len(h.turns[i].Blocks) == 0 {
			h.turns[i].Blocks = []Block{{Kind: Text, Text: Empty}}
		}
	}
	return h.system, h.turns, nil
}

func (h *history) turn(role string) *Turn {
	if len(h.turns) == 0 || h.turns[len(h.turns)-1].Role != role {
		h.turns = append(h.turns, Turn{Role: role})
	}
	return &h.turns[len(h.turns)-1]
}

func (h *history) user(message driver.Message) {
	turn := h.turn(wire.User)
	text := message.Content
	if blank(text) {
		text = nil
	}
	if message.Role == wire.Tool {
		id := message.ToolCallID
		if ids := h.awaited[id]; len(ids) > 0 {
			h.awaited[id], id = ids[1:], ids[0]
			// Results must come first.
			after := len(turn.Blocks)
			for after > 0 && turn.Blocks[after-1].Kind != Result {
				after--
			}
			turn.Blocks, text = slices.Insert(turn.Blocks, after, Block{Kind: Result, Text: text, Call: wire.ToolCall{ID: id}}), nil
		} else {
			text = wire.String(fmt.Sprintf(prompts.Notice("result-as-text")+"\n%s", id, wire.Unquoted(text)))
		}
	}
	for _, attachment := range message.Attachments {
		turn.Blocks = append(turn.Blocks, Block{Kind: Attachment, Attachment: attachment})
	}
	if text != nil {
		turn.Blocks = append(turn.Blocks, Block{Kind: Text, Text: text})
	}
}

func (h *history) assistant(message driver.Message, layout []slot) {
	if blank(message.Content) && len(message.ToolCalls) == 0 {
		return
	}
	turn := h.turn(wire.Assistant)
	if len(turn.Blocks) == 0 {
		clear(h.awaited)
	}
	// A call is refused unless the request has tools, and to offer one would invite its use.
	inText := len(h.tools) == 0 && len(message.ToolCalls) > 0
	if inText {
		layout = nil
	}
	for _, block := range restore(message, layout) {
		switch call := block.Call; {
		case block.Kind == Text && blank(block.Text):
			continue
		case block.Kind == Call && inText:
			block = Block{Kind: Text, Text: wire.String(fmt.Sprintf(prompts.Notice("call-as-text"), call.ID, call.Name, call.Arguments))}
		case block.Kind == Call:
			block.Call = h.admit(call)
		}
		turn.Blocks = append(turn.Blocks, block)
	}
}

// admit gives a call a name that is valid, and an id that is also unique in the whole history.
func (h *history) admit(call wire.ToolCall) wire.ToolCall {
	id := wire.Plain(call.ID)
	for n := len(h.taken); h.taken[id]; n++ {
		id = fmt.Sprintf("%.50s_%d", wire.Plain(call.ID), n)
	}
	h.taken[id], h.awaited[call.ID] = true, append(h.awaited[call.ID], id)
	call.ID = id
	call.Name = call.SafeName(h.tools)
	return call
}

// blank reports whether a JSON string is only white space, which the APIs refuse.
func blank(text wire.JSON) bool {
	if len(text) > 2 && text[1] > '"' && text[1] < 0x7f && text[1] != '\\' {
		return false // without decoding what may be megabytes
	}
	return strings.TrimSpace(wire.Unquoted(text)) == ""
}

// thoughtless reports whether a tool loop is under way that did not start with thinking.
func thoughtless(turns []Turn) bool {
	start := len(turns) - 1
	for start >= 2 && turns[start].Has(Result) {
		start -= 2
	}
	if start == len(turns)-1 {
		return false
	}
	first := turns[start+1].Blocks[0].Kind
	return first != Thinking && first != Redacted
}
