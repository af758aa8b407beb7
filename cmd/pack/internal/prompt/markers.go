package prompt

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"kumi/cmd/pack/internal/content"
	"kumi/cmd/pack/internal/walk"
)

const (
	listTag = "file_paths"
	// suffixMark stands between a path and the number that its tags take.
	suffixMark = " #"
)

// Markers finds what could pass for a fence or a tag, in all the files of a prompt.
type Markers struct {
	// names is what may stand in a tag.
	names   map[string]struct{}
	longest int

	mu sync.Mutex
	// held and suffixes are those that were found in tags.
	held, suffixes map[string]bool
}

// NewMarkers prepares for the tags of files.
func NewMarkers(files []walk.File) *Markers {
	m := &Markers{names: make(map[string]struct{}, len(files)+1), held: map[string]bool{}, suffixes: map[string]bool{}}
	m.names[listTag], m.longest = struct{}{}, len(listTag)
	for _, file := range files {
		name := Name(file.Path)
		m.names[name], m.longest = struct{}{}, max(m.longest, len(name))
	}
	return m
}

// Look takes a piece of a file that ends with a line. It may be called from several goroutines.
func (m *Markers) Look(piece []byte, marks *content.Marks) {
	for rest := piece; ; {
		start := bytes.Index(rest, []byte("```"))
		if start < 0 {
			break
		}
		after := bytes.TrimLeft(rest[start:], "`")
		marks.Backticks, rest = max(marks.Backticks, int32(len(rest)-start-len(after))), after
	}
	for rest := piece; ; {
		start := bytes.IndexByte(rest, '<')
		if start < 0 {
			return
		}
		rest = rest[start+1:]
		if len(rest) == 0 || rest[0] == ' ' { // no name starts so, and most comparisons do
			continue
		}
		inside := rest[:min(len(rest), m.longest+len("/ #1234567890>"))]
		if end := bytes.IndexByte(inside, '>'); end > 0 && m.note(bytes.TrimPrefix(inside[:end], []byte("/"))) {
			marks.HoldsTag = true
		}
	}
}

func (m *Markers) note(inside []byte) (isTag bool) {
	name, suffix, _ := bytes.Cut(inside, []byte(suffixMark))
	if _, isTag = m.names[string(name)]; isTag {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.held[string(name)], m.suffixes[string(suffix)] = true, true
	}
	return isTag
}

// freeSuffix returns one that no file has in a tag.
func (m *Markers) freeSuffix() string {
	number := 1
	for m.suffixes[strconv.Itoa(number)] {
		number++
	}
	return suffixMark + strconv.Itoa(number)
}

func fence(backticks int32) string { return strings.Repeat("`", int(max(3, backticks+1))) }

// Name returns path as a prompt shows it. One that could pass for a marker, or
// that would lose something as a line of text, is quoted in the way of git.
func Name(path string) string {
	if path != listTag && path[0] != '"' && strings.TrimSpace(path) == path && !strings.Contains(path, suffixMark) && !strings.ContainsFunc(path, needsEscape) {
		return path
	}
	quoted := []byte{'"'}
	for path != "" {
		r, size := utf8.DecodeRuneInString(path)
		switch known := strings.IndexRune("\"\\\n\r\t", r); {
		case known >= 0:
			quoted = append(quoted, '\\', `"\nrt`[known])
		case needsEscape(r), r == '#':
			for _, b := range []byte(path[:size]) {
				quoted = fmt.Appendf(quoted, `\%03o`, b)
			}
		default:
			quoted = append(quoted, path[:size]...)
		}
		path = path[size:]
	}
	return string(append(quoted, '"'))
}

func needsEscape(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '<' || r == '>' || r == '`' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
