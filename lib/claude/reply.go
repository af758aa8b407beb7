package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

// ErrGarbled ends a stream with an event that cannot be read.
var ErrGarbled = wire.Failf(wire.KindCut, "an event of the stream is not JSON, so a part of the answer may be lost; ask again")

// Counted returns what a token counter answered.
func Counted(tokens gjson.Result) (wire.Count, error) {
	if tokens.Type != gjson.Number {
		return wire.Count{}, wire.Failf(wire.KindConfig, "the reply has no count of tokens; check base_url")
	}
	return wire.Count{InputTokens: int(tokens.Int())}, nil
}

// Reply gathers an answer that arrives as numbered blocks.
type Reply struct {
	driver.Reply
	// Stop is the API's stop reason, and Detail what it added to a refusal.
	Stop, Detail string
	// Usage is as the APIs count it: its input leaves out what the cache read or wrote.
	Usage wire.Usage

	parts   []*part
	byIndex map[int64]*part
	held    int

	// template is the last chunk of text, which was for the block at index.
	template httpapi.Template
	index    int64
	repeat   []byte
}

type part struct {
	kind               Kind
	id, name           string
	bytes              int
	content, signature strings.Builder
}

// part returns the block at index. Some servers give every block the same one.
func (r *Reply) part(index int64, kind Kind) *part {
	if p := r.byIndex[index]; p != nil && p.kind == kind {
		return p
	}
	if r.byIndex == nil {
		r.byIndex = map[int64]*part{}
	}
	p := &part{kind: kind}
	r.parts, r.byIndex[index] = append(r.parts, p), p
	return p
}

// Open says that what follows at index is a new block.
func (r *Reply) Open(index int64) { delete(r.byIndex, index) }

// AddText adds to a block of text.
func (r *Reply) AddText(index int64, text string) {
	if text != "" {
		r.part(index, Text).bytes += len(text)
		r.Text.WriteString(text)
	}
}

// ExpectRepeats notes a chunk that said nothing but text, for the block at index.
func (r *Reply) ExpectRepeats(index int64, chunk string, text gjson.Result) {
	r.template, r.index = httpapi.TemplateOf(chunk, text), index
}

// AddRepeat adds the text of a chunk, if it differs from that one in nothing else.
func (r *Reply) AddRepeat(chunk []byte) (matched bool) {
	if r.repeat, matched = r.template.AppendText(r.repeat[:0], chunk); matched {
		r.AddText(r.index, string(r.repeat))
	}
	return matched
}

// AddThinking adds to a block of thinking, or to its signature.
func (r *Reply) AddThinking(index int64, text, signature string) {
	p := r.part(index, Thinking)
	p.content.WriteString(text)
	r.Reasoning.WriteString(text)
	r.hold(&p.signature, signature)
}

// IsThinking reports whether the last block is thinking that has yet to be signed.
func (r *Reply) IsThinking() bool {
	last := len(r.parts) - 1
	return last >= 0 && r.parts[last].kind == Thinking && r.parts[last].signature.Len() == 0
}

// AddRedacted adds a block of redacted thinking.
func (r *Reply) AddRedacted(index int64, data string) {
	r.hold(&r.part(index, Redacted).signature, data)
}

// AddCall starts a call.
func (r *Reply) AddCall(index int64, id, name string) {
	r.Open(index)
	p := r.part(index, Call)
	p.id, p.name, r.Busy = id, name, true
}

// AddArguments adds to a call. Those of a tool that the server runs itself belong to none.
func (r *Reply) AddArguments(index int64, piece string) {
	if p := r.byIndex[index]; p != nil && p.kind == Call {
		r.hold(&p.content, piece)
	}
}

func (r *Reply) hold(in *strings.Builder, piece string) {
	in.WriteString(piece)
	r.held, r.Busy = r.held+len(piece), r.Busy || piece != ""
}

// Flush sends what has arrived, and ends an answer that is past the limit, which llm sees only for text.
func (r *Reply) Flush() error {
	if r.held > wire.MaxPrompt {
		return wire.AnswerTooLong()
	}
	return r.Reply.Flush()
}

// end returns the answer, or the failure that err or the stop reason makes of it.
func (r *Reply) end(request *Request, err error) (wire.Answer, error) {
	err = cmp.Or(r.Flush(), err)
	if usage := r.Usage; usage != (wire.Usage{}) {
		usage.InputTokens += usage.CachedTokens + usage.CacheWriteTokens
		_ = r.Emit("usage", usage) // a lost reader fails the done event too
	}
	answer := wire.Answer{Message: r.Message()}
	kept := opaque{Model: request.Model, Afresh: request.afresh}
	for _, p := range r.parts {
		s := slot{Kind: p.kind, Signature: p.signature.String(), Bytes: p.bytes}
		if p.kind == Call {
			answer.Message.ToolCalls = append(answer.Message.ToolCalls, wire.ToolCall{ID: p.id, Name: p.name, Arguments: p.content.String()})
		} else {
			s.Thinking = p.content.String()
		}
		kept.Layout = append(kept.Layout, s)
	}
	if err == nil {
		answer.Finish, err = r.finish(len(answer.Message.ToolCalls) > 0, request.AllowCut)
	}
	if err != nil {
		return wire.Answer{}, wire.WithPartial(err, new(r.Message()))
	}
	if kept.Afresh || slices.ContainsFunc(r.parts, func(p *part) bool { return p.kind == Thinking || p.kind == Redacted }) {
		answer.Message.Opaque = &wire.Opaque{}
		answer.Message.Opaque.Data, err = wire.Encode(kept)
	}
	return answer, err
}

func (r *Reply) finish(calls, allowCut bool) (string, error) {
	switch r.Stop {
	case "end_turn", "stop_sequence", "tool_use":
		if calls {
			return wire.FinishToolCalls, nil
		}
		if r.Stop == "tool_use" {
			return "", wire.Failf(wire.KindCut, "the model stopped to call a tool, but no call arrived; ask again")
		}
		return wire.FinishStop, nil
	case "max_tokens":
		return wire.FinishLength, nil
	case "model_context_window_exceeded":
		if allowCut && !calls {
			return wire.FinishLength, nil
		}
		return "", wire.Failf(wire.KindOverflow, "the answer was cut off where the model's context is full; send less, or choose a model with a larger context")
	case "refusal", "guardrail_intervened", "content_filtered":
		why := strings.TrimSuffix(strings.Join(strings.Fields(r.Detail), " "), ".")
		return "", wire.Failf(wire.KindRefused, "the answer was refused (%.500s); reword the prompt", strings.TrimSuffix(r.Stop+": "+why, ": "))
	case "malformed_model_output", "malformed_tool_use":
		return "", wire.Failf(wire.KindOther, "the model's output could not be read (%s); ask again", r.Stop)
	default:
		return "", wire.Failf(wire.KindCut, "the answer stopped before its end, for the reason %.40q; ask again", r.Stop)
	}
}
