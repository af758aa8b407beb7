package batch

import (
	"context"
	"errors"
	"strings"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/kept"
	"kumi/lib/fence"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

func (r *run) answer(ctx context.Context, t *task) {
	it := t.items[0]
	if it.err != nil || it.Blank || it.empty {
		return
	}
	call, err := r.call(ctx, it)
	if it.err = err; err != nil {
		return
	}
	key := r.scope.Request(call.Request, r.attachments.digests)
	if r.hasAnswer(it, key) {
		return
	}
	if r.Cache != nil {
		defer r.claim(t, key)()
	}
	var reply wire.Answer
	value, cached := r.recall(key, func(value []byte) bool {
		var earlier wire.Answer
		if wire.Decode(value, &earlier) != nil {
			return false
		}
		text, err := r.textOf(earlier)
		if err == nil {
			reply, it.text = earlier, text
		}
		return err == nil
	})
	if it.reused = value != nil; r.DryRun {
		r.plan.add(it, key, call.Estimate(), r.Cache != nil, call)
		return
	}
	if !it.reused {
		it.err = r.pay(ctx, t, &share{tokens: call.Estimate(), most: call.Most()}, func(ctx context.Context, emit rpc.Emit) (err error) {
			if reply, err = r.Engine.Run(ctx, call, emit); err == nil {
				it.text, err = r.textOf(reply)
			}
			return err
		})
		if it.err != nil {
			r.failed(ctx, it, key)
			return
		}
		value, _ = wire.Encode(reply) // it came as JSON
	}
	if r.Cache != nil && !cached && reply.Finish != wire.FinishLength {
		r.Cache.Put(key, value)
	} else if !it.reused {
		r.journal.Put(key, value)
	}
	if reply.Finish == wire.FinishLength {
		r.status.warn("line %d: the answer was cut off at the token limit", it.Line)
	}
}

// hasAnswer is for a job's own output. The journal's copy is taken, so that it goes when the run is complete.
func (r *run) hasAnswer(it *item, key kept.Key) bool {
	if it.Answered {
		r.journal.Take(key, func([]byte) bool { return true })
		r.recalled.Add(1)
	}
	return it.Answered
}

func (r *run) call(ctx context.Context, it *item) (call *engine.Call, err error) {
	question := backend.Message{Role: wire.User, Content: wire.String(it.question)}
	if question.Attachments, err = r.attachments.of(ctx, it.Record); err != nil {
		return nil, err
	}
	if strings.TrimSpace(it.question) == "" && question.Attachments == nil {
		return nil, errEmpty
	}
	request := r.Base
	if request.Messages = nil; it.system != "" {
		request.Messages = []backend.Message{{Role: wire.System, Content: wire.String(it.system)}}
	}
	request.Messages = append(request.Messages, question)
	return r.Engine.Prepare(ctx, request)
}

// textOf returns what is printed of an answer. One that fails here is not kept, so the next run asks again.
func (r *run) textOf(reply wire.Answer) (string, error) {
	text, found := reply.Message.Content, true
	if r.Extract {
		text, found = fence.First(text)
	}
	text = strings.TrimRight(text, "\r\n")
	switch {
	case reply.Finish == wire.FinishToolCalls, reply.Finish == wire.FinishLength && !r.Base.AllowCut:
		return "", errors.New("the answer is not whole; ask again")
	case !found, text == "":
		return "", wire.Failf(wire.KindOther, "the answer has no code block (it begins %.80q); ask for one, or leave out -x", reply.Message.Content)
	}
	return text, nil
}
