package main

import (
	"cmp"
	"context"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/kept"
	"kumi/lib/fence"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// cached answers one question from the cache if it can.
type cached struct {
	models *engine.Engine
	// needsCode is set under -x, where an answer with no code block would fail for ever once it was kept.
	needsCode  bool
	tellsUsage bool
}

func (c cached) generate(ctx context.Context, request backend.Request, emit rpc.Emit) (reply wire.Answer, err error) {
	call, err := c.models.Prepare(ctx, request)
	if err != nil {
		return reply, err
	}
	cache, err := kept.OpenCache()
	if err != nil {
		return reply, err
	}
	key := kept.Scope(call.Provider).Request(call.Request, nil)
	hit := wire.Decode(cache.Get(key), &reply) == nil && c.serves(reply)
	if tool.SetData(ctx, "cached", hit); hit {
		if c.tellsUsage {
			term.Warn("the answer is from the cache")
		}
		return reply, replay(reply.Message, emit)
	}
	if reply, err = c.models.Run(ctx, call, emit); err == nil && c.serves(reply) {
		encoded, _ := wire.Encode(reply) // it came as JSON
		cache.Put(key, encoded)
	}
	return reply, err
}

func (c cached) serves(reply wire.Answer) bool {
	_, hasCode := fence.First(reply.Message.Content)
	return reply.Finish == wire.FinishToolCalls || reply.Finish == wire.FinishStop && (hasCode || !c.needsCode)
}

// replay sends no usage, as nothing was used.
func replay(message wire.Message, emit rpc.Emit) (err error) {
	if message.Reasoning != "" {
		err = emit("reasoning", wire.Text{Text: message.Reasoning})
	}
	if message.Content != "" {
		err = cmp.Or(err, emit("text", wire.Text{Text: message.Content}))
	}
	for _, call := range message.ToolCalls {
		err = cmp.Or(err, emit("tool_call", wire.Called{Call: call}))
	}
	return err
}
