package ollama

import (
	"cmp"
	"context"

	"kumi/lib/driver"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Generate streams one answer, in a context that holds the whole prompt.
func (d *Driver) Generate(ctx context.Context, generate driver.Request, emit rpc.Emit) (wire.Answer, error) {
	r, err := translate(generate)
	if err == nil && r.images > 0 {
		err = d.checkVision(ctx, r.model)
	}
	if err == nil && d.settings.Offline {
		err = d.checkLocal(ctx, r.model)
	}
	if err != nil {
		return wire.Answer{}, err
	}
	w, err := d.openWindow(ctx, r)
	for err == nil {
		s := &stream{Reply: driver.Reply{Emit: emit}}
		err = d.chat(ctx, r, w.size, s)
		if wire.IsOverflow(err) && !s.started() {
			_ = emit("progress", wire.Text{Text: "enlarging the context"})
			err = w.grow(ctx)
			continue
		}
		if err == nil && w.size > 0 && s.usage.InputTokens >= w.size {
			err = wire.Failf(wire.KindOverflow, "Ollama cut the prompt (%d bytes) to its context of %d tokens, though told not to; upgrade Ollama, or send less", r.textBytes, w.size)
		}
		if err == nil && s.finish == wire.FinishLength && !generate.AllowCut {
			err = w.filled(ctx, s.usage)
		}
		if err != nil {
			return wire.Answer{}, wire.WithPartial(err, new(s.message()))
		}
		return wire.Answer{Message: s.message(), Finish: s.finish}, nil
	}
	return wire.Answer{}, err
}

func (d *Driver) chat(ctx context.Context, r *request, size int, s *stream) error {
	response, err := d.send(ctx, "/api/chat", r.body(size), r.model)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return cmp.Or(s.read(ctx, response.Body), s.Flush())
}
