// Package input reads what users hand to a program: stdin, files and TEXT flags.
package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kumi/lib/exit"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// ErrBinary marks input that is not text.
var ErrBinary = errors.New("is binary, not text")

// withoutBOM drops a byte order mark, and decodes UTF-16 if the mark says so.
func withoutBOM() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode returns the text of a file's content, which is UTF-8, or UTF-16 with a BOM.
func Decode(name string, content []byte) (string, error) {
	if len(content) > 0 && content[0] >= 0xef { // as each mark starts; other text is spared a copy
		var err error
		if content, _, err = transform.Bytes(withoutBOM(), content); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	}
	return string(content), checkText(name, content, 0)
}

// Lines is Decode for a file of settings, whose parser knows only LF and CRLF: a lone CR, after which a comment would run on, becomes LF.
func Lines(name string, content []byte) (string, error) {
	text, err := Decode(name, content)
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	return text, err
}

// checkText refuses what is not UTF-8 text, rather than guess at its encoding
// or replace part of it. Before is the number of lines that precede text.
func checkText(name string, text []byte, before int) error {
	if bytes.IndexByte(text, 0) >= 0 {
		return exit.Errorf(exit.Usage, "%s %w (or UTF-16 with no byte order mark)", name, ErrBinary)
	}
	if utf8.Valid(text) {
		return nil
	}
	for line := range bytes.Lines(text) {
		if before++; !utf8.Valid(line) {
			break
		}
	}
	return exit.Errorf(exit.Usage, "%s %w, or is not in UTF-8 (line %d): convert text, as with iconv -f cp1252 -t utf-8", name, ErrBinary, before)
}

// copyText passes the text of r to each in pieces that end between characters,
// so that a large input need never be held twice.
func copyText(name string, r io.Reader, each func([]byte)) error {
	return copyPieces(name, r, io.ReadFull, func(piece []byte) error {
		each(piece)
		return nil
	})
}

// Arriving passes the text of stdin to each as soon as it comes, in pieces that end between characters.
func Arriving(each func([]byte) error) error {
	return copyPieces("stdin", os.Stdin, io.Reader.Read, each)
}

func copyPieces(name string, r io.Reader, read func(io.Reader, []byte) (int, error), each func([]byte) error) error {
	r = transform.NewReader(r, withoutBOM())
	buffer := make([]byte, 64<<10)
	for held, size, lines := 0, 0, 0; ; {
		n, err := read(r, buffer[held:])
		last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !last {
			return fmt.Errorf("cannot read %s: %w", name, err)
		}
		if size += n; size > wire.MaxPrompt {
			return tooLarge(name)
		}
		filled := buffer[:held+n]
		piece := filled
		if !last {
			piece = WholeRunes(filled)
		}
		if err := checkText(name, piece, lines); err != nil {
			return err
		}
		if err := each(piece); err != nil || last {
			return err
		}
		lines += bytes.Count(piece, []byte{'\n'})
		held = copy(buffer, filled[len(piece):])
	}
}

// WholeRunes returns text without a last character that is still incomplete.
func WholeRunes(text []byte) []byte {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) {
			if !utf8.FullRune(text[i:]) {
				return text[:i]
			}
			break
		}
	}
	return text
}

// File returns the text of a file that the user wrote.
func File(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	content, err := wire.ReadAll(file, info.Size(), wire.MaxPrompt)
	if errors.Is(err, wire.ErrTooLarge) {
		return "", tooLarge(path)
	} else if err != nil {
		return "", err
	}
	return Decode(path, content)
}

func tooLarge(name string) error {
	return exit.Errorf(exit.Usage, "%s is larger than the limit of %d MB; send a part of it", name, wire.MaxPrompt>>20)
}

// Text returns the value of a TEXT flag: @FILE is that file's text, and @@ a literal @. A value made from JSON is only text.
func Text(value string) (string, error) {
	if tool.Literal() {
		return value, checkText("the text", []byte(value), 0)
	}
	path, named := strings.CutPrefix(value, "@")
	if !named || strings.HasPrefix(path, "@") {
		return path, checkText("the text", []byte(path), 0)
	}
	text, err := File(path)
	if _, unreadable := errors.AsType[*os.PathError](err); unreadable {
		return "", exit.Errorf(exit.Usage, "%w; for text that starts with @, write @@", err)
	}
	return text, err
}
