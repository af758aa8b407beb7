package gemini

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

// stream gathers one answer, from one response or several.
type stream struct {
	driver.Reply
	calls  []wire.ToolCall
	layout layout
	// unshown names the first part that is neither text nor a call.
	unshown string
	// earlier is the usage of the responses before this one, and latest this one's so far.
	earlier, latest wire.Usage
	// reason and remark say why this response ended, and token how to go on from it.
	reason, remark, token string
}

// read reads a response to its end: there is no end marker, and usage may follow the finish reason.
func (s *stream) read(ctx context.Context, body io.Reader) error {
	s.earlier, s.latest, s.reason, s.token = s.earlier.Plus(s.latest), wire.Usage{}, "", ""
	events := httpapi.NewEvents(body, s.Flush)
	for {
		data, isError, ended := events.Next()
		switch {
		case errors.Is(ended, httpapi.ErrEventTooLong):
			return ended
		case isError:
			return httpapi.Reported(0, string(data))
		case gjson.ValidBytes(data):
			if err := s.take(gjson.ParseBytes(data)); err != nil {
				return err
			}
		case len(data) == 0, string(data) == "[DONE]":
		case ended == nil:
			return wire.Failf(wire.KindOther, "the stream holds an event that is not JSON; check base_url")
		default:
			s.reason = "" // cut in mid-event
		}
		if err := s.takeStray(events, ended != nil); err != nil {
			return err
		}
		switch {
		case ended == nil:
		case s.reason != "" && ctx.Err() == nil:
			return nil
		case errors.Is(ended, io.EOF):
			return httpapi.Broken(ctx, nil)
		default:
			return httpapi.Broken(ctx, ended)
		}
	}
}

// takeStray reads what came outside any event: Google's errors do, and so does the answer of a gateway that does not stream.
func (s *stream) takeStray(events *httpapi.Events, last bool) error {
	stray := bytes.TrimSpace(events.Stray)
	events.Stray = nil
	switch {
	case len(stray) == 0:
	case gjson.ValidBytes(stray):
		for _, chunk := range gjson.ParseBytes(stray).Array() {
			if err := s.take(chunk); err != nil {
				return err
			}
		}
	case !last || len(s.layout.Parts) == 0 && stray[0] == '<':
		return wire.Failf(wire.KindOther, "the reply is not a stream of Gemini's events; check base_url")
	default:
		s.reason = ""
	}
	return nil
}

func (s *stream) take(chunk gjson.Result) (err error) {
	chunk.ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "candidates":
			s.takeCandidate(value.Get("0"))
		case "usageMetadata":
			s.takeUsage(value)
		case "promptFeedback":
			if reason := value.Get("blockReason").Str; reason != "" {
				err = wire.Failf(wire.KindRefused, "the provider's filter blocked the prompt (%.300s); reword it",
					strings.Join(strings.Fields(reason+" "+value.Get("blockReasonMessage").Str), " "))
			}
		case "error":
			if value.Type != gjson.Null {
				err = httpapi.Reported(0, chunk.Raw)
			}
		}
		return true
	})
	return err
}

func (s *stream) takeUsage(value gjson.Result) {
	var usage wire.Usage
	value.ForEach(func(name, count gjson.Result) bool {
		switch tokens := int(count.Num); name.Str {
		case "promptTokenCount", "toolUsePromptTokenCount":
			usage.InputTokens += tokens
		case "cachedContentTokenCount":
			usage.CachedTokens = tokens
		case "candidatesTokenCount":
			usage.OutputTokens += tokens
		case "thoughtsTokenCount":
			usage.OutputTokens, usage.ReasoningTokens = usage.OutputTokens+tokens, tokens
		}
		return true
	})
	s.latest = cmp.Or(usage, s.latest)
}

func (s *stream) takeCandidate(candidate gjson.Result) {
	var reason string
	before := s.Text.Len() + len(s.calls)
	candidate.ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "content":
			for _, next := range value.Get("parts").Array() {
				s.takePart(next)
			}
		case "finishReason":
			if value.Str != "FINISH_REASON_UNSPECIFIED" {
				reason = value.Str
			}
		case "finishMessage":
			s.remark = value.Str
		case "continuationToken":
			s.token = value.Str
		}
		return true
	})
	// Some gateways say STOP early. What comes after that needs an end of its own, but undoes no failure.
	if (s.reason == "" || s.reason == "STOP") && (reason != "" || s.Text.Len()+len(s.calls) > before) {
		s.reason = reason
	}
}

func (s *stream) takePart(next gjson.Result) {
	var m mark
	var text, call gjson.Result
	var thought bool
	var other string
	next.ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "text":
			text = value
		case "thought":
			thought = value.Bool()
		case "thoughtSignature":
			m.Signature = value.Str
		case "functionCall":
			call = value
		case "partMetadata":
		default:
			if value.Type != gjson.Null {
				other = cmp.Or(value.Get("mimeType").Str, other, name.Str)
			}
		}
		return true
	})
	switch {
	case call.IsObject():
		m.Call, m.ID, s.Busy = call.Get("name").Str, call.Get("id").Str, true
		arguments := "{}"
		if args := call.Get("args"); args.Type != gjson.Null {
			arguments = args.Raw
		}
		s.calls = append(s.calls, wire.ToolCall{ID: m.ID, Name: m.Call, Arguments: arguments})
	case thought:
		s.Reasoning.WriteString(text.Str)
		m.Thought = new(text.Str)
	case other != "" && text.Str == "":
		s.unshown, s.Busy = cmp.Or(s.unshown, other), true
		return
	default:
		s.Text.WriteString(text.Str)
		m.Bytes = len(text.Str)
	}
	s.layout.add(m)
}

// end reports the usage, and returns the answer, or why it is not whole.
func (s *stream) end(err error) (wire.Answer, error) {
	err = cmp.Or(err, s.Flush())
	if usage := s.earlier.Plus(s.latest); usage != (wire.Usage{}) {
		err = cmp.Or(err, s.Emit("usage", usage))
	}
	answer := wire.Answer{Message: s.Message(), Finish: wire.FinishStop}
	switch {
	case err != nil:
	case s.reason == "CONTINUATION":
		err = wire.Failf(wire.KindCut, "the answer is unfinished, and the provider gave no way to continue it; ask again").Transient()
	case s.reason != "STOP" && s.reason != "MAX_TOKENS":
		err = unfinished(s.reason, s.remark)
	case s.unshown != "":
		err = wire.Failf(wire.KindOther, "the answer has a part (%.60s) that llm cannot show; choose a model that answers in text", s.unshown)
	case s.reason == "MAX_TOKENS":
		answer.Finish = wire.FinishLength
	case len(s.calls) > 0:
		answer.Finish = wire.FinishToolCalls
	}
	if err != nil {
		return wire.Answer{}, wire.WithPartial(err, &answer.Message)
	}
	answer.Message.ToolCalls, answer.Message.Opaque = s.calls, s.layout.opaque(answer.Message.Content)
	return answer, nil
}
