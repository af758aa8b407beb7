package httpapi

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// How a stream is cut into reads changes no event.
func FuzzEvents(f *testing.F) {
	f.Add(": ping\r\n\r\nevent: error\ndata: a\ndata:b\n\ndata: c")
	read := func(body io.Reader) (events []string) {
		for stream := NewEvents(body, func() error { return nil }); ; {
			data, isError, err := stream.Next()
			if events = append(events, fmt.Sprint(string(data), isError, err)); err != nil {
				return events
			}
		}
	}
	f.Fuzz(func(t *testing.T, body string) {
		if whole, bytewise := read(strings.NewReader(body)), read(iotest.OneByteReader(strings.NewReader(body))); !slices.Equal(whole, bytewise) {
			t.Errorf("%q, and a byte at a time %q", whole, bytewise)
		}
	})
}
