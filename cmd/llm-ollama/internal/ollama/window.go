package ollama

import (
	"cmp"
	"context"

	"kumi/lib/wire"
)

const (
	// smallestDefault is the context that Ollama picks on a machine with little memory.
	smallestDefault = 4096
	// answerRoom is kept free, since the context cannot grow once an answer is being printed.
	answerRoom = 2048
	// These only choose the first size to try; the server has the last word.
	bytesPerToken  = 3
	tokensPerImage = 1024
)

// window is the size of the context for one request.
//
// Any change of size reloads the model, so a request takes the size that is
// loaded if that will do. Asking the server for it, rather than remembering it
// here, works across the many short processes of a shell loop.
type window struct {
	driver  *Driver
	request *request
	// size is 0 for the server's own default.
	size int
	// limit is 0 until it is needed.
	limit int
}

func (d *Driver) openWindow(ctx context.Context, r *request) (*window, error) {
	w := &window{driver: d, request: r, size: r.number("num_ctx")}
	if w.size > 0 {
		return w, nil
	}
	w.size = max(d.loadedContext(ctx, r.model), d.settings.Context)
	wanted := r.estimate()
	if wanted <= w.size {
		return w, nil
	}
	if wanted <= smallestDefault {
		w.size = d.settings.Context
		return w, nil
	}
	w.size = max(w.size, smallestDefault)
	for w.size < wanted {
		w.size *= 2
	}
	return w, w.clamp(ctx)
}

// estimate guesses how many tokens the prompt and its answer will take.
func (r *request) estimate() int {
	answer := answerRoom
	if asked := r.number("num_predict"); asked > 0 {
		answer = min(asked, 1<<20)
	}
	return r.textBytes/bytesPerToken + r.images*tokensPerImage + answer
}

// clamp keeps the size within the model's own, as Ollama would without saying so.
func (w *window) clamp(ctx context.Context) error {
	if w.limit == 0 {
		trained, err := w.driver.trainedContext(ctx, w.request.model)
		if err != nil {
			return err
		}
		// No token is shorter than a byte, so past this a larger context cannot help.
		w.limit = cmp.Or(trained, max(w.size, smallestDefault+bytesPerToken*w.request.estimate()))
	}
	w.size = min(w.size, w.limit)
	return nil
}

// grow doubles a window that proved too small, or says why it cannot.
func (w *window) grow(ctx context.Context) error {
	r := w.request
	if fixed := r.number("num_ctx"); fixed > 0 {
		return wire.Failf(wire.KindOverflow, "the prompt (%d bytes) does not fit with num_ctx=%d; raise that or leave it out, or send less",
			r.textBytes, fixed)
	}
	tried := w.size
	if tried == 0 {
		tried = cmp.Or(w.driver.loadedContext(ctx, r.model), smallestDefault)
	}
	w.size = 2 * tried
	if err := w.clamp(ctx); err != nil {
		return err
	}
	if w.size <= tried {
		return wire.Failf(wire.KindOverflow,
			"the prompt (%d bytes) does not fit in the %d tokens that %s takes; send less, or choose a model with a larger context",
			r.textBytes, w.limit, r.model)
	}
	return nil
}

// filled returns an error if it was the context, not the token limit, that
// ended an answer: llm's advice to raise that limit would not help.
func (w *window) filled(ctx context.Context, usage wire.Usage) error {
	r := w.request
	if asked := r.number("num_predict"); asked > 0 && usage.OutputTokens >= asked {
		return nil
	}
	size := cmp.Or(w.driver.loadedContext(ctx, r.model), w.size)
	if size == 0 || usage.InputTokens+usage.OutputTokens < size {
		return nil
	}
	const cause = "answer cut off after %d tokens, when the context of %d was full; "
	if w.size = 2 * size; w.clamp(ctx) != nil || w.size <= size {
		return wire.Failf(wire.KindLength, cause+"send less, or choose a model with a larger context", usage.OutputTokens, size)
	}
	return wire.Failf(wire.KindLength, cause+"raise it with -o num_ctx=%d", usage.OutputTokens, size, w.size)
}
