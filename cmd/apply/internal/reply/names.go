package reply

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// gitName returns the path in "a/PATH b/PATH", or nothing if the two differ.
func gitName(names string) string {
	half := len(names) / 2
	if half == 0 || names[half] != ' ' {
		return ""
	}
	from, to := unquote(names[:half]), unquote(names[half+1:])
	if from == to {
		return from
	}
	if withoutTop(from) == withoutTop(to) {
		return withoutTop(to)
	}
	return ""
}

func withoutTop(path string) string { return path[strings.IndexByte(path, '/')+1:] }

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

// headerName returns the path after --- or +++, and whether the file is absent on that side.
func headerName(field string) (name string, absent bool) {
	name, stamp, _ := strings.Cut(field, "\t")
	name = unquote(strings.TrimSpace(name))
	if withoutTop(name) == "dev/null" || name == "dev/null" {
		return "", true
	}
	modified, err := time.Parse("2006-01-02 15:04:05 -0700", stamp)
	return name, err == nil && modified.Unix() == 0 // as diff -N writes it
}

func (p *parser) readNames(h *fileHeader, fromField, toField string) {
	from, created := headerName(fromField)
	to, deleted := headerName(toField)
	h.created, h.deleted = h.created || created, h.deleted || deleted
	inGit := cmp.Or(h.to, h.from)
	switch {
	case inGit != "" && (cmp.Or(to, from) == inGit || withoutTop(cmp.Or(to, from)) == inGit):
	case from == to:
		h.from, h.to = from, to
	case (from == "" || strings.HasPrefix(from, "a/")) && (to == "" || strings.HasPrefix(to, "b/")):
		h.from, h.to = withoutTop(from), withoutTop(to)
	case from == "" || to == "":
		h.from, h.to = from, to
	case slices.Contains([]string{".orig", ".old", ".bak", "~"}, strings.TrimPrefix(from, to)):
		h.from, h.to = to, to
	case withoutTop(from) == withoutTop(to) && !p.known(from) && !p.known(to):
		h.from, h.to = withoutTop(to), withoutTop(to)
	case p.known(to) && !p.known(from):
		h.from, h.to = to, to
	default:
		h.from, h.to = from, to
		h.fault = "the diff names two files; to edit one, name it twice, and to rename it, write --- a/OLD and +++ b/NEW"
	}
}

// readFromTop reads git's names as git does, from the top of the repository. A new
// file could as well be for a new folder, unless an earlier name showed how they are meant.
func (p *parser) readFromTop(h *fileHeader) {
	for _, name := range []*string{&h.from, &h.to} {
		inRoot := p.FromTop(*name)
		if inRoot == *name || p.named[*name] {
			continue
		}
		if p.namesFromTop = p.namesFromTop || p.known(inRoot); p.namesFromTop {
			*name = inRoot
		} else if h.created {
			h.fault = "it is unclear whether the path is from the root or from the repository's top; give it from the root, with no diff --git line"
		}
	}
}
