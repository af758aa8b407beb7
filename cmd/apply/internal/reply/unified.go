package reply

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"kumi/cmd/apply/internal/text"
)

const devNull = "/dev/null"

func isGitHeader(line string) bool { return strings.HasPrefix(line, "diff --git ") }

func (p *parser) atFileHeader(i int, margin string) bool {
	first, _ := p.inside(i, margin)
	second, _ := p.inside(i+1, margin)
	return strings.HasPrefix(first, "--- ") && strings.HasPrefix(second, "+++ ")
}

func (p *parser) startsDiff(margin string) bool {
	line, _ := p.inside(p.at, margin)
	next, more := p.inside(p.at+1, margin)
	return isGitHeader(line) || p.atFileHeader(p.at, margin) || isHunkHeader(line) && more && isHunkLine(next)
}

// readBareHunk reads a diff fence that has only the lines of a hunk, under a path or after another block.
func (p *parser) readBareHunk() bool {
	margin, _ := text.SplitIndent(p.lines[p.at-1])
	line, hasMargin := p.inside(p.at, margin)
	if !hasMargin {
		margin = ""
	}
	opens, _ := resemblesMarker(text.Trim(line))
	if line == "" || !isHunkLine(line) || opens || strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ") {
		return false
	}
	if name, _ := p.pathAbove(p.at, false); name == "" && len(p.blocks) == 0 {
		return false
	}
	start := p.at
	p.addWithPathAbove(start, p.readHunk(margin))
	return true
}

// fileHeader is what a diff says about one file before its hunks.
type fileHeader struct {
	from, to         string
	created, deleted bool
	// empty says that the new file is known to have no lines.
	empty bool
	// named says that --- and +++ were there, which promise a hunk.
	named bool
	mode  fs.FileMode
	fault string
}

// readDiff reads one file's part of a unified diff.
func (p *parser) readDiff(margin string) {
	start := p.at
	if line, _ := p.inside(p.at, margin); isHunkHeader(line) {
		p.addWithPathAbove(start, p.readHunk(margin))
		return
	}
	header := p.readFileHeader(margin)
	hunks := p.readHunks(margin, header.named)
	path := cmp.Or(header.to, header.from)
	switch {
	case header.fault != "":
		p.fail(start, path, "%s", header.fault)
		return
	case len(hunks) == 0 && p.at == len(p.lines) && (p.fence != "" || header.created && !header.empty):
		p.fail(start, path, "%s", CutOff)
		return
	case header.deleted:
		p.add(start, deletion(header.from, hunks))
		return
	case len(hunks) == 0 && header.created:
		p.add(start, Block{Path: path})
	case len(hunks) == 0 && (header.named || header.from == header.to && header.mode == 0):
		p.fail(start, path, "the diff has no hunk, or is cut off; send it whole")
		return
	case !header.created && header.from != header.to:
		p.add(start, Block{Path: header.from, Action: Rename, To: header.to})
	}
	for _, hunk := range hunks {
		if hunk.Path = path; header.created && len(hunk.Target) > 0 {
			hunk.Fault = cmp.Or(hunk.Fault, "the diff creates the file, but has lines without a +; start each line with one")
		}
		p.add(hunk.Line, hunk)
	}
	if header.mode != 0 && (!header.created || header.mode&0o100 != 0) {
		p.add(start, Block{Path: path, Action: SetMode, Mode: header.mode})
	}
}

func (p *parser) readHunks(margin string, mayLackHeader bool) (hunks []Block) {
	for {
		next := p.at
		for next < len(p.lines) && text.IsBlank(p.lines[next]) {
			next++
		}
		line, _ := p.inside(next, margin)
		headless := mayLackHeader && len(hunks) == 0 && next == p.at && line != "" && isHunkLine(line) && !p.atFileHeader(next, margin)
		if !isHunkHeader(line) && !headless {
			return hunks
		}
		p.at = next
		hunk := p.readHunk(margin)
		hunk.Line = next
		hunks = append(hunks, hunk)
	}
}

func deletion(path string, hunks []Block) Block {
	block := Block{Path: path, Action: Delete}
	for _, hunk := range hunks {
		block.Target, block.Fault = append(block.Target, hunk.Target...), cmp.Or(block.Fault, hunk.Fault)
		if len(hunk.Replacement) > 0 {
			block.Fault = cmp.Or(block.Fault, "the diff deletes the file, but has lines without a -; start each line with one")
		}
	}
	return block
}

func (p *parser) readFileHeader(margin string) (header fileHeader) {
	renamed, byGit := false, false
	if line, _ := p.inside(p.at, margin); isGitHeader(line) {
		byGit = true
		header.from = gitName(strings.TrimPrefix(text.TrimEnd(line), "diff --git "))
		header.to = header.from
		for p.at++; ; p.at++ {
			line, _ = p.inside(p.at, margin)
			if !header.readExtended(text.TrimEnd(line)) {
				break
			}
			renamed = renamed || strings.HasPrefix(line, "rename ")
		}
		if strings.HasPrefix(line, "--- ") && !p.atFileHeader(p.at, margin) || p.at >= len(p.lines)-1 && p.openEnded {
			header.fault = CutOff
		}
	}
	if p.atFileHeader(p.at, margin) {
		from, _ := p.inside(p.at, margin)
		to, _ := p.inside(p.at+1, margin)
		if p.at, header.named = p.at+2, true; !renamed {
			p.readNames(&header, from[4:], to[4:])
		}
	}
	if byGit {
		p.readFromTop(&header)
	}
	if header.from == "" && !header.created || header.to == "" && !header.deleted || header.created && header.deleted {
		header.fault = cmp.Or(header.fault, "the diff's header does not say which file it is for; write --- a/PATH and +++ b/PATH")
	}
	return header
}

var extendedHeaders = []string{
	"rename from ", "rename to ", "new file mode ", "deleted file mode ", "new mode ", "old mode ", "index ",
	"similarity index ", "dissimilarity index ", "copy from ", "copy to ", "Binary files ", "GIT binary patch",
}

// readExtended reads one of the lines that git puts after "diff --git".
func (h *fileHeader) readExtended(line string) bool {
	i := slices.IndexFunc(extendedHeaders, func(key string) bool { return strings.HasPrefix(line, key) })
	if i < 0 {
		return false
	}
	switch key, value := extendedHeaders[i], line[len(extendedHeaders[i]):]; key {
	case "rename from ":
		h.from = unquote(value)
	case "rename to ":
		h.to = unquote(value)
	case "deleted file mode ":
		h.deleted = true
	case "new file mode ", "new mode ":
		h.created = h.created || key == "new file mode "
		if h.mode = map[string]fs.FileMode{"100644": 0o644, "100755": 0o755}[value]; h.mode == 0 {
			h.fault = "only plain files can be made, of mode 100644 or 100755; make links and submodules in the shell"
		}
	case "index ":
		h.empty = strings.Contains(value, "..e69de29") || strings.Contains(value, "..473a0f4")
		if strings.HasSuffix(value, " 120000") || strings.HasSuffix(value, " 160000") {
			h.fault = "the diff changes a link or a submodule; do that in the shell"
		}
	case "copy from ", "copy to ":
		h.fault = "the diff copies a file; create the new file with all its lines"
	case "Binary files ", "GIT binary patch":
		if !h.deleted {
			h.fault = "the diff is of a binary file; only text can be edited"
		}
	}
	return true
}
