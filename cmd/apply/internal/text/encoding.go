package text

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// BOM is the byte order mark.
const BOM = "\ufeff"

var errBinary = errors.New("the file is binary, or UTF-16 with no byte order mark; only text can be edited")

// form is how a file's text is stored.
type form struct {
	bom bool
	// wide is set for UTF-16.
	wide encoding.Encoding
	// legacy is set for bytes that are not UTF-8. Their encoding cannot be known, so they are never converted.
	legacy bool
}

func decode(content string) (text string, f form, err error) {
	switch {
	case strings.HasPrefix(content, "\xff\xfe"):
		f.wide = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(content, "\xfe\xff"):
		f.wide = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	if text = content; f.wide != nil {
		if text, err = f.wide.NewDecoder().String(content); err != nil || f.encode(text) != content {
			return "", f, errBinary
		}
	}
	if strings.IndexByte(text, 0) >= 0 {
		return "", f, errBinary
	}
	text, f.bom = strings.CutPrefix(text, BOM)
	f.legacy = !utf8.ValidString(text)
	return text, f, nil
}

func (f form) encode(text string) string {
	if f.bom {
		text = BOM + text
	}
	if f.wide != nil {
		text, _ = f.wide.NewEncoder().String(text) // all of Unicode fits
	}
	return text
}

// legible returns a line of a legacy file as Windows-1252, for matching and showing only.
func legible(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	var line strings.Builder
	for i := range len(raw) {
		line.WriteRune(charmap.Windows1252.DecodeByte(raw[i]))
	}
	return line.String()
}

// alphabet holds the bytes of each character that is not ASCII in the lines
// which a target matched. The match is the proof of what those bytes mean.
type alphabet map[rune]string

func (a alphabet) learn(raw string) {
	if utf8.ValidString(raw) {
		for _, r := range raw {
			a[r] = string(r)
		}
		return
	}
	for i := range len(raw) {
		a[charmap.Windows1252.DecodeByte(raw[i])] = raw[i : i+1]
	}
}

func (a alphabet) spell(line string) (string, error) {
	var raw strings.Builder
	for _, r := range line {
		switch {
		case r < utf8.RuneSelf:
			raw.WriteRune(r)
		case a[r] != "" && r != utf8.RuneError:
			raw.WriteString(a[r])
		default:
			return "", fmt.Errorf("the file is not in UTF-8, so %q cannot be written faithfully; keep to ASCII, or convert the file with iconv first", r)
		}
	}
	return raw.String(), nil
}
