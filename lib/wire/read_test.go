package wire

import (
	"errors"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadAll(t *testing.T) {
	for _, size := range []int64{1, 511, 512, 513, 5000} {
		text := strings.Repeat("tea", 2000)[:size]
		for _, expected := range []int64{-1, size / 2, size} {
			if read, err := ReadAll(iotest.DataErrReader(strings.NewReader(text)), expected, size); err != nil || string(read) != text {
				t.Errorf("%d bytes, expecting %d: got %d, %v", size, expected, len(read), err)
			}
			if _, err := ReadAll(strings.NewReader(text), expected, size-1); !errors.Is(err, ErrTooLarge) {
				t.Errorf("%d bytes, expecting %d, with one too many: %v", size, expected, err)
			}
		}
	}
}
