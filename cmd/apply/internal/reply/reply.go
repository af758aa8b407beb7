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

	To   string      // for Rename
	Mode fs.FileMode // for SetMode
}

// Files tells the parser what it cannot see in a reply.
type Files struct {
	// Known reports whether path is a file, which tells Makefile from a word of prose.
	Known func(path string) bool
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
	// codeAt is the line after that fence, if it names a language.
	codeAt     int
	path       string
	named      map[string]bool
	miscounted bool
	blocks     []Block
}

// Parse returns the blocks of a reply, in order.
func Parse(reply string, files Files) []Block {
	p := &parser{Files: files, path: files.Only, named: map[string]bool{}}
	for line, end := range text.Lines(reply) {
		p.lines, p.crlf = append(p.lines, line), append(p.crlf, end == "\r\n")
		p.openEnded = end == ""
	}
	p.skipReasoning()
	for p.at < len(p.lines) {
		if p.readBlock() {
			p.prose = p.at
			continue
		}
		p.followFence(p.lines[p.at])
		if p.at++; p.codeAt == p.at && p.readBareHunk() {
			p.prose = p.at
		}
	}
	// A last fence with no more than a path in it was about to hold a block.
	if p.codeAt > p.prose && len(p.lines) <= p.codeAt+1 && len(p.blocks) > 0 {
		p.fail(p.codeAt-1, "", "%s", CutOff)
	}
	return p.blocks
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

// readStray refuses a line that belongs to a block which was not recognised.
func (p *parser) readStray(line string) bool {
	isLast := p.at == len(p.lines)-1
	switch {
	case isClosing(line):
		p.fail(p.at, "", "%s closes no block; start the block with <<<<<<< TARGET on a line of its own", line)
	case isPatchHeader(line) && line != endPatch:
		p.fail(p.at, "", "%.60q stands outside a patch; put it between %s and %s", line, beginPatch, endPatch)
	case isLast && (strings.HasPrefix(line, "<<<") || len(line) > 4 && strings.HasPrefix(beginPatch, line) ||
		strings.HasPrefix(line, "--- a/") || len(p.blocks) > 0 && strings.HasPrefix(line, "@@")):
		p.fail(p.at, "", "%s", CutOff)
	default:
		return false
	}
	p.at++
	return true
}

// CutOff is the fault of a block whose end is missing.
const CutOff = "the reply is cut off inside this block; send it whole"

// skipReasoning passes over a leading <think> element, whose blocks are drafts.
func (p *parser) skipReasoning() {
	for p.at < len(p.lines) && text.IsBlank(p.lines[p.at]) {
		p.at++
	}
	for _, tag := range []string{"think>", "thinking>"} {
		if p.at == len(p.lines) || !strings.HasPrefix(strings.TrimSpace(p.lines[p.at]), "<"+tag) {
			continue
		}
		for start := p.at; p.at < len(p.lines); p.at++ {
			// In the midst of a line the tag may only be spoken of.
			line := strings.TrimSpace(p.lines[p.at])
			if _, rest, found := strings.Cut(line, "</"+tag); found && !strings.HasPrefix(rest, "`") && !strings.HasPrefix(rest, `"`) {
				p.lines[p.at], p.prose = rest, p.at
				return
			}
			if p.at == len(p.lines)-1 {
				p.fail(start, "", "the reply is cut off inside <%s; send it whole", tag)
			}
		}
	}
}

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
		if p.fence = marks; info != "" {
			p.codeAt = p.at + 1
		}
	case info == "" && strings.HasPrefix(marks, p.fence):
		p.fence, p.codeAt = "", 0
	}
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
	block.Line = start + 1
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
