package editor

import (
	"bytes"
	"cmp"
	"os"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/term"
	"kumi/lib/wire"
)

const (
	// The file is cut to maxEntries once it holds twice as many.
	maxEntries = 1000
	// maxEntry, in bytes, keeps a large paste out of a file that each run reads.
	maxEntry = 16 << 10
)

// History is what was typed before. Its zero value is kept in memory only.
type History struct {
	entries []string
	// file is its name in the state folder, while it is stored.
	file string
	// unended is set if the file's last line has no end, which the next entry must not join.
	unended bool
}

// StoredHistory returns the history that lasts between runs of a program: one JSON string a line.
func StoredHistory(program string) *History {
	history := &History{file: program + "-history.jsonl"}
	path, _ := dirs.State(history.file)
	content, _ := os.ReadFile(path) // Add tells of a fault
	lines := bytes.SplitAfter(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\n"))
	if len(lines) > 2*maxEntries {
		lines = lines[len(lines)-maxEntries:]
		_ = files.Replace(path, bytes.Join(lines, nil))
	}
	history.unended = len(lines[len(lines)-1]) > 0
	for _, line := range lines {
		var entry string
		if wire.Decode(line, &entry) == nil {
			history.keep(entry)
		}
	}
	return history
}

// keep reports whether the entry is new.
func (h *History) keep(entry string) bool {
	if len(h.entries) > 0 && h.entries[len(h.entries)-1] == entry {
		return false
	}
	h.entries = append(h.entries, entry)
	return true
}

// Add appends in one write, so that two terminals may share the file.
func (h *History) Add(entry string) {
	if !h.keep(entry) || h.file == "" || len(entry) > maxEntry {
		return
	}
	log, err := dirs.OpenLog(h.file)
	if err == nil {
		var line []byte
		if h.unended {
			line, h.unended = []byte("\n"), false
		}
		_, err = log.Write(append(wire.AppendString(line, entry), '\n'))
		err = cmp.Or(err, log.Close())
	}
	if err != nil {
		h.file = ""
		term.Warn("cannot keep what is typed for the next run: %v", err)
	}
}
