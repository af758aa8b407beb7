package gitdir

import (
	"io/fs"
	"iter"
	"path/filepath"
	"strings"
)

// Setting returns the last value of a name in a file of git's settings, whatever its section.
func Setting(config []byte, name string) (value string) {
	for line := range strings.Lines(string(config)) {
		key, rest, found := strings.Cut(line, "=")
		if !found || !strings.EqualFold(strings.TrimSpace(key[strings.LastIndexByte(key, ']')+1:]), name) {
			continue
		}
		if quoted, isQuoted := strings.CutPrefix(strings.TrimSpace(rest), `"`); isQuoted {
			value, _, _ = strings.Cut(quoted, `"`)
		} else {
			value = strings.TrimSpace(rest[:strings.IndexAny(rest+"#", "#;")])
		}
	}
	return value
}

// Pointer returns the full path that a .git file or a worktree's gitdir file in folder names.
func Pointer(folder string, content []byte) string {
	target := strings.TrimPrefix(strings.TrimRight(string(content), "\r\n"), "gitdir: ")
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(folder, target)
}

// Branch returns the ref that the content of HEAD names, or "" if it is detached.
func Branch(head []byte) string {
	if branch, found := strings.CutPrefix(string(head), "ref: "); found {
		return strings.TrimSpace(branch)
	}
	return ""
}

// PackedRefs yields the name and the hash of each well-formed ref in packed-refs.
func PackedRefs(content []byte) iter.Seq2[string, string] {
	return func(yield func(name, hash string) bool) {
		for line := range strings.Lines(string(content)) {
			if name, hash := packedRef(line); name != "" && !yield(name, hash) {
				return
			}
		}
	}
}

func packedRef(line string) (name, hash string) {
	hash, name, _ = strings.Cut(strings.TrimRight(line, "\r\n"), " ")
	if len(hash) != 40 && len(hash) != 64 || !strings.HasPrefix(name, "refs/") || !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return "", ""
	}
	return name, hash
}

// WithoutRefs returns packed-refs less some refs.
func WithoutRefs(content []byte, unwanted map[string]bool) (kept []byte) {
	dropping := false
	for line := range strings.Lines(string(content)) {
		if line[0] != '^' { // which gives the commit of the tag above
			name, _ := packedRef(line)
			dropping = unwanted[name]
		}
		if !dropping {
			kept = append(kept, line...)
		}
	}
	return kept
}
