package httpapi

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"kumi/lib/wire"
)

// ErrEventTooLong ends a stream with an event over the limit.
var ErrEventTooLong = wire.Failf(wire.KindOther, "the provider sent an event of more than %d MB; ask for less at once", wire.MaxEvent>>20)

// shortStream is how many events are read before a large buffer pays: it would be most of what a short answer allocates.
const shortStream = 64

// Events reads server-sent events.
type Events struct {
	lines *bufio.Reader
	count int
	long  []byte
	data  []byte
	// Stray gathers lines that are no part of an event: a server that ignores
	// "stream" sends one JSON document, and a proxy its own error page.
	Stray []byte
}

// NewEvents reads body, and calls flush as Flushing does.
func NewEvents(body io.Reader, flush func() error) *Events {
	return &Events{lines: bufio.NewReader(Flushing(body, flush))}
}

// Next returns the data of the next event, which is valid until the next call,
// and whether the event is named error. A last event may come with the error.
func (e *Events) Next() (data []byte, isError bool, err error) {
	if e.count++; e.count == shortStream {
		e.lines = bufio.NewReaderSize(e.lines, 32<<10)
	}
	e.data = e.data[:0]
	for err == nil {
		var line []byte
		line, err = e.line()
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(bytes.TrimPrefix(field, []byte("\ufeff"))) {
		case "":
			if len(line) == 0 && (len(e.data) > 0 || isError) {
				return bytes.TrimSpace(e.data), isError, err
			}
		case "data":
			e.data = append(append(e.data, value...), '\n')
		case "error": // as older versions of llama-server send one
			e.data, isError = append(e.data, value...), true
		case "event":
			isError = string(bytes.TrimSpace(value)) == "error"
		case "id", "retry":
		default:
			e.Stray = append(append(e.Stray, line...), '\n')
		}
		if len(e.data) > wire.MaxEvent || len(e.Stray) > wire.MaxEvent || errors.Is(err, ErrEventTooLong) {
			return nil, false, ErrEventTooLong
		}
	}
	return bytes.TrimSpace(e.data), isError, err
}

func (e *Events) line() ([]byte, error) {
	line, err := e.lines.ReadSlice('\n')
	if err != nil && errors.Is(err, bufio.ErrBufferFull) {
		for e.long = append(e.long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
			if len(e.long) > wire.MaxEvent {
				return nil, ErrEventTooLong
			}
			line, err = e.lines.ReadSlice('\n')
			e.long = append(e.long, line...)
		}
		line = e.long
	}
	return bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")), err
}

// Flushing returns a reader that calls flush before each read of body, which
// may block. So text is never held back, yet a burst of chunks costs one write.
func Flushing(body io.Reader, flush func() error) io.Reader { return flushingReader{body, flush} }

type flushingReader struct {
	io.Reader
	flush func() error
}

func (r flushingReader) Read(buffer []byte) (int, error) {
	if err := r.flush(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}
