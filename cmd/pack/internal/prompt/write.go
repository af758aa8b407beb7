package prompt

import (
	"context"
	"errors"
	"io"
	"sync"

	"kumi/cmd/pack/internal/content"
)

// batchSize is well below writeSize, so that most batches are ready whole when their turn comes.
const batchSize = 256 << 10

var errGap = errors.New("an earlier file was not written")

// batch is a run of files that one core lays out.
type batch struct {
	first, end int
	// whole gets true once all up to its end is written, and is only closed if that fails. before is that of the batch before it.
	before, whole chan bool
}

func batchesOf(files []content.File) (batches []batch) {
	before := make(chan bool, 1)
	before <- true
	for first, end := 0, 0; first < len(files); first = end {
		for size := int64(0); end < len(files) && size < batchSize; end++ {
			size += files[end].Size()
		}
		batches = append(batches, batch{first, end, before, make(chan bool, 1)})
		before = batches[len(batches)-1].whole
	}
	return batches
}

// Write writes the whole prompt. Reading the files again is most of that work, so several cores do it, and take turns to write.
func (p *Prompt) Write(ctx context.Context, w io.Writer) error {
	send := func(text []byte) error {
		if _, err := w.Write(text); err != nil {
			return err
		}
		return context.Cause(ctx)
	}
	batches, outputs := batchesOf(p.files), sync.Pool{New: func() any { return &output{} }}
	return content.Each(ctx, len(batches), func(reader *content.Reader, i int) error {
		b, out := batches[i], outputs.Get().(*output)
		defer close(b.whole)
		out.send = b.inTurn(ctx, send)
		if err := p.writeBatch(out, reader, b); err != nil {
			return err
		}
		b.whole <- true
		outputs.Put(out)
		return nil
	})
}

// inTurn makes send wait for the batches before this one.
func (b batch) inTurn(ctx context.Context, send func([]byte) error) func([]byte) error {
	hasTurn := false
	return func(text []byte) error {
		if !hasTurn {
			select {
			case hasTurn = <-b.before:
			case <-ctx.Done():
			}
		}
		if !hasTurn {
			return errGap // which Each passes over for its cause
		}
		return send(text)
	}
}

func (p *Prompt) writeBatch(out *output, reader *content.Reader, b batch) error {
	if b.first == 0 {
		if err := p.format.start(out, p.files); err != nil {
			return err
		}
	}
	for i := b.first; i < b.end; i++ {
		if err := p.writeFile(out, reader, i); err != nil {
			return err
		}
	}
	if b.end == len(p.files) {
		p.format.end(out)
	}
	return out.flush()
}
