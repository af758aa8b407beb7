package openai

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
)

// calls gathers tool calls from their streamed pieces.
type calls []*call

type call struct {
	index, id, name string
	arguments       []byte
	extra           wire.JSON
}

// absorb adds a piece to its call. Some servers leave out the index, give
// every call index 0, or give every piece a new id.
func (all *calls) absorb(piece gjson.Result) {
	index, id, name := piece.Get("index").Raw, piece.Get("id").Str, piece.Get("function.name").Str
	arguments := piece.Get("function.arguments").String()
	var target *call
	for _, known := range slices.Backward(*all) {
		if index != "" && known.index != index {
			continue
		}
		if target == nil || id != "" && known.id == id {
			target = known
		}
	}
	if target == nil || target.endsBefore(id, name, arguments) {
		target = &call{index: index, id: id}
		*all = append(*all, target)
	}
	if target.name == "" {
		target.name = name
	}
	target.arguments = append(target.arguments, arguments...)
	if extra := piece.Get("extra_content"); extra.IsObject() {
		target.extra = wire.JSON(extra.Raw)
	}
}

// endsBefore reports whether a piece with this id and name starts another call.
func (c *call) endsBefore(id, name, arguments string) bool {
	if name == "" || c.name == "" || id != "" && id == c.id {
		return false
	}
	if len(c.arguments) == 0 {
		return name != c.name
	}
	return (arguments == "" || arguments[0] == '{') && c.isComplete()
}

// isComplete looks at the end first, or each piece would cost a pass over all before it.
func (c *call) isComplete() bool {
	return bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && gjson.ValidBytes(c.arguments)
}

// damaged reports whether the stream lost part of its calls. Malformed
// arguments under a proper finish reason are the model's own, and are passed on.
func (all calls) damaged(finish string) bool {
	return finish == "tool_calls" && len(all) == 0 || slices.ContainsFunc(all, func(c *call) bool {
		return c.name == "" || finish == "" && len(c.arguments) > 0 && !c.isComplete()
	})
}

// whole returns the calls, and their extra content if any has some.
func (all calls) whole() (whole []wire.ToolCall, extra []wire.JSON) {
	for _, call := range all {
		whole = append(whole, wire.ToolCall{ID: call.id, Name: call.name, Arguments: string(call.arguments)})
		extra = append(extra, call.extra)
	}
	if !slices.ContainsFunc(extra, func(content wire.JSON) bool { return content != nil }) {
		extra = nil
	}
	return whole, extra
}
