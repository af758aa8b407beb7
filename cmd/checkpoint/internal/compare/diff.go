package compare

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"kumi/cmd/checkpoint/internal/gitdir"
	"kumi/cmd/checkpoint/internal/state"
	"kumi/cmd/checkpoint/internal/store"
	"kumi/lib/gitdiff"
	"kumi/lib/secret"
)

// Diff writes a comment for each change that a diff cannot show, and then the diff, a file at a time.
func Diff(ctx context.Context, from *store.Store, workspace string, spans []Span, write func(string) error) error {
	changes := Overall(spans)
	var files []Change
	said, whole := map[string]bool{}, map[string]bool{}
	var comments strings.Builder
	say := func(comment string) {
		if comment != "" && !said[comment] {
			said[comment] = true
			comments.WriteString("# " + comment + "\n")
		}
	}
	for i, c := range changes {
		if !IsUnder(whole, c.Entry()) {
			say(commentOn(from, c, changes[i:]))
		}
		if c.IsRepository() {
			whole[c.Entry().Path] = true
		}
		if c.Entry().GitLength == 0 && !c.From.IsGap() && !c.To.IsGap() {
			files = append(files, c)
		}
	}
	for _, span := range spans {
		for _, e := range span.Stirred() {
			say(e.Shown() + ": changed, and not covered (ignored)")
		}
	}
	if err := write(comments.String()); err != nil {
		return err
	}
	for _, c := range files {
		text, err := diffOf(from, workspace, c)
		if err == nil && text != "" {
			err = write(text)
		}
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func verb(c Change) string {
	switch {
	case c.From == nil:
		return "created"
	case c.To == nil:
		return "deleted"
	}
	return "changed"
}

// commentOn takes the changes from c on, which show whether a folder's files speak for it.
func commentOn(from *store.Store, c Change, rest []Change) string {
	e := c.Entry()
	name := e.Shown() + ": "
	switch {
	case !c.Matters() && e.Gap != state.Ignored:
	case e.Role() == gitdir.Object:
		return state.Shown(e.GitFolder()+"/objects") + "/: some were removed or repacked"
	case c.From.IsGap():
		return name + verb(c) + ", and not covered (" + c.From.Gap.String() + ")"
	case c.To.IsGap():
		return name + verb(c) + ", and not covered (" + c.To.Gap.String() + ")"
	case e.Role() == gitdir.Ref:
		return name + refValue(from, c.From) + " -> " + refValue(from, c.To)
	case e.GitLength > 0: // a remote's URL may have a password
		return name + verb(c)
	case c.From != nil && c.To != nil && c.From.Mode>>12 == c.To.Mode>>12:
		if differing := c.From.Mode ^ c.To.Mode; differing&^0o111 != 0 || differing != 0 && (e.IsFolder() || differing&0o100 == 0) {
			return fmt.Sprintf("%smode %o -> %o", name, c.From.Mode&0o7777, c.To.Mode&0o7777)
		}
	case e.IsFolder() && (c.From == nil || c.To == nil) && !IsSpokenFor(rest):
		return name + verb(c)
	}
	return ""
}

func refValue(from *store.Store, e *state.Entry) string {
	content, _ := from.Read(e) // it is only shown
	return state.Shown(cmp.Or(gitdir.Branch(content), fmt.Sprintf("%.12s", strings.TrimSpace(string(content))), "none"))
}

func diffOf(from *store.Store, workspace string, c Change) (string, error) {
	if c.From.IsFolder() {
		c.From = nil
	}
	if c.To.IsFolder() {
		c.To = nil
	}
	e := c.Entry()
	if e == nil {
		return "", nil
	}
	if c.From != nil && c.To != nil && c.From.IsLink() != c.To.IsLink() {
		gone, err := diffOf(from, workspace, Change{From: c.From})
		come, otherErr := diffOf(from, workspace, Change{To: c.To})
		return gone + come, cmp.Or(err, otherErr)
	}
	before, err := from.Read(c.From)
	after, otherErr := from.Read(c.To)
	if err = cmp.Or(err, otherErr); err != nil {
		return "", fmt.Errorf("cannot show %s: %w", e.Shown(), err)
	}
	file := gitdiff.File{Old: string(before), New: string(after)}
	if c.From != nil {
		file.From, file.OldMode = e.Path, modeOf(c.From)
	}
	if c.To != nil {
		file.To, file.NewMode = e.Path, modeOf(c.To)
	}
	if file.From == file.To && file.Old == file.New && file.OldMode == file.NewMode {
		return "", nil
	}
	if e.IsFile() && isSecret(filepath.Join(workspace, e.Path), before, after) {
		return "# " + e.Shown() + ": " + verb(c) + "; it is a secret file, so its content is not shown\n", nil
	}
	file.Origins = func() []int32 { return origins(file.Old, file.New) }
	var out strings.Builder
	gitdiff.Write(&out, file, nil)
	return out.String(), nil
}

// modeOf returns as much of a mode as git knows.
func modeOf(e *state.Entry) fs.FileMode {
	if e.IsLink() {
		return fs.ModeSymlink
	}
	return fs.FileMode(e.Mode & 0o100)
}

func isSecret(path string, versions ...[]byte) bool {
	search := secret.Search{Risk: secret.RiskOf(path)}
	for _, content := range versions {
		search.Read(content, true)
	}
	return search.Risk == secret.Certain || search.Found
}

// origins hides from the search the lines that only one side has, since it gives up after a hundred differences.
func origins(before, after string) []int32 {
	if before == "" || after == "" {
		return nil
	}
	old, lines := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	a, placesA := alsoIn(old, lines)
	b, placesB := alsoIn(lines, old)
	found := make([]int32, len(lines))
	i, j := 0, 0
	for _, d := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a)}) {
		for ; i < d.Start; i, j = i+1, j+1 {
			found[placesB[j]] = int32(placesA[i] + 1)
		}
		i, j = d.End, d.ReplEnd
	}
	return found
}

func alsoIn(lines, others []string) (shared []string, places []int) {
	has := make(map[string]bool, len(others))
	for _, line := range others {
		has[line] = true
	}
	for i, line := range lines {
		if has[line] {
			shared, places = append(shared, line), append(places, i)
		}
	}
	return shared, places
}
