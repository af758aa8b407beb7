package reply

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/apply/internal/text"
)

const givePath = "put the path from the root, in backticks if it has spaces, on a line of its own right above the block"

// addWithPathAbove adds a block whose format has no place for a path.
func (p *parser) addWithPathAbove(start int, block Block) {
	creates := block.Fault == "" && !slices.ContainsFunc(block.Target, func(line string) bool { return !text.IsBlank(line) })
	var other string
	if block.Path, other = p.pathAbove(start, creates); block.Path == "" {
		block.Path, block.Rivals = p.pathOfSection(start, creates)
		other = p.stranger(block, creates)
	}
	switch {
	case block.Path == "":
		block.Fault = cmp.Or(block.Fault, "it names no file; "+givePath)
	case other != "":
		block.Fault = cmp.Or(block.Fault, fmt.Sprintf("it may as well be for %.200q, which the text above it names; %s", other, givePath))
	}
	p.add(start, block)
}

// stranger returns a rival that the block's target cannot rule out: one that is not there, or any if it has no target.
func (p *parser) stranger(block Block, creates bool) string {
	for _, name := range block.Rivals {
		inCode := func(line string) bool { return strings.Contains(line, name) }
		if creates || !p.known(name) && !slices.ContainsFunc(block.Target, inCode) && !slices.ContainsFunc(block.Replacement, inCode) {
			return name
		}
	}
	return ""
}

// label is a line above a block that may be its path.
type label struct {
	name string
	// plain says that the line has nothing else, and outside that the block's fence opens below it.
	plain, outside bool
}

const mostLabels = 4

// labelsAbove returns the labels right above a block, nearest first, and the prose above those.
func (p *parser) labelsAbove(start int, creates bool) (found []label, prose string) {
	fences := 0
	for i := start - 1; i >= p.prose && len(found) < mostLabels; i-- {
		line := strings.TrimSpace(p.lines[i])
		marks, info := cutFence(line)
		switch {
		case line == "", isCodeTag(line), strings.HasPrefix(line, "#!"):
		case marks != "":
			if fences++; fences > 1 || len(found) > 0 && !p.code[i] {
				return found, "" // what is above is the end of some other code
			}
			if name := p.pathInInfo(info); name != "" {
				found = append(found, label{name: name})
			}
		default:
			name := p.pathInLine(line, creates)
			if name == "" {
				return found, line
			}
			found = append(found, label{name, name == line, fences > 0})
		}
	}
	return found, ""
}

// pathAbove returns the path that stands above a block, and another if it could be either.
func (p *parser) pathAbove(start int, creates bool) (name, other string) {
	found, prose := p.labelsAbove(start, creates)
	// A word or a dotted name that is no file is a language or a title, unless it is all that a new file has.
	for len(found) > 0 && !p.isFile(found[0].name) && !strings.Contains(found[0].name, "/") {
		if creates && (len(found) == 1 || !isName(found[0].name)) {
			break
		}
		found = found[1:]
	}
	if len(found) == 0 {
		return "", ""
	}
	nearest := found[0]
	name = nearest.name
	for _, above := range found[1:] {
		switch {
		case endsIn(above.name, name) && (creates || p.known(above.name)):
			name = above.name
		case above.name == name || endsIn(name, above.name):
		case creates && p.isFile(above.name) && (!nearest.plain || above.outside != nearest.outside || !p.isFile(name)):
			return name, above.name
		}
	}
	if creates && !slices.Contains(strings.FieldsFunc(prose, isPunctuation), name) {
		for _, named := range p.mentions(prose) {
			if endsIn(named, name) || !p.isFile(name) && (!nearest.plain || isName(name)) {
				return name, named
			}
		}
	}
	return name, ""
}

// pathOfSection returns the file for a block with no path of its own: that of a heading or
// tag since the last block, or else the file before it. Rivals are other files that the prose names.
func (p *parser) pathOfSection(start int, creates bool) (name string, rivals []string) {
	name = p.path
	for i := p.prose; i < start; i++ {
		line := strings.TrimSpace(p.lines[i])
		if strings.HasPrefix(line, "##") || strings.HasPrefix(line, "<") || strings.HasPrefix(line, "**") {
			if heading := p.pathInLine(line, false); p.known(heading) || creates && line[0] == '#' && !p.code[i] && p.isFile(heading) {
				name, rivals = heading, nil
				continue
			}
		}
		inOtherCode := p.code[i] && (p.fence == "" || i < p.fenceAt)
		for _, word := range p.mentions(line) {
			if word != name && len(rivals) < mostMentions && (p.known(word) || !inOtherCode && !endsIn(name, word)) {
				rivals = append(rivals, word)
			}
		}
	}
	return name, rivals
}
