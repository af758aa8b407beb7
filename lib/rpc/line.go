// Package rpc carries requests and events between programs as JSON Lines.
//
// Every line has a "type". Requests may overlap, each event carries its
// request's "id", and each request ends in one done or error event.
package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// The types of line that the protocol itself uses.
const (
	Done   = "done"
	Error  = "error"
	Cancel = "cancel"
)

// maxLine leaves room for the largest attachment in base64 beside the largest prompt.
const maxLine = 2 * (wire.MaxAttachment + wire.MaxPrompt)

// worthCopying is the size up to which a body is copied, so that its line is one write.
const worthCopying = 256 << 10

// Line is one request or event.
type Line struct {
	Type string
	// JSON is the whole line.
	JSON []byte
	id   string
}

// Decode reads the line's fields into body.
func (l Line) Decode(body any) error {
	if err := wire.Decode(l.JSON, body); err != nil {
		return exit.Errorf(exit.Usage, "malformed %s line: %w", l.Type, err)
	}
	return nil
}

// Emit sends one event. The body is a struct, a map, nil, or an encoded object.
type Emit func(kind string, body any) error

// Events returns an Emit that writes events with no id, as --events does.
func Events(w io.Writer) Emit { return (&writer{to: w}).emitter("") }

// Finish sends the event that ends a request: error if err is set, else done.
// It returns err, or else the failure to send.
func (emit Emit) Finish(result any, err error) error {
	if err != nil {
		_ = emit(Error, wire.AsFailure(err))
		return err
	}
	return emit(Done, result)
}

type writer struct {
	mu   sync.Mutex
	to   io.Writer
	line []byte
}

func (w *writer) emitter(id string) Emit {
	return func(kind string, body any) error { return w.send(id, kind, body) }
}

func (w *writer) send(id, kind string, body any) error {
	object, encoded := body.(wire.JSON)
	if !encoded && body != nil {
		var err error
		if object, err = wire.Encode(body); err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	line := wire.AppendString(append(w.line[:0], `{"type":`...), kind)
	if id != "" {
		line = append(append(line, `,"id":`...), id...)
	}
	if len(object) > len("{}") && object[0] == '{' {
		line = append(line, ',')
		members := object[1 : len(object)-1]
		if len(members) > worthCopying {
			for _, piece := range [][]byte{line, members} {
				if _, err := w.to.Write(piece); err != nil {
					return err
				}
			}
			line, members = line[:0], nil
		}
		line = append(line, members...)
	}
	line = append(line, "}\n"...)
	w.line = line
	_, err := w.to.Write(line)
	return err
}

// readLines calls each for every line that is not blank, until the input ends.
func readLines(r io.Reader, each func(Line)) error {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		// Unlike ReadBytes, this can refuse a line before it has been joined.
		var pieces [][]byte
		text, err := lines.ReadSlice('\n')
		for ; errors.Is(err, bufio.ErrBufferFull); text, err = lines.ReadSlice('\n') {
			if pieces = append(pieces, bytes.Clone(text)); len(pieces)*lines.Size() >= maxLine {
				return fmt.Errorf("a line is longer than %d MB; send less at once", maxLine>>20)
			}
		}
		text = bytes.Join(append(pieces, text), nil)
		if text = bytes.TrimSpace(text); len(text) > 0 {
			each(Line{Type: gjson.GetBytes(text, "type").Str, JSON: text, id: gjson.GetBytes(text, "id").Raw})
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
