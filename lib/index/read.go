package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/index/internal/passage"
	"kumi/lib/index/internal/scan"
	"kumi/lib/index/internal/words"
)

// unsure is the stamp of a file that the next search must read again. No file has it.
const unsure = 0

// longestContext bounds the title and the keywords.
const longestContext = 1000

// reading is a file, ready to be stored.
type reading struct {
	path, title, fault string
	stamp              int64
	entries            []entry
}

// entry is a passage, ready to be stored.
type entry struct {
	key        []byte
	line, page int
	// context is the title, the headings and any keywords, which are searched with the text.
	heading, context, text string
	terms                  terms
	length                 int
}

func (ix *Index) read(ctx context.Context, file scan.File, splitter *words.Splitter) reading {
	r := reading{path: file.Path, stamp: file.Stamp}
	if !file.Settle() {
		r.stamp = unsure
	}
	document, err := ix.options.Read(ctx, file.Path)
	if err != nil {
		if slices.Contains([]int{exit.Missing, exit.Config, exit.Interrupted}, exit.Status(err)) || errors.Is(err, fs.ErrNotExist) {
			r.stamp = unsure
		}
		if r.fault = fault(file.Path, err, document.Text != ""); document.Text == "" {
			return r
		}
	}
	r.title = passage.Clean(document.Title)
	text := passage.Clean(document.Text)
	var passages []passage.Passage
	if ix.options.Facts {
		passages = append(passages, passage.Whole(text))
	} else {
		passages = passage.Split(text)
	}
	for i, p := range passages {
		e := entry{line: p.Line + max(document.FirstLine, 1) - 1, page: p.Page, text: p.Columns + p.Text}
		if len(p.Headings) > 0 {
			e.heading = p.Headings[len(p.Headings)-1]
		}
		context := slices.Compact(append([]string{passage.Start(r.title, longestContext)}, p.Headings...))
		if i == 0 {
			context = append(context, passage.Start(passage.Clean(strings.Join(document.Keywords, ", ")), longestContext))
		}
		e.context = strings.Join(slices.DeleteFunc(context, func(part string) bool { return part == "" }), "\n")
		e.key = keyOf(path.Dir(file.Path), e.context, e.text)
		e.terms, e.length = termsOf(splitter, e.context, e.text)
		r.entries = append(r.entries, e)
	}
	return r
}

// fault returns the note for a file that could not be read, or not all of it.
func fault(file string, err error, inPart bool) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok && path.Base(failure.Path) == path.Base(file) {
		err = failure.Err
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ""
	case inPart:
		return fmt.Sprintf("read only part of %s: %v", file, err)
	}
	return fmt.Sprintf("skipped %s: %v", file, err)
}

// A passage's key is a hash of its content and one of its folder, and is the same on every machine.
const (
	contentBytes = 16
	folderBytes  = 8
)

func keyOf(folder, context, text string) []byte {
	hash := sha256.Sum256([]byte(context + "\x00" + text))
	return append(hash[:contentBytes], folderKey(folder)...)
}

func folderKey(folder string) []byte {
	hash := sha256.Sum256([]byte(path.Clean(folder)))
	return hash[:folderBytes]
}
