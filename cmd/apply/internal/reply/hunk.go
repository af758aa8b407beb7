package reply

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kumi/cmd/apply/internal/text"
)

// Shortfall describes a hunk that ends the reply with fewer lines than its
// header counts. Only the file can tell whether that header may be true.
type Shortfall struct {
	// Start is the header's first line, and Missing how many more old lines it counts.
	Start, Missing int
	// LooksWhole says that the hunk ends in as much context as is usual.
	LooksWhole bool
}

// counts is what the header of a hunk claims, or what its lines add up to.
type counts struct{ old, new int }

func (c *counts) add(line string) {
	if line == "" || line[0] == ' ' || line[0] == '-' {
		c.old++
	}
	if line == "" || line[0] == ' ' || line[0] == '+' {
		c.new++
	}
}

var uncounted = counts{-1, -1}

func isHunkHeader(line string) bool {
	return text.TrimEnd(line) == "@@" || strings.HasPrefix(line, "@@ ") || strings.HasPrefix(line, "@@-")
}

func isHunkLine(line string) bool {
	return line == "" || strings.ContainsRune(" +-", rune(line[0])) || strings.HasPrefix(line, `\ `)
}

func isChange(line string) bool { return line != "" && (line[0] == '+' || line[0] == '-') }

// parseHeader reads "@@ -12,3 +12,4 @@".
func parseHeader(line string) (start int, claimed counts) {
	words := strings.Fields(strings.TrimPrefix(line, "@@"))
	if len(words) < 2 || words[0][0] != '-' || words[1][0] != '+' {
		return 0, uncounted
	}
	var numbers []int
	for _, word := range words[:2] {
		first, count, counted := strings.Cut(strings.TrimRight(word[1:], "@"), ",")
		if !counted {
			count = "1"
		}
		for _, digits := range []string{first, count} {
			number, err := strconv.Atoi(digits)
			if err != nil {
				return 0, uncounted
			}
			numbers = append(numbers, number)
		}
	}
	return numbers[0], counts{numbers[1], numbers[3]}
}

// hunkBlock turns the lines of a hunk, which start at line first of the reply, into an edit.
func (p *parser) hunkBlock(first int, lines []string) Block {
	var block Block
	block.Kept = []text.Pair{}
	var lacksEnd [2]bool
	for i, line := range lines {
		switch {
		case line == "" || line[0] == ' ':
			block.Kept = append(block.Kept, text.Pair{Old: len(block.Target), New: len(block.Replacement)})
			line = strings.TrimPrefix(line, " ")
			block.Target, block.Replacement = append(block.Target, line), append(block.Replacement, line)
		case line[0] == '-':
			block.Target = append(block.Target, line[1:])
		case line[0] == '+':
			block.Replacement = append(block.Replacement, line[1:])
			block.CRLF = block.CRLF || p.crlf[first+i] && !p.crlf[first-1]
		case i > 0:
			lacksEnd[0] = lacksEnd[0] || !strings.HasPrefix(lines[i-1], "+")
			lacksEnd[1] = lacksEnd[1] || !strings.HasPrefix(lines[i-1], "-")
		}
	}
	block.AtEnd = lacksEnd[0] || lacksEnd[1]
	block.AddFinalNewline, block.DropFinalNewline = lacksEnd[0] && !lacksEnd[1], lacksEnd[1] && !lacksEnd[0]
	return block
}

// readHunk reads one hunk of a unified diff, with or without its header.
func (p *parser) readHunk(margin string) Block {
	start, claimed, section := 0, uncounted, ""
	if header, _ := p.inside(p.at, margin); isHunkHeader(header) {
		start, claimed = parseHeader(header)
		section = strings.Join(anchorOf(header), "")
		p.at++
	}
	first := p.at
	lines, seen := p.readHunkLines(margin, claimed)
	reachesEnd := p.at == len(p.lines)
	for len(lines) > 0 && lines[len(lines)-1] == "" && seen != claimed {
		lines, seen = lines[:len(lines)-1], counts{seen.old - 1, seen.new - 1}
	}
	block := p.hunkBlock(first, lines)
	short := seen != claimed && seen.old <= claimed.old && seen.new <= claimed.new
	firstChange := slices.IndexFunc(lines, isChange)
	broken, listed := p.brokenOff(margin, seen == claimed)
	block.Section, block.Listed = section, listed
	switch {
	case reachesEnd && (p.fence != "" || firstChange < 0 || p.openEnded && (short || isChange(p.lines[p.at-1]))):
		block.Fault = CutOff + ", with its last line end and its closing fence"
	case broken:
		line, _ := p.inside(p.at, margin)
		block.Fault = fmt.Sprintf("line %d of the reply, %.60q, breaks the hunk; start each of its lines with a space, - or +, and each hunk with @@", p.at+1, line)
	case len(lines) == 0:
		block.Fault = "the hunk has no lines; start each of them with a space, - or +"
	case p.fence == "" && seen != claimed && endsInList(lines):
		block.Fault = UnclearList
	case len(block.Target) == 0 && start > 1, len(block.Target) == 0 && start == 1 && claimed.old == 0:
		block.Fault = noContext
	case reachesEnd && short && !p.miscounted:
		context := slices.IndexFunc(reversed(lines), isChange)
		block.Short = &Shortfall{start, claimed.old - seen.old, context >= max(1, min(firstChange, 3))}
	}
	p.miscounted = p.miscounted || claimed != uncounted && seen != claimed
	return block
}

// UnclearList is the fault of a hunk with no fence, whose last changes look like a list.
const UnclearList = "it is unclear whether the list at its end is prose; put the diff in a code fence"

const noContext = "the hunk has no context, and line numbers are not trusted; add the lines around the place"

func reversed(lines []string) []string {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}
