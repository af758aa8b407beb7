// Package workset holds the files of an edit, and has pack write them as a prompt.
package workset

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kumi/cmd/edit/internal/run"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/wire"
	"kumi/prompts"
)

// Names are the files, folders and globs as the user gave them. They are never
// replaced by what they match, since pack takes a named file even if it holds a secret.
type Names struct {
	Edit []string `json:"edit"`
	Read []string `json:"read,omitempty"`
	// Made holds the files that the model has created.
	Made []string `json:"made,omitempty"`
}

// After returns the names for a later run of a session that had the earlier
// ones. What was only to be read stays so, unless it is now named itself.
func (n Names) After(earlier Names) Names {
	for _, name := range earlier.Read {
		isNamed := func(other string) bool { return filepath.Clean(other) == filepath.Clean(name) }
		if exists(name) && !slices.ContainsFunc(n.Edit, isNamed) && !slices.ContainsFunc(n.Read, isNamed) {
			n.Read = append(n.Read, name)
		}
	}
	if len(n.Edit) == 0 {
		n.Edit, n.Made = earlier.Edit, earlier.Made
	}
	return n
}

// Set is the files that Names stand for.
type Set struct {
	Names
	// Paths lists those that may change.
	Paths []string
	// Editable and ReadOnly are the files as the model sees them, under their headings.
	Editable, ReadOnly string

	absent    []string
	protected map[identity]bool
}

// Gather reads the files. One that is named both ways may not change.
func Gather(ctx context.Context, names Names) (set *Set, err error) {
	set = &Set{Names: names, protected: map[identity]bool{}}
	var read []string
	if set.ReadOnly, read, err = pack(ctx, "read-only", names.Read, nil); err != nil {
		return nil, err
	}
	for _, path := range read {
		set.protected[identityOf(path)] = true
	}
	for i, name := range set.Edit {
		if set.Edit[i], err = local(name); err != nil {
			return nil, err
		}
	}
	if err := set.Refresh(ctx); err != nil {
		return nil, err
	}
	for _, name := range set.absent {
		term.Warn("%s does not exist, and may be created", name)
	}
	return set, nil
}

// Refresh reads the files that may change again.
func (s *Set) Refresh(ctx context.Context) (err error) {
	var present []string
	s.absent = nil
	for _, name := range s.Edit {
		if exists(name) || isGlob(ctx, name) {
			present = append(present, name)
		} else if !slices.Contains(s.absent, name) {
			s.absent = append(s.absent, name)
		}
	}
	s.Made = slices.DeleteFunc(s.Made, func(name string) bool { return !exists(name) })
	if s.Editable, s.Paths, err = pack(ctx, "editable", present, s.Made); err != nil {
		return err
	}
	count := len(s.Paths)
	if s.Paths = slices.DeleteFunc(s.Paths, func(path string) bool { return s.protected[identityOf(path)] }); len(s.Paths) < count {
		s.Editable, _, err = pack(ctx, "editable", s.Paths, nil)
	}
	if len(s.absent) > 0 {
		s.Editable += prompts.Notice("absent") + "\n" + strings.Join(s.absent, "\n") + "\n\n"
	}
	// To apply, an empty list would mean every file.
	if s.Paths = append(s.Paths, s.absent...); len(s.Paths) == 0 {
		return exit.Errorf(exit.Usage, "every FILE is also given with --read, so none may change; name one that may")
	}
	return err
}

// isGlob leaves it to pack whether [ab].py matches files. If not, it may be a new one, as pages/[id].js is.
func isGlob(ctx context.Context, name string) bool {
	return strings.ContainsAny(name, "*?") || run.JSON(ctx, "pack", "", []string{"--", name}, new(struct{})) == nil
}

func pack(ctx context.Context, heading string, names, listed []string) (prompt string, paths []string, err error) {
	if len(names)+len(listed) == 0 {
		return "", nil, nil
	}
	args := append([]string{"--max-size", strconv.Itoa(wire.MaxPrompt >> 20), "--"}, names...)
	if len(listed) > 0 {
		args = append([]string{"--stdin", "-0"}, args...)
	}
	var packed struct {
		Text  string   `json:"text"`
		Files []string `json:"files"`
		Notes struct {
			Documents []string `json:"document"`
		} `json:"notes"`
	}
	if err := run.JSON(ctx, "pack", strings.Join(listed, "\x00"), args, &packed); err != nil {
		return "", nil, err
	}
	if heading == "editable" && len(packed.Notes.Documents) > 0 {
		return "", nil, exit.Errorf(exit.Usage, "%s is a document, whose text cannot be written back; give it with --read", packed.Notes.Documents[0])
	}
	return prompts.Notice(heading) + "\n" + packed.Text + "\n", packed.Files, nil
}
