package content

import (
	"errors"
	"strings"
	"unicode/utf8"
)

var errEncoding = errors.New("it is not in UTF-8, UTF-16 or Latin-1; convert it with iconv -f ENCODING -t utf-8")

// checkLatin judges a file that is not UTF-8. Any bytes can be read as
// Windows-1252, so it must look like that: accented letters amid plain ones.
// Cyrillic, Greek and Asian text has them in runs, and would become nonsense.
func (r *Reader) checkLatin() error {
	var high, inRuns, run, asUTF8 int
	undefined := false
	err := r.pieces(UTF8, func(piece []byte, _ bool) error {
		for i, b := range piece {
			if b < utf8.RuneSelf {
				if run = 0; b < ' ' && strings.IndexByte("\t\n\v\f\r\x1a\x1b", b) < 0 {
					return errBinary
				}
				continue
			}
			high, run = high+1, run+1
			if run >= 3 {
				inRuns++
			}
			if _, size := utf8.DecodeRune(piece[i:]); size > 1 {
				asUTF8 += size
			}
			undefined = undefined || strings.IndexByte("\x81\x8d\x8f\x90\x9d", b) >= 0
		}
		return nil
	})
	if err == nil && (undefined || inRuns >= 6 && 3*inRuns > high || 2*asUTF8 > high) {
		return errEncoding
	}
	return err
}
