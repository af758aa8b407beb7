package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kumi/cmd/render/internal/screen"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
)

// show draws a file, or copies it to plain if there is no screen.
func show(ctx context.Context, name string, to *screen.Screen, plain io.Writer) error {
	err := input.Cancellable(ctx, func() error {
		file, err := open(name)
		if err != nil {
			return err
		}
		if file != os.Stdin {
			defer file.Close()
		}
		switch {
		case to != nil:
			return copyText(file, to.Write)
		case plain == term.Stdout && !term.Is(os.Stdout):
			_, err = io.Copy(plain, file)
			return err
		}
		return copyText(file, func(text string) error {
			_, err := io.WriteString(plain, text)
			return err
		})
	})
	if to != nil { // also after a failure or Ctrl-C, so that what arrived is drawn
		return cmp.Or(err, to.End())
	}
	return err
}

func open(name string) (*os.File, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, exit.Errorf(exit.Usage, "%s is a directory; name the files in it", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "%w; name a Markdown file, or - for stdin", err)
	}
	return file, nil
}

// copyText passes on whole characters as they arrive. Bytes that are not text
// do not stop it, since a stream cannot be read again: it fails at the end.
func copyText(file *os.File, write func(string) error) error {
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	buffer := make([]byte, 32<<10)
	var notText error
	for held := 0; ; {
		n, err := text.Read(buffer[held:])
		filled := buffer[:held+n]
		piece := filled
		if err == nil { // a carriage return waits to see whether it ends a line
			piece = bytes.TrimSuffix(input.WholeRunes(filled), []byte("\r"))
		}
		if notText == nil && (!utf8.Valid(piece) || bytes.IndexByte(piece, 0) >= 0) {
			notText = fmt.Errorf("%s is binary, or is not in UTF-8, so some of it is shown wrongly; convert text, as with iconv -f cp1252 -t utf-8", file.Name())
		}
		if err := write(string(piece)); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			return notText
		} else if err != nil {
			return err
		}
		held = copy(buffer, filled[len(piece):])
	}
}
