package reply

import (
	"strings"

	"kumi/cmd/apply/internal/text"
)

// shortestMarker is below the usual seven, because models miscount.
const shortestMarker = 5

// cutMarker returns the length of the run of mark that starts line, and the word after it.
func cutMarker(line, mark string) (size int, word string) {
	word = strings.TrimLeft(line, mark)
	if size = len(line) - len(word); size < shortestMarker {
		return 0, ""
	}
	return size, strings.TrimSpace(word)
}

// openingSize returns the length of the marker if line opens a block, or else 0.
func openingSize(line string) int {
	if size, word := cutMarker(line, "<"); word == "TARGET" || word == "SEARCH" {
		return size
	}
	return 0
}

func isClosing(line string) bool {
	_, word := cutMarker(line, ">")
	return word == "REPLACE"
}

// readMarked reads a TARGET/REPLACE or SEARCH/REPLACE block. Only markers as
// long as the first count, so longer ones can hold any content.
func (p *parser) readMarked(margin string, size int) {
	start := p.at
	block := p.readMarkedBody(margin, size)
	p.addWithPathAbove(start, block)
}

func (p *parser) readMarkedBody(margin string, size int) Block {
	divider, closing := strings.Repeat("=", size), strings.Repeat(">", size)+" REPLACE"
	longer := "make this block's own three markers longer: " + strings.Repeat("<", size+3) + " TARGET, " + divider + "===, >>>" + closing
	block := Block{Divider: divider}
	fault := func(why string) {
		if block.Fault == "" {
			block.Fault = why
		}
	}
	side, divided := &block.Target, false
	for p.at++; p.at < len(p.lines); p.at++ {
		line, hasMargin := p.inside(p.at, margin)
		opens, _ := cutMarker(line, "<")
		closes, _ := cutMarker(line, ">")
		switch {
		case !hasMargin:
			fault("some of its lines are indented less than its markers; put the markers at the start of their lines")
		case openingSize(line) == size:
			return Block{Fault: "another block opens before " + closing + " ends this one; add that line, or if the marker is content, " + longer}
		case closes == size && isClosing(line):
			if p.at++; !divided {
				fault("it has no " + divider + " line between the target and the replacement; add one, indented as the other markers are")
			}
			return block
		case text.TrimEnd(line) == divider:
			if divided {
				fault("it has more than one " + divider + " line; keep one, or if the others are content, " + longer)
			}
			side, divided = &block.Replacement, true
		case divided && (opens == size || closes == size):
			fault("its replacement has a marker line; end it with " + closing + ", or if the line is content, " + longer)
		default:
			*side = append(*side, line)
		}
	}
	return Block{Fault: "the reply is cut off inside this block, or lacks the line " + closing + ", indented as the first marker is; send it whole"}
}
