package reply

import (
	"cmp"
	"slices"
	"strings"

	"kumi/cmd/apply/internal/text"
)

// doubt is text that no block took, but that may be meant as an edit.
type doubt struct {
	Block
	// shown is the code under a path.
	shown []string
}

func (p *parser) doubt(start int, path, fault string, shown ...string) {
	p.doubts = append(p.doubts, doubt{Block{Line: start + 1, Path: path, Fault: fault}, shown})
}

// withDoubts returns the blocks and, if there are any, the doubts among them.
func (p *parser) withDoubts() (all []Block) {
	if len(p.blocks) == 0 || len(p.doubts) == 0 {
		return p.blocks
	}
	written := map[string]bool{}
	for _, block := range p.blocks {
		for _, line := range block.Replacement {
			written[text.Trim(line)] = true
		}
	}
	rest := p.blocks
	for _, d := range p.doubts {
		isNew := func(line string) bool {
			return !text.IsBlank(line) && !written[text.Trim(line)] && !strings.Contains(line, "...") && !p.Holds(d.Path, []string{line})
		}
		if p.named[d.Path] && !slices.ContainsFunc(d.shown, isNew) {
			continue // it shows what the blocks do
		}
		for len(rest) > 0 && rest[0].Line <= d.Line {
			all, rest = append(all, rest[0]), rest[1:]
		}
		all = append(all, d.Block)
	}
	return append(all, rest...)
}

// doubtDiffLine notes a line of a diff that no block took.
func (p *parser) doubtDiffLine() {
	line := outOfQuote(p.lines[p.at])
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	}
	_, info := cutFence(line)
	switch {
	case p.doubted > p.prose && (p.fence == "" || p.doubted > p.fenceAt):
		return // one is enough for a diff
	case len(p.blocks) > 0 && p.blocks[len(p.blocks)-1].Fault != "" && (p.fence == "" || p.fenceAt < p.prose):
		return // it is the rest of a block that is refused already
	case isHunkHeader(line), starts("--- a/", "+++ b/", "+++ "+devNull, "diff --git "):
	case isDiffInfo(info) && strings.HasPrefix(text.Trim(p.lines[p.at]), ">"):
	case p.inDiff && (isChange(line) || starts(extendedHeaders...)):
	case p.fence != "" && starts("rename from "):
	case starts("+") && !starts("+-", "+=") && (p.fence != "" || !isListOrRule(line)) && p.at > p.prose && strings.HasPrefix(outOfQuote(p.lines[p.at-1]), "-"):
	default:
		return
	}
	p.doubted = p.at + 1
	p.doubt(p.at, "", "this line is a part of a diff that cannot be read; write --- a/PATH, +++ b/PATH and @@, then start each line "+
		"with a space, - or +, in no quote. A rename starts with diff --git. If it is no edit, leave it out")
}

// doubtOpenFence notes a last fence with no more than a path in it, which was about to hold a block.
func (p *parser) doubtOpenFence() {
	if p.fence == "" || p.fenceAt < p.prose {
		return
	}
	_, info := cutFence(p.lines[p.fenceAt])
	surplus := info == "" && (p.fenceAt == p.prose || strings.HasPrefix(text.Trim(p.lines[p.fenceAt-1]), p.fence[:3]))
	if len(p.lines) <= p.fenceAt+2 && !surplus {
		p.doubt(p.fenceAt, "", CutOff)
	} else {
		p.doubtWholeFile()
	}
}

// doubtWholeFile notes the fence that ends here if it has no block, yet is given as the content of a file.
func (p *parser) doubtWholeFile() {
	if p.fenceAt < p.prose || p.doubted > p.fenceAt || p.at == p.fenceAt+1 {
		return
	}
	_, info := cutFence(p.lines[p.fenceAt])
	lines := p.lines[p.fenceAt+1 : p.at]
	name := cmp.Or(p.pathInInfo(info), p.fileAbove(p.fenceAt))
	// Two paths in a row are a list of files.
	if first := p.pathInLine(text.Trim(lines[0]), false); len(lines) > 1 && p.isFile(first) && !p.isFile(p.pathInLine(text.Trim(lines[1]), false)) {
		name, lines = cmp.Or(name, first), lines[1:]
	}
	isCommand := slices.Contains([]string{"sh", "bash", "shell", "zsh", "console"}, language(info)) &&
		!strings.HasSuffix(name, "sh") && !strings.HasPrefix(lines[0], "#!")
	if name != "" && !isCommand && !p.Holds(name, lines) {
		p.doubt(p.fenceAt, name, "the code under this path is in no block; write "+blockForm+
			", with no old lines for a new file. If it is no edit, leave it out", lines...)
	}
}

// fileAbove returns the file whose path stands right above a fence, or an absent one that the text or its heading announces.
func (p *parser) fileAbove(fence int) string {
	nearest := true
	for i := fence - 1; i >= p.prose && !p.code[i]; i-- {
		line := text.Trim(p.lines[i])
		if line == "" {
			continue
		}
		name := p.pathInLine(line, true)
		if nearest && (p.isFile(name) || name == line && hasPathShape(name)) {
			return name
		}
		if isHeading := line[0] == '#' || strings.HasPrefix(line, "**"); isHeading && p.isFile(name) && !p.Holds(name, nil) {
			return name
		}
		if nearest {
			if name = p.announced(line); name != "" {
				return name
			}
		}
		if nearest = false; line[0] == '#' {
			break
		}
	}
	return ""
}

// announced returns the absent file that a sentence says to create, or ends in.
func (p *parser) announced(line string) string {
	lower := strings.ToLower(line)
	creates := strings.Contains(lower, "create ") || strings.Contains(lower, "new file")
	for _, name := range p.mentions(line) {
		if (creates || p.known(name) || strings.HasSuffix(strings.TrimRight(line, "`*:"), name)) && !p.Holds(name, nil) {
			return name
		}
	}
	return ""
}
