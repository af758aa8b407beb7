package shelf

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/dirs"
	"kumi/lib/skillset"
	"kumi/util/skills/internal/skill"
)

const maxLinks = 40

var (
	errLinksOut     = errors.New("it links out of the project")
	errLinksNowhere = errors.New("it links to nothing")
)

// resolve is filepath.EvalSymlinks that follows no link out of the project.
// That holds on the way to the user's skills too: ~/.claude/skills may lead
// into the repository at hand, where the model can put a link of its own.
func (s *Shelf) resolve(scope skillset.Scope, path string) (string, error) {
	target, confined, err := s.trace(path)
	if (confined || scope == skillset.Project) && !dirs.Within(s.Top, target) {
		return "", errLinksOut
	}
	if err != nil {
		return "", err
	}
	return target, nil
}

// trace returns where path leads, or how far, and whether a link on the way lies in the project.
func (s *Shelf) trace(path string) (at string, byProject bool, err error) {
	at = "/"
	rest, links := strings.Split(path, "/"), 0
	for len(rest) > 0 {
		next := filepath.Join(at, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		switch {
		case errors.Is(err, syscall.EINVAL):
			at = next
			continue
		case errors.Is(err, fs.ErrNotExist):
			return next, byProject, errLinksNowhere
		case err != nil:
			return next, byProject, err
		}
		if links++; links > maxLinks {
			return next, byProject, syscall.ELOOP
		}
		byProject = byProject || dirs.Within(s.Top, next) && !dirs.Within(s.Top, s.Home)
		if rest = append(strings.Split(target, "/"), rest...); filepath.IsAbs(target) {
			at = "/"
		}
	}
	return at, byProject, nil
}

// Readable returns the user's skill folders, and where their linked skills
// really are. A link opens nothing unless it leads to a skill that loads.
func (s *Shelf) Readable() []string {
	paths, opened := []string{}, []string{}
	open := func(path, target string) {
		covered := slices.ContainsFunc(opened, func(folder string) bool { return dirs.Within(folder, target) })
		if !dirs.Within(target, s.Home) && (path != target || !covered) {
			paths, opened = append(paths, path), append(opened, target)
		}
	}
	for _, folder := range s.userFolders {
		if folder.Folder.Own || slices.ContainsFunc(s.Entries, func(entry *Entry) bool { return entry.Folder == folder.Folder && entry.Fault == nil }) {
			if _, byProject, _ := s.trace(folder.Path); byProject {
				folder.Path = folder.Real // sandbox refuses a way that a confined command can change
			}
			open(folder.Path, folder.Real)
		}
	}
	for _, entry := range s.Entries {
		if entry.Folder.Scope == skillset.User && entry.Fault == nil {
			open(entry.Real, entry.Real)
			open(entry.origin(), entry.origin())
		}
	}
	return paths
}

// origin is where SKILL.md leads: to another folder of the skill where each
// file is linked by itself, as stow does it, or else to that one file.
func (e *Entry) origin() string {
	if skill.IsFile(filepath.Base(e.File)) {
		return filepath.Dir(e.File)
	}
	return e.File
}

// Open opens one of the skill's files. It follows no link out of the skill.
func (e *Entry) Open(name string) (*os.File, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(e.Path, name)
	}
	if _, err := os.Lstat(path); err != nil { // skills written on macOS say FORMS.md for forms.md
		names, _ := e.Files(maxFolders)
		if at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(filepath.Join(e.Path, other), path) }); at >= 0 {
			path = filepath.Join(e.Path, names[at])
		}
	}
	target, err := filepath.EvalSymlinks(path)
	if !dirs.Within(e.Path, path) || err == nil && !dirs.Within(e.Real, target) && !dirs.Within(e.origin(), target) {
		return nil, fmt.Errorf("%s leads out of the skill %s", name, e.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("%s has no file %s", e.Name, name)
	}
	return openPlain(target)
}

// Files returns the paths of the skill's files but SKILL.md and hidden ones, nearest first, and whether there are more than most.
func (e *Entry) Files(most int) (names []string, more bool) {
	names = []string{}
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		inside, _ := os.ReadDir(filepath.Join(e.Real, folders[0]))
		for _, file := range inside {
			switch name := filepath.Join(folders[0], file.Name()); {
			case strings.HasPrefix(file.Name(), "."), skill.IsFile(name), file.Name() == "node_modules", skill.IsLitter(file.Name()):
			case file.IsDir():
				folders = append(folders, name)
			case len(names) == most:
				return names, true
			default:
				names = append(names, name)
			}
		}
	}
	return names, false
}

// openPlain does not wait on a FIFO.
func openPlain(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, fmt.Errorf("%s is not a plain file", filepath.Base(path))
	}
	return file, nil
}

func readSmall(path string, most int64, tooLarge error) ([]byte, error) {
	file, err := openPlain(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size > most {
		return nil, cmp.Or(err, tooLarge)
	}
	content := make([]byte, size)
	_, err = file.ReadAt(content, 0)
	return content, err
}
