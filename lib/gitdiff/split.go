package gitdiff

import (
	"strconv"
	"strings"

	"kumi/lib/wire"
)

// Part is what a diff says of one file.
type Part struct {
	Path string `json:"path"`
	// Action is one of wire's, and From the earlier path of a file that was renamed.
	Action string `json:"action"`
	From   string `json:"from,omitzero"`
	// Text has the hunks, and a line for a change of mode or of bytes that are no text.
	Text string `json:"text"`
}

// Split reads a diff that Write has made.
func Split(diff string) (parts []Part) {
	const header = "diff --git "
	pieces := strings.Split("\n"+diff, "\n"+header)
	for _, piece := range pieces[1:] {
		names, rest, _ := strings.Cut(piece, "\n")
		// Unless the file is renamed, the header has its path twice.
		part := Part{Path: strings.TrimPrefix(unquote(names[:len(names)/2]), "a/"), Action: wire.Modified}
		var text strings.Builder
		inHunks := false
		for line := range strings.Lines(rest) {
			line = strings.TrimSuffix(line, "\n")
			inHunks = inHunks || strings.HasPrefix(line, "@@")
			from, isFrom := strings.CutPrefix(line, "rename from ")
			to, isTo := strings.CutPrefix(line, "rename to ")
			switch {
			case strings.HasPrefix(line, "#"): // a comment on the next file
			case inHunks, strings.HasPrefix(line, "old mode "), strings.HasPrefix(line, "new mode "):
				text.WriteString(line + "\n")
			case strings.HasPrefix(line, "new file "):
				part.Action = wire.Created
			case strings.HasPrefix(line, "deleted file "):
				part.Action = wire.Deleted
			case isFrom:
				part.Action, part.From = wire.Renamed, unquote(from)
			case isTo:
				part.Path = unquote(to)
			case line == "GIT binary patch", strings.HasPrefix(line, "Binary files "):
				text.WriteString("The change is not in UTF-8, and is not shown.\n")
			}
		}
		part.Text = text.String()
		parts = append(parts, part)
	}
	return parts
}

func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
