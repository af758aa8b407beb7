package reply

import (
	"strings"

	"kumi/cmd/apply/internal/text"
)

var reasoningTags = []string{"think>", "thinking>"}

// reasoning is what the tags so far say about the blocks, which within them are drafts.
type reasoning struct {
	// kept is how many blocks came before the last opening tag.
	kept         int
	open, closed bool
}

// skipReasoning passes over a leading <think> element, whose blocks are drafts.
func (p *parser) skipReasoning() {
	for p.at < len(p.lines) && text.IsBlank(p.lines[p.at]) {
		p.at++
	}
	for _, tag := range reasoningTags {
		if p.at == len(p.lines) || !strings.HasPrefix(strings.TrimSpace(p.lines[p.at]), "<"+tag) {
			continue
		}
		for start := p.at; p.at < len(p.lines); p.at++ {
			// In the midst of a line the tag may only be spoken of.
			line := strings.TrimSpace(p.lines[p.at])
			if _, rest, found := strings.Cut(line, "</"+tag); found && !strings.HasPrefix(rest, "`") && !strings.HasPrefix(rest, `"`) {
				p.lines[p.at], p.prose, p.reasoning.closed = rest, p.at, true
				return
			}
			if p.at == len(p.lines)-1 {
				p.fail(start, "", "the reply is cut off inside <%s; send it whole", tag)
			}
		}
	}
}

// readReasoningEnd drops the drafts before a closing tag that skipReasoning did
// not reach. Some servers put the opening tag in the prompt, so the reply has none.
func (p *parser) readReasoningEnd() bool {
	line := text.Trim(p.lines[p.at])
	for _, tag := range reasoningTags {
		if strings.HasPrefix(line, "<"+tag) {
			p.reasoning.kept, p.reasoning.open = len(p.blocks), true
		}
		before, after, found := strings.Cut(line, "</"+tag)
		spacedBefore, spacedAfter := strings.HasSuffix(before, " "), strings.HasPrefix(after, " ")
		quoted := after != "" && strings.ContainsAny(after[:1], "`\"'") && !strings.HasPrefix(after, "```")
		if !found || quoted || spacedBefore && after != "" || strings.Contains(before, " <"+tag) {
			continue
		}
		was := p.reasoning
		p.reasoning = reasoning{closed: true}
		switch plain := p.fence == "" && !spacedBefore && !spacedAfter; {
		case plain && was.kept == 0 && (was.open || !was.closed):
			p.blocks, p.doubts, p.path, p.miscounted = nil, nil, p.Only, false
			clear(p.named)
			p.lines[p.at] = after
			return true
		case len(p.blocks) > was.kept:
			p.fail(p.at, "", "it is unclear whether the blocks before </%s are drafts; send only the final blocks, without that tag", tag)
		}
	}
	return false
}
