package state

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/lib/gitdiff"
)

var reasons = map[Gap]string{
	Ignored: "ignored", Large: "too large", Unreadable: "unreadable", Changing: "being written",
	Special: "a pipe, socket or device", Own: "kumi's own", Excess: "past the limits of a workspace",
	Deep: "nested too deep", Bulk: "git's store of large files",
}

func (g Gap) String() string { return reasons[g] }

// Shown returns a path as it is printed.
func Shown(path string) string { return gitdiff.Quote(cmp.Or(path, ".")) }

// Shown returns the entry's path as it is printed, with a slash after a folder's.
func (e *Entry) Shown() string {
	if e.IsFolder() {
		return Shown(e.Path) + "/"
	}
	return Shown(e.Path)
}

// Subject returns the path by which to speak of the entry: its own, or the folder of the rebase that it is a part of.
func (e *Entry) Subject() string {
	if top, _, _ := strings.Cut(e.InGit(), "/"); e.GitLength > 0 && slices.Contains(gitdir.UnderWay, top) {
		return e.GitFolder() + "/" + top
	}
	return e.Path
}

// Some lists the first few names, and counts the others.
func Some(names []string) string {
	const most = 5
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Remarks gathers names under what is said of them, to make one sentence for each remark.
type Remarks struct {
	order []string
	names map[string][]string
}

// Add says remark of name.
func (r *Remarks) Add(remark, name string) {
	if r.names == nil {
		r.names = map[string][]string{}
	}
	if r.names[remark] == nil {
		r.order = append(r.order, remark)
	}
	r.names[remark] = append(r.names[remark], name)
}

// Sentences returns the remarks, in the order of their first use.
func (r *Remarks) Sentences() (sentences []string) {
	for _, remark := range r.order {
		sentences = append(sentences, remark+": "+Some(r.names[remark]))
	}
	return sentences
}
