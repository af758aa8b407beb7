package reply

import (
	"slices"
	"strings"

	"kumi/cmd/apply/internal/text"
)

const blockForm = "<<<<<<< TARGET, the old lines, =======, the new lines, >>>>>>> REPLACE"

// outOfQuote returns a line without the marks of a Markdown quote.
func outOfQuote(line string) string {
	for line = text.Trim(line); strings.HasPrefix(line, "> "); {
		line = text.Trim(line[1:])
	}
	return line
}

// resemblesMarker reports whether line could be meant to open a block, or to close one.
func resemblesMarker(line string) (opens, closes bool) {
	if inner := strings.Trim(line, "*`"); len(line) > 2 && line[0] == line[len(line)-1] && !strings.Contains(inner, "`") {
		line = inner
	}
	if len(line) < 4 || !strings.ContainsAny(line[:1], "<>-+=") {
		return false, false
	}
	rest := strings.TrimLeft(line, line[:1])
	size, word := len(line)-len(rest), strings.Trim(rest, " :<>-+=")
	if first, _, _ := strings.Cut(word, " "); size > 3 && (line[0] == '>' || first == strings.ToUpper(first)) {
		word = first
	}
	is := func(words ...string) bool { return size >= 3 && slices.Contains(words, strings.ToUpper(word)) }
	return line[0] == '<' && size > 3 || is("SEARCH", "TARGET") || line[0] == '<' && is("ORIGINAL"),
		line[0] == '>' && size >= shortestMarker || is("REPLACE") || line[0] == '>' && is("UPDATED")
}

// readStray refuses a line that belongs to a block which was not recognised.
func (p *parser) readStray(line string) bool {
	isLast, bare := p.at == len(p.lines)-1, outOfQuote(line)
	switch opens, closes := resemblesMarker(bare); {
	case isLast && (strings.HasPrefix(line, "<<<") || len(line) > 4 && strings.HasPrefix(beginPatch, line) ||
		strings.HasPrefix(line, "--- a/") || len(p.blocks) > 0 && strings.HasPrefix(line, "@@")):
		p.fail(p.at, "", "%s", CutOff)
	case opens:
		p.fail(p.at, "", "%.60q is not a marker that opens a block; write these, each alone on its lines and in no quote: %s", line, blockForm)
		p.strayOpen = true
	case closes && p.strayOpen:
		p.strayOpen = false
	case closes:
		p.fail(p.at, "", "%.60s closes no block; start the block with <<<<<<< TARGET on a line of its own", line)
	case isPatchHeader(bare) && bare != endPatch:
		p.fail(p.at, "", "%.60q stands outside a patch; put it between %s and %s, in no quote", line, beginPatch, endPatch)
	default:
		return false
	}
	p.at++
	return true
}
