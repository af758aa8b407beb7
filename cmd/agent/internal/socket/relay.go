package socket

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"kumi/cmd/agent/internal/mask"
	"kumi/lib/process"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// lateOutput is how long the children that a command leaves behind may still write.
const lateOutput = time.Second

// relay sends what is written to in as masked events. It has its own pipe,
// since exec's WaitDelay drops what a slow reader has not yet taken.
type relay struct {
	in, out *os.File
	stream  *mask.Stream
	emit    rpc.Emit
	stderr  bool
	ended   chan error
}

func startRelay(stream *mask.Stream, emit rpc.Emit, stderr bool) (_ *relay, err error) {
	r := &relay{stream: stream, emit: emit, stderr: stderr, ended: make(chan error, 1)}
	if r.out, r.in, err = os.Pipe(); err != nil {
		return nil, err
	}
	go func() {
		defer r.out.Close()
		_, err := io.Copy(r, r.out)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_, err = r.Write(process.Unread(r.out))
		}
		r.ended <- cmp.Or(err, r.send(stream.End()))
	}()
	return r, nil
}

// finish returns once all that an ended command wrote has been sent.
func finish(relays ...*relay) (err error) {
	for _, r := range relays {
		_, _ = r.in.Close(), r.out.SetReadDeadline(time.Now().Add(lateOutput))
	}
	for _, r := range relays {
		err = cmp.Or(err, <-r.ended)
	}
	return err
}

func (r *relay) Write(piece []byte) (int, error) {
	return len(piece), r.send(r.stream.Next(string(piece)))
}

func (r *relay) send(text string) error {
	if text == "" {
		return nil
	}
	return r.emit("output", wire.OutsideOutput{Data: []byte(text), Stderr: r.stderr})
}
