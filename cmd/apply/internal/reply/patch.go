package reply

import (
	"cmp"
	"slices"
	"strings"

	"kumi/cmd/apply/internal/text"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	addFile    = "*** Add File:"
	deleteFile = "*** Delete File:"
	updateFile = "*** Update File:"
	moveTo     = "*** Move to:"
	endOfFile  = "*** End of File"
)

func isPatchHeader(line string) bool {
	return slices.ContainsFunc([]string{addFile, deleteFile, updateFile, moveTo, beginPatch, endPatch},
		func(header string) bool { return strings.HasPrefix(line, header) })
}

// readPatch reads from *** Begin Patch to *** End Patch.
func (p *parser) readPatch(margin string) {
	begin := p.at
	for p.at++; p.at < len(p.lines); {
		start, line := p.at, strings.TrimSpace(p.lines[p.at])
		if line == beginPatch {
			break
		}
		p.at++
		header, path, _ := strings.Cut(line, ":")
		switch path = strings.TrimSpace(path); {
		case line == "":
		case line == endPatch:
			return
		case header+":" == addFile && path != "":
			block := p.hunkBlock(start+1, p.readPatchLines(margin))
			if block.Path = path; len(block.Target) > 0 {
				block.Fault = "a new file has lines without a +; start each line with one"
			}
			p.add(start, block)
		case header+":" == deleteFile && path != "":
			p.add(start, Block{Path: path, Action: Delete})
		case header+":" == updateFile && path != "":
			p.readUpdate(margin, path)
		default:
			p.fail(start, "", "%.60q has no place in a patch; start each line of a hunk with a space, - or +, and each file with %s PATH", line, updateFile)
			for p.at < len(p.lines) && !isPatchHeader(strings.TrimSpace(p.lines[p.at])) {
				p.at++
			}
		}
	}
	p.fail(begin, "", "the reply is cut off inside this patch, or lacks %s; send it whole", endPatch)
}

func (p *parser) readPatchLines(margin string) (lines []string) {
	for ; p.at < len(p.lines); p.at++ {
		line, hasMargin := p.inside(p.at, margin)
		if !hasMargin || !isHunkLine(line) {
			break
		}
		lines = append(lines, line)
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func (p *parser) readUpdate(margin, path string) {
	header, before := p.at-1, len(p.blocks)
	if line, _ := p.inside(p.at, margin); strings.HasPrefix(line, moveTo) {
		to := strings.TrimSpace(line[len(moveTo):])
		p.add(header, Block{Path: path, Action: Rename, To: to})
		path = to
		p.at++
	}
	var anchors []string
	for p.at < len(p.lines) {
		start := p.at
		if line, _ := p.inside(p.at, margin); isHunkHeader(line) {
			anchors = append(anchors, anchorOf(line)...)
			p.at++
		}
		first := p.at
		lines := p.readPatchLines(margin)
		if p.at == start {
			break
		}
		if len(lines) == 0 {
			continue
		}
		block := p.hunkBlock(first, lines)
		block.Path, block.Anchors, anchors = path, anchors, nil
		if line, _ := p.inside(p.at, margin); text.TrimEnd(line) == endOfFile {
			block.AtEnd = true
			p.at++
		}
		if len(block.Target) == 0 && !block.AtEnd {
			block.Fault = cmp.Or(block.Fault, "the hunk has no context; add the lines around the place, or end it with "+endOfFile+" to append")
		}
		p.add(start, block)
	}
	if len(p.blocks) == before {
		p.fail(header, path, "the update has no hunk; add one, or leave the file out")
	}
}

// anchorOf returns the line that a hunk's header names, unless it has the numbers of a unified diff.
func anchorOf(header string) []string {
	anchor := strings.TrimSpace(strings.TrimSuffix(text.TrimEnd(header[2:]), "@@"))
	if _, claimed := parseHeader(header); claimed != uncounted || anchor == "" || anchor == "..." {
		return nil
	}
	return []string{anchor}
}
