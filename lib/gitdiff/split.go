package gitdiff

import (
	"slices"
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

// Split reads diffs that Write has made. Words before the first are a part with no path, and those between two stay with the earlier.
// After a line `# in "FOLDER"`, paths begin with that folder.
func Split(diff string) (parts []Part) {
	var folder string
	var comments strings.Builder // which go with the next file, or else the last
	for i, piece := range strings.Split("\n"+diff, "\ndiff --git ") {
		names, rest, _ := strings.Cut(piece, "\n")
		// Unless the file is renamed, the header has its path twice.
		part, within := Part{Path: strings.TrimPrefix(unquote(names[:len(names)/2]), "a/"), Action: wire.Modified}, folder
		var text strings.Builder
		text.WriteString(comments.String())
		comments.Reset()
		inHeader, inBinary := i > 0, false
		for line := range strings.Lines(rest) {
			line = strings.TrimSuffix(line, "\n")
			inHeader = inHeader && !strings.HasPrefix(line, "@@")
			from, isFrom := strings.CutPrefix(line, "rename from ")
			to, isTo := strings.CutPrefix(line, "rename to ")
			switch word, _, hasSpace := strings.Cut(line, " "); {
			case strings.HasPrefix(line, `# in "`):
				folder = unquote(strings.TrimPrefix(line, "# in "))
			case word == "#":
				comments.WriteString(line[min(2, len(line)):] + "\n")
			case !inHeader:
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
				if inBinary = true; text.Len() == 0 {
					text.WriteString("The change is not in UTF-8, and is not shown.\n")
				}
			case inBinary && !hasSpace, slices.Contains([]string{"index", "similarity", "literal", "---", "+++"}, word):
			default:
				text.WriteString(line + "\n")
			}
		}
		if part.Text = text.String(); within != "" {
			part.Path = within + "/" + part.Path
		}
		if i > 0 || part.Text != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) > 0 {
		parts[len(parts)-1].Text += comments.String()
		return parts
	}
	for comment := range strings.Lines(comments.String()) { // each is about a file that a diff does not show
		parts = append(parts, Part{Action: wire.Modified, Text: comment})
	}
	return parts
}

func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
