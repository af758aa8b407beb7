// Package output keeps what a shell prints, in bounded memory and disk, until
// a request takes it.
package output

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"kumi/cmd/shell/internal/scratch"
	"kumi/lib/input"
)

const (
	// maxExcerpt is the most text that is returned uncut.
	maxExcerpt = 16 << 10
	// The head and tail leave room within maxExcerpt for the marker.
	headSize = 6 << 10
	tailSize = 9 << 10
	// maxDisk is shared by all of a shell's files. None is ever removed, since a
	// model may come back to it; each takes at most a share of what is left.
	maxDisk   = 256 << 20
	diskShare = 16
)

// Excerpt is the text of one stretch of output.
type Excerpt struct {
	// Text is all of it, or its head, a marker and its tail.
	Text string
	// File holds the first Saved of its Size bytes, if Text was cut.
	File        string
	Size, Saved int64
}

// Cut reports whether Text leaves something out.
func (e Excerpt) Cut() bool { return e.Size > maxExcerpt }

// log gathers clean text.
type log struct {
	dir      scratch.Dir
	files    int
	diskUsed int64

	head, tail  []byte
	size, saved int64
	path        string
	// file is nil once it is full or has failed.
	file *os.File
}

func (l *log) write(text []byte) {
	before := l.size
	if l.size += int64(len(text)); l.size <= maxExcerpt {
		l.head = append(l.head, text...)
		return
	}
	if before <= maxExcerpt {
		l.head = append(l.head, text...)
		text = l.head
		l.openFile()
	}
	l.save(text)
	if l.tail = append(l.tail, text[max(0, len(text)-tailSize):]...); len(l.tail) > 4*tailSize {
		l.tail = l.tail[:copy(l.tail, l.tail[len(l.tail)-tailSize:])]
	}
}

func (l *log) room() int64 { return (maxDisk-l.diskUsed)/diskShare - l.saved }

func (l *log) openFile() {
	if l.room() <= maxExcerpt {
		return
	}
	l.files++
	if file, err := l.dir.Open(fmt.Sprintf("output-%d.txt", l.files)); err == nil {
		l.file, l.path = file, file.Name()
	}
}

func (l *log) save(text []byte) {
	if l.file == nil {
		return
	}
	n, err := l.file.Write(input.WholeRunes(text[:min(int64(len(text)), l.room())]))
	if l.saved += int64(n); err != nil || n < len(text) {
		l.closeFile()
	}
}

func (l *log) closeFile() {
	if l.file != nil {
		_ = l.file.Close()
		l.file = nil
	}
}

// take returns the text since the last take.
func (l *log) take() Excerpt {
	excerpt := l.peek()
	l.closeFile()
	l.diskUsed += l.saved
	l.head, l.tail, l.size, l.saved, l.path = l.head[:0], l.tail[:0], 0, 0, ""
	return excerpt
}

func (l *log) peek() Excerpt {
	excerpt := Excerpt{File: l.path, Size: l.size, Saved: l.saved}
	if !excerpt.Cut() {
		excerpt.Text = string(l.head)
		return excerpt
	}
	head, tail := wholeHead(l.head[:headSize]), wholeTail(l.tail[len(l.tail)-tailSize:])
	excerpt.Text = fmt.Sprintf("%s\n[%d of %d bytes left out; %s]\n%s",
		strings.TrimSuffix(string(head), "\n"), l.size-int64(len(head)+len(tail)), l.size, excerpt.whereabouts(), tail)
	return excerpt
}

func (e Excerpt) whereabouts() string {
	switch {
	case e.File == "":
		return "there was no room to save them"
	case e.Saved < e.Size:
		return fmt.Sprintf("the first %d bytes are in %s", e.Saved, e.File)
	default:
		return "the whole output is in " + e.File
	}
}

// wholeHead ends with a line if one ends nearby, and else with a character.
func wholeHead(text []byte) []byte {
	if end := bytes.LastIndexByte(text, '\n'); end >= len(text)/2 {
		return text[:end+1]
	}
	return input.WholeRunes(text)
}

func wholeTail(text []byte) []byte {
	if start := bytes.IndexByte(text[:len(text)/2], '\n'); start >= 0 {
		return text[start+1:]
	}
	for !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}
