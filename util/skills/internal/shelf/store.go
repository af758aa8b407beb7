package shelf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/skillset"
	"kumi/lib/term"
	"kumi/util/skills/internal/skill"
)

// Store changes the skills of one scope.
type Store struct {
	*Shelf
	// Folder is kumi's own of that scope.
	Folder        skillset.Folder
	Force, DryRun bool
	// FollowMoves takes a skill from another path of its source for the same one.
	FollowMoves bool
}

// Change is what became of one skill.
type Change struct {
	Name string `json:"name"`
	// Action is installed, updated, unchanged or removed.
	Action string `json:"action"`
	Path   string `json:"path"`
	Source string `json:"source,omitzero"`
	Commit string `json:"commit,omitzero"`
	// Changed are the files in which the source differs from what was installed before.
	Changed []string `json:"changed,omitempty"`
}

// Store returns the store of a scope.
func (s *Shelf) Store(scope skillset.Scope) (*Store, error) {
	folder := s.Folders[slices.IndexFunc(s.Folders, func(folder skillset.Folder) bool { return folder.Own && folder.Scope == scope })]
	for _, path := range []string{filepath.Dir(folder.Path), folder.Path} {
		if _, err := s.resolve(scope, path); err != nil && !errors.Is(err, errLinksNowhere) {
			return nil, fmt.Errorf("cannot use %s: %w", path, plain(err))
		}
	}
	return &Store{Shelf: s, Folder: folder}, nil
}

// Installed returns the records of the skills that kumi installed here.
func (s *Store) Installed() (records []*Record, err error) {
	inside, err := os.ReadDir(s.Folder.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", s.Folder.Path, plain(err))
	}
	for _, entry := range inside {
		if record := ReadRecord(filepath.Join(s.Folder.Path, entry.Name())); record != nil {
			records = append(records, record)
		}
	}
	return records, nil
}

// judge says what putting record at path would do, or why that needs --force.
func (s *Store) judge(path string, record *Record) (change Change, write bool, err error) {
	change = Change{Name: record.Name, Action: "installed", Path: path, Source: record.Source}
	there, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return change, true, nil
	}
	if from, err := os.Stat(filepath.Join(record.Source, record.Path)); err == nil && os.SameFile(there, from) {
		return change, false, fmt.Errorf("%s is in its place already, and cannot be its own source", path)
	}
	old := ReadRecord(path)
	if old == nil {
		return change, true, s.needForce("kumi did not install "+path, "replaces it")
	}
	edits, err := old.edits(path)
	if err != nil {
		return change, false, err
	}
	sameSource := filepath.Join(old.Source, old.Path) == filepath.Join(record.Source, record.Path) || s.FollowMoves && old.Source == record.Source
	change.Action, change.Changed = "updated", differing(old.Files, record.Files)
	switch {
	case len(edits) > 0 && len(change.Changed) == 0 && sameSource && old.Ref == record.Ref && !s.Force:
		term.Warn("keeping your edits to %s (%s): its source has nothing new", path, Few(edits))
	case len(edits) > 0:
		return change, true, s.needForce(edited(path, edits), "discards the edits")
	case !sameSource:
		return change, true, s.needForce(fmt.Sprintf("%s is installed from %q of %s", record.Name, old.Path, skill.Line(old.Source)), "replaces it")
	case len(change.Changed) > 0 || old.Ref != record.Ref || !slices.Equal(old.Executable, record.Executable):
		return change, true, nil
	}
	change.Action, change.Commit = "unchanged", old.Commit
	return change, false, nil
}

func edited(path string, edits []string) string {
	return fmt.Sprintf("%s was edited after it was installed (%s)", path, Few(edits))
}

func (s *Store) needForce(cause, effect string) error {
	if !s.Force {
		return fmt.Errorf("%s; --force %s", cause, effect)
	}
	term.Warn("%s; --force %s", cause, effect)
	return nil
}

// Few lists the first of some names.
func Few(names []string) string {
	const most = 5
	list := skill.Line(strings.Join(names[:min(len(names), most)], ", "))
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", list, len(names)-most)
	}
	return list
}

// Locate returns the path of this scope's skill of that name, whether it loads or not, or "".
func (s *Store) Locate(name string) string {
	for _, own := range []string{name, skill.Slug(name)} {
		if path := filepath.Join(s.Folder.Path, own); filepath.Base(path) == own && !strings.HasPrefix(own, ".") {
			if _, err := os.Lstat(path); err == nil {
				return path
			}
		}
	}
	for _, entry := range s.Entries {
		if entry.Folder.Scope == s.Folder.Scope && (filepath.Base(entry.Path) == name || entry.Fault == nil && entry.Name == skill.Slug(name)) {
			return entry.Path
		}
	}
	return ""
}
