// Package reply finds the edits in what a model wrote, in any of the formats
// that models use, and turns them into one kind of block.
//
// What looks like an edit but cannot be read in exactly one way becomes a block
// with a Fault. Passing over it as prose would apply a part of the reply.
package reply

import (
	"fmt"
	"io/fs"
	"strings"

	"kumi/cmd/apply/internal/text"
)

// Action is what a block does to its file.
type Action int

// The actions. An Edit with an empty target creates its file.
const (
	Edit Action = iota
	Delete
	Rename
	SetMode
)

// Block is one step of a reply.
type Block struct {
	// Line is where the block starts in the reply.
	Line   int
	Path   string
	Action Action
	// Fault says why the block cannot be read, and how to write it.
	Fault string

	text.Edit
	// Anchors are lines that the target stands under, outermost first.
	Anchors []string
	// CRLF says that the new lines end in CRLF although the reply's own lines do not.
	CRLF bool
	// Short is set for a hunk that may be cut off, or else is miscounted.
	Short *Shortfall
	// Rivals are files that the prose names above a block with no path of its own.
	Rivals []string
	// Divider is the line that was taken to end the target.
	Divider string
	// Section is the text after a unified hunk's @@, which may be a line that it stands under.
	Section string
	// Listed are the items of a list after a hunk with no fence. They may be lines that it removes.
	Listed []string

	To   string      // for Rename
	Mode fs.FileMode // for SetMode
}

// Files tells the parser what it cannot see in a reply.
type Files struct {
	// Known reports whether path is a file, which tells Makefile from a word of prose.
	Known func(path string) bool
	// Holds reports whether path exists and has these lines, as it does if the reply only quotes it.
	Holds func(path string, lines []string) bool
	// FromTop turns a path that git wrote from the top of the repository into one from the root.
	FromTop func(path string) string
	// Only is the file for blocks that no path precedes, if just one may change.
	Only string
}

type parser struct {
	Files
	lines []string
	// crlf says which lines ended in CRLF.
	crlf []bool
	// openEnded says that the last line has no line end.
	openEnded bool
	at        int
	// prose is where the text after the last block starts.
	prose int
	// fence is the run of marks that opened the code fence which at is inside.
	fence string
	// fenceAt is that fence's line, and inDiff says that it is marked as a diff.
	fenceAt int
	inDiff  bool
	// code says which lines between the blocks are inside a fence.
	code []bool
	// doubts are faults only beside a block: alone, they leave a reply that has no edit.
	doubts []doubt
	// doubted is the line after the last doubt about a diff.
	doubted int
	// strayOpen says that the last fault is of a first marker whose closing one is yet to come.
	strayOpen  bool
	reasoning  reasoning
	path       string
	named      map[string]bool
	miscounted bool
	// namesFromTop says that a diff has named a file from the top of the repository.
	namesFromTop bool
	blocks       []Block
}

// Parse returns the blocks of a reply, in order.
func Parse(reply string, files Files) []Block {
	p := &parser{Files: files, path: files.Only, named: map[string]bool{}}
	for line, end := range text.Lines(reply) {
		p.lines, p.crlf = append(p.lines, line), append(p.crlf, end == "\r\n")
		p.openEnded = end == ""
	}
	p.code = make([]bool, len(p.lines))
	p.skipReasoning()
	for p.at < len(p.lines) {
		if p.readBlock() || p.readReasoningEnd() {
			p.prose = p.at
			continue
		}
		p.doubtDiffLine()
		p.followFence(p.lines[p.at])
		p.code[p.at] = p.fence != ""
		if p.at++; p.inDiff && p.fenceAt == p.at-1 && p.readBareHunk() {
			p.prose = p.at
		}
	}
	p.doubtOpenFence()
	return p.withDoubts()
}

func (p *parser) readBlock() bool {
	margin, line := text.SplitIndent(p.lines[p.at])
	line = text.TrimEnd(line)
	switch {
	case line == "":
		return false
	case openingSize(line) > 0:
		p.readMarked(margin, openingSize(line))
	case line == beginPatch:
		p.readPatch(margin)
	case p.startsDiff(margin):
		p.readDiff(margin)
	default:
		return p.readStray(line)
	}
	return true
}

// CutOff is the fault of a block whose end is missing.
const CutOff = "the reply is cut off inside this block; send it whole"

// cutFence returns the marks and the info string of a code fence, or no marks.
func cutFence(line string) (marks, info string) {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "```") {
		return "", ""
	}
	return line[:len(line)-len(info)], strings.TrimSpace(info)
}

func (p *parser) followFence(line string) {
	switch marks, info := cutFence(line); {
	case p.fence == "":
		p.fence, p.fenceAt, p.inDiff = marks, p.at, isDiffInfo(info)
	case p.closesFence(line):
		p.doubtWholeFile()
		p.fence, p.inDiff = "", false
	}
}

func (p *parser) closesFence(line string) bool {
	marks, info := cutFence(line)
	return p.fence != "" && info == "" && strings.HasPrefix(marks, p.fence)
}

// language returns the first word of a fence's info string.
func language(info string) string {
	if end := strings.IndexAny(info, " :{"); end >= 0 {
		info = info[:end]
	}
	return strings.ToLower(info)
}

func isDiffInfo(info string) bool {
	name := language(info)
	return name == "diff" || name == "udiff" || name == "patch" || strings.HasPrefix(name, "diff-")
}

// inside returns line i without the margin of its block.
func (p *parser) inside(i int, margin string) (line string, hasMargin bool) {
	if i >= len(p.lines) {
		return "", false
	}
	if line, hasMargin = strings.CutPrefix(p.lines[i], margin); !hasMargin && text.IsBlank(line) {
		return "", true
	}
	return line, hasMargin
}

func (p *parser) add(start int, block Block) {
	block.Line, p.strayOpen = start+1, false
	p.blocks = append(p.blocks, block)
	for _, path := range []string{block.Path, block.To} {
		if path != "" {
			p.path, p.named[path] = path, true
		}
	}
}

func (p *parser) fail(start int, path, format string, args ...any) {
	p.add(start, Block{Path: path, Fault: fmt.Sprintf(format, args...)})
}
