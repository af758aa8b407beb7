package wire

import (
	"bytes"
	"errors"
	"io"
)

// ErrTooLarge means that a reader holds more than its limit.
var ErrTooLarge = errors.New("over the limit")

// ReadAll reads to the end, or returns ErrTooLarge. Expected is the size if that is known, and else at most 0.
// It reads in pieces that it joins only once all is there, so a refusal takes no more memory than the limit.
func ReadAll(r io.Reader, expected, limit int64) ([]byte, error) {
	if expected > limit {
		return nil, ErrTooLarge
	}
	const largestPiece = 4 << 20
	var full [][]byte
	piece := make([]byte, 0, max(expected, 0)+bytes.MinRead)
	for size := int64(0); ; {
		n, err := r.Read(piece[len(piece):cap(piece)])
		piece, size = piece[:len(piece)+n], size+int64(n)
		switch {
		case size > limit:
			return nil, ErrTooLarge
		case errors.Is(err, io.EOF) && full == nil:
			return piece, nil
		case errors.Is(err, io.EOF):
			return bytes.Join(append(full, piece), nil), nil
		case err != nil:
			return nil, err
		case len(piece) == cap(piece):
			full, piece = append(full, piece), make([]byte, 0, min(size, largestPiece))
		}
	}
}
