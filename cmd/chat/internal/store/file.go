package store

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/wire"
)

// The kinds of file, beside the four roles.
const (
	kindReasoning = "assistant-reasoning"
	kindCut       = "assistant-cut"
	kindCall      = "call"
	// Summary is the role of a summary among the stored messages.
	Summary = wire.Summary
)

var kinds = []string{wire.User, wire.Assistant, kindCall, wire.Tool, wire.System, kindReasoning, kindCut, Summary}

// file is one Markdown file as it was read. A change makes a new one, so a
// pointer stands for its content.
type file struct {
	name   string
	number int64
	kind   string
	stamp  stamp
	text   string
	// noted is set once its note, if it has one, is in memory.
	noted bool
}

// stamp tells whether a file has changed.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

func stampOf(stat *unix.Stat_t) stamp {
	return stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}
}

func fileName(number int64, kind string) string { return fmt.Sprintf("%d-%s.md", number, kind) }

// parseName reads NUMBER-KIND.md. The kind may be one that is not known.
func parseName(name string) (number int64, kind string, ok bool) {
	digits, rest, _ := strings.Cut(name, "-")
	kind, ok = strings.CutSuffix(strings.ToLower(rest), ".md")
	if !ok {
		return 0, "", false
	}
	unsigned, err := strconv.ParseUint(digits, 10, 63)
	return int64(unsigned), kind, err == nil
}

func sortFiles(files []*file) {
	slices.SortFunc(files, func(a, b *file) int {
		if a.number != b.number {
			return cmp.Compare(a.number, b.number)
		}
		// hinata gives reasoning the number of its reply.
		if (a.kind == kindReasoning) != (b.kind == kindReasoning) {
			if a.kind == kindReasoning {
				return -1
			}
			return 1
		}
		return cmp.Compare(a.name, b.name)
	})
}

// A file always ends in a newline, so that cat *.md reads well; and its last
// newline is no part of the message, so that an editor's adding one changes nothing.
func withNewline(text string) string {
	if strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

func withoutNewline(text string) string {
	if text, found := strings.CutSuffix(text, "\n"); found {
		return strings.TrimSuffix(text, "\r")
	}
	return text
}
