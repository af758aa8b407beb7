// Package shelf finds the skills on this machine, and changes those in kumi's own folders.
//
// There is no index: a skill is its folder, and the record of where it came
// from lies in that folder, so one rename changes both.
package shelf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/skillset"
	"kumi/util/skills/internal/skill"
)

const (
	// maxDepth allows for skills that are sorted by subject, or cloned as a collection.
	maxDepth   = 3
	maxFolders = 2000
)

// Entry is a skill's folder.
type Entry struct {
	// Skill is nil if there is a Fault.
	*skill.Skill
	Fault  error
	Folder skillset.Folder
	// Path is where it was found. Real is that without symlinks, and File its SKILL.md without them.
	Path, Real, File string
}

// Shelf is all that was found.
type Shelf struct {
	skillset.Places
	// Entries are in order of precedence, with the broken and the hidden ones.
	Entries []*Entry
	// Skills are those in use, by name.
	Skills []*Entry
	// Skipped has a sentence for each of the others, and for each folder that was not read.
	Skipped []string

	// userFolders are those that exist.
	userFolders []Entry
}

// Open reads the skills that count in the working directory.
func Open() (*Shelf, error) {
	places, err := skillset.Here()
	if err != nil {
		return nil, err
	}
	s := &Shelf{Places: places}
	for _, folder := range places.Folders {
		if _, err := os.Lstat(folder.Path); err != nil {
			continue
		}
		if folder.Scope == skillset.Project && slices.ContainsFunc(places.Folders, func(other skillset.Folder) bool {
			return other.Scope == skillset.User && other.Path == folder.Path
		}) {
			continue // the working directory is ~/.claude, or the like
		}
		left := maxFolders
		if s.walk(&Entry{Folder: folder, Path: folder.Path}, 0, &left); left < 0 {
			s.skip("skipping the rest of %s: it has more than %d folders", folder.Path, maxFolders)
		}
	}
	s.choose()
	return s, nil
}

func (s *Shelf) skip(format string, args ...any) {
	s.Skipped = append(s.Skipped, skill.Line(fmt.Sprintf(format, args...)))
}

// walk adds entry if it is a skill, and else the skills in it. Its Real is set already if it is no link.
func (s *Shelf) walk(entry *Entry, depth int, left *int) {
	folder, path := entry.Folder, entry.Path
	if *left--; *left < 0 {
		return
	}
	var err error
	if entry.Real == "" {
		entry.Real, err = s.resolve(folder.Scope, path)
	}
	var inside []os.DirEntry
	if err == nil {
		inside, err = os.ReadDir(entry.Real)
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return
	}
	if err != nil && depth == 0 {
		s.skip("skipping %s: %v", path, plain(err))
		return
	}
	if depth == 0 && folder.Scope == skillset.User {
		s.userFolders = append(s.userFolders, *entry)
	}
	file := slices.IndexFunc(inside, func(file os.DirEntry) bool { return skill.IsFile(file.Name()) })
	if err != nil || file >= 0 && depth > 0 {
		if err == nil {
			err = s.load(entry, inside[file])
		}
		entry.Fault = plain(err)
		s.Entries = append(s.Entries, entry)
		return
	}
	if file >= 0 {
		s.skip("skipping %s: a skill needs a folder of its own", filepath.Join(path, inside[file].Name()))
	}
	for _, child := range inside {
		switch name := child.Name(); {
		case depth == maxDepth, strings.HasPrefix(name, "."), name == "node_modules":
		case child.IsDir():
			s.walk(&Entry{Folder: folder, Path: filepath.Join(path, name), Real: filepath.Join(entry.Real, name)}, depth+1, left)
		case child.Type() == fs.ModeSymlink:
			s.walk(&Entry{Folder: folder, Path: filepath.Join(path, name)}, depth+1, left)
		}
	}
}

func (s *Shelf) load(entry *Entry, file os.DirEntry) (err error) {
	if entry.File = filepath.Join(entry.Real, file.Name()); file.Type() == fs.ModeSymlink {
		if entry.File, err = s.resolve(entry.Folder.Scope, entry.File); err != nil {
			return err
		}
	}
	content, err := readSmall(entry.File, skill.MaxFile, skill.ErrTooLarge)
	if err == nil {
		entry.Skill, err = skill.Parse(filepath.Base(entry.Path), content)
	}
	return err
}

// choose takes the first skill of each name.
func (s *Shelf) choose() {
	winners, seen := map[string]*Entry{}, map[string]bool{}
	for _, entry := range s.Entries {
		if entry.Real != "" && seen[entry.Real] {
			continue // installers link one skill into every agent's folder
		}
		seen[entry.Real] = true
		if entry.Fault != nil {
			s.skip("skipping %s: %v", entry.Path, entry.Fault)
			continue
		}
		switch winner := winners[entry.Name]; {
		case winner == nil:
			winners[entry.Name] = entry
			s.Skills = append(s.Skills, entry)
		case winner.Folder.Scope != entry.Folder.Scope || winner.Description != entry.Description || winner.Body != entry.Body:
			s.skip("%s hides %s", winner.Path, entry.Path)
		}
	}
	slices.SortFunc(s.Skills, func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) })
}

// Find returns the skill in use that has this name, or else the entry whose folder has it, or nil.
func (s *Shelf) Find(name string) *Entry {
	for _, entry := range s.Skills {
		if entry.Name == skill.Slug(name) {
			return entry
		}
	}
	for _, entry := range s.Entries {
		if filepath.Base(entry.Path) == name {
			return entry
		}
	}
	return nil
}

// plain drops the path from an error, for a sentence that has named it already.
func plain(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
