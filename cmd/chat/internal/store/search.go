package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// An excerpt has this many characters, and its match begins within the first excerptLead.
const (
	excerptLength = 100
	excerptLead   = 30
)

// Hit is a conversation that holds what was searched for.
type Hit struct {
	Listing
	// File is the first that holds the first term, and Excerpt is from there.
	File    string `json:"file"`
	Excerpt string `json:"excerpt"`
}

// Search returns the conversations that hold every term, in any case, the newest first.
func Search(terms []string) ([]Hit, error) {
	folded := make([][]byte, len(terms))
	for i, term := range terms {
		folded[i] = newFolder().fold([]byte(term))
	}
	hits, err := visitAll(nil, func(v *visit) (Hit, bool) { return v.search(folded) })
	slices.SortFunc(hits, func(a, b Hit) int { return newestFirst(a.Listing, b.Listing) })
	return hits, err
}

func (v *visit) search(terms [][]byte) (hit Hit, found bool) {
	missing := slices.Clone(terms)
	for _, f := range v.searchable() {
		text, err := v.text(f.name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			term.Warn("leaving out %s/%s: %v", v.name, f.name, err)
		}
		folded := v.folder.fold(text)
		if hit.File == "" {
			if at := bytes.Index(folded, terms[0]); at >= 0 {
				hit.File, hit.Excerpt = f.name, excerpt(string(text), string(folded[:at]))
			}
		}
		if missing = slices.DeleteFunc(missing, func(term []byte) bool { return bytes.Contains(folded, term) }); len(missing) == 0 {
			hit.Listing = v.describe()
			return hit, true
		}
	}
	return hit, false
}

// searchable returns the messages in order, and then the title.
func (v *visit) searchable() []*file {
	var messages, titles []*file
	for _, entry := range v.entries {
		if number, kind, ok := parseName(entry); ok && slices.Contains(kinds, kind) {
			messages = append(messages, &file{name: entry, number: number, kind: kind})
		} else if i := slices.Index(titleEntries, entry); i >= 0 {
			titles = append(titles, &file{name: titleFiles[i]})
		}
	}
	sortFiles(messages)
	return append(messages, titles...)
}

// text reads a file without asking for its size, which would be one more system call for each.
func (v *visit) text(name string) ([]byte, error) {
	for {
		content, err := readAt(v.dir, name, v.buffer)
		switch {
		case err != nil:
			return nil, err
		case len(content) < len(v.buffer):
			return decode(content)
		case len(content) > wire.MaxPrompt:
			return nil, fmt.Errorf("it is larger than %d MB", wire.MaxPrompt>>20)
		}
		v.buffer = make([]byte, min(8*len(v.buffer), wire.MaxPrompt+1))
	}
}

// decode spares plain UTF-8 the copies that input.Decode makes.
func decode(content []byte) ([]byte, error) {
	if utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 && !bytes.HasPrefix(content, []byte("\ufeff")) {
		return content, nil
	}
	text, err := input.Decode("it", content)
	if err != nil {
		return nil, err
	}
	return []byte(text), nil
}

// excerpt returns the part of a line around a match, given the folded text
// before it. Folding keeps the lines, and nearly always the number of characters.
func excerpt(text, before string) string {
	for range strings.Count(before, "\n") {
		_, text, _ = strings.Cut(text, "\n")
	}
	line, _, _ := strings.Cut(text, "\n")
	runes := []rune(norm.NFC.String(line))
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	start := max(0, min(column-excerptLead, len(runes)-excerptLength))
	end := min(len(runes), start+excerptLength)
	shown := strings.Join(strings.Fields(string(runes[start:end])), " ")
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(runes) {
		shown += "…"
	}
	return shown
}
