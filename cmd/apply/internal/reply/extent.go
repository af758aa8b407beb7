package reply

import (
	"slices"
	"strings"

	"kumi/cmd/apply/internal/text"
)

// readHunkLines reads as far as lines look like a hunk's. The header's counts
// only settle what could be read either way.
func (p *parser) readHunkLines(margin string, claimed counts) (lines []string, seen counts) {
	for ; p.at < len(p.lines); p.at++ {
		line, hasMargin := p.inside(p.at, margin)
		if !hasMargin || !isHunkLine(line) || seen == claimed && p.fence == "" && p.proseFollows(margin) {
			break
		}
		if p.closesIndentedFence(line) || p.atFileHeader(p.at, margin) && !p.countsAsChange(margin, seen, claimed) {
			break
		}
		lines = append(lines, line)
		seen.add(line)
	}
	return lines, seen
}

// closesIndentedFence tells the end of a fence in a list, whose diff is at the margin, from a line of context.
func (p *parser) closesIndentedFence(line string) bool {
	if !p.closesFence(line) {
		return false
	}
	opening, _ := text.SplitIndent(p.lines[p.fenceAt])
	closing, _ := text.SplitIndent(p.lines[p.at])
	return opening == closing
}

// countsAsChange reports whether what looks like a file's header removes "-- x" and adds "++ y".
func (p *parser) countsAsChange(margin string, seen, claimed counts) bool {
	if next, _ := p.inside(p.at+2, margin); !isHunkHeader(next) {
		removed, _ := p.inside(p.at, margin)
		return !strings.HasPrefix(removed, "--- a/") && !strings.HasPrefix(removed, "--- "+devNull)
	}
	return counts{seen.old + 1, seen.new + 1} == claimed
}

// proseFollows reports whether a list, a rule or a mail's signature follows a hunk that is complete.
func (p *parser) proseFollows(margin string) bool {
	line, _ := p.inside(p.at, margin)
	next, _ := p.inside(p.at+1, margin)
	if line == "-- " {
		return next != "" && !isHunkLine(next) && !isHunkHeader(next)
	}
	if line != "" || !isListOrRule(next) {
		return false
	}
	for i := p.at + 1; i < len(p.lines); i++ {
		if line, _ = p.inside(i, margin); !isHunkLine(line) || p.atFileHeader(i, margin) {
			return !isHunkHeader(line)
		}
		if isChange(line) && (line[0] == '+' || !isListOrRule(line)) {
			return false
		}
	}
	return true
}

func isListOrRule(line string) bool {
	return len(line) > 2 && isChange(line) && (line[1] == ' ' && line[2] != ' ' || strings.Trim(line, "-") == "")
}

// endsInList reports whether a hunk's last paragraph could as well be a Markdown list.
func endsInList(lines []string) bool {
	lines = reversed(lines)
	blank := slices.Index(lines, "")
	return blank > 0 && !slices.ContainsFunc(lines[:blank], func(line string) bool { return !isListOrRule(line) })
}

// brokenOff reports whether changes follow the line that ended a hunk, as they do after
// "...", or after a line of context that lost its space. That line may even be a fence.
// After a hunk with no fence it returns the items of lists, which only the file can tell from removed lines.
func (p *parser) brokenOff(margin string, complete bool) (broken bool, listed []string) {
	fenced, adjoins := p.fence != "", !text.IsBlank(p.lines[p.at-1])
	for i := p.at; i < len(p.lines); i++ {
		line, _ := p.inside(i, margin)
		indent, bare := text.SplitIndent(text.TrimEnd(p.lines[i]))
		if isHunkHeader(bare) || isGitHeader(bare) || p.atFileHeader(i, indent) || openingSize(bare) > 0 || bare == beginPatch {
			return false, listed
		}
		if marks, info := cutFence(line); marks != "" && (line[0] != ' ' || i == p.at) {
			if !fenced && !adjoins || fenced && complete {
				return false, listed
			}
			if fenced && info == "" && strings.HasPrefix(marks, p.fence) {
				fenced, adjoins = false, true
			} else if !fenced && i > p.at {
				return false, listed
			}
		}
		if adjoins = adjoins && line != ""; !isChange(line) || line == "-- " {
			continue
		}
		if fenced || !isListOrRule(line) || p.fence == "" && (line[0] == '+' || adjoins && !complete) {
			return true, nil
		}
		if p.fence == "" && line[1] == ' ' {
			listed = append(listed, line[1:])
		}
	}
	return false, listed
}
