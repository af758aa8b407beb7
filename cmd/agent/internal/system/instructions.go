package system

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/input"
	"kumi/lib/term"
)

// instructions returns the user's, and unless here is empty, the project's.
func instructions(settings *config.Settings, here string) (all string, read []string, err error) {
	user, err := dirs.Config("instructions.md")
	if err != nil {
		return "", nil, err
	}
	paths := []string{user}
	if here != "" {
		paths = append(paths, projectFiles(settings, here)...)
	}
	for _, path := range paths {
		text, err := input.File(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", nil, err
		}
		if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); text != "" {
			all, read = all+fmt.Sprintf("\n# Instructions from %s\n\n%s\n", path, text), append(read, path)
		}
	}
	return all, read, nil
}

func projectFiles(settings *config.Settings, here string) (paths []string) {
	if settings.Project != "" {
		paths = appendOwn(paths, filepath.Dir(settings.Project), ".kumi/instructions.md")
	}
	folders := foldersFromRoot(here)
	for _, folder := range folders {
		name := "AGENTS.md"
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			name = "CLAUDE.md"
		}
		relative, _ := filepath.Rel(folders[0], filepath.Join(folder, name))
		paths = appendOwn(paths, folders[0], relative)
	}
	return paths
}

// appendOwn adds a project's file to paths, unless it is a link out of the
// project: a clone could otherwise have any of the user's files sent to the provider.
func appendOwn(paths []string, project, name string) []string {
	path := filepath.Join(project, name)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return paths
	}
	project, _ = filepath.EvalSymlinks(project)
	inside, _ := filepath.Rel(project, target)
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(inside) ||
		filepath.Base(target) != filepath.Base(name) && !strings.EqualFold(filepath.Ext(target), ".md") {
		term.Warn("leaving out %s: it is not a Markdown file within %s", path, project)
		return paths
	}
	return append(paths, path)
}

// foldersFromRoot returns the folders from the git repository's top down to
// here, or outside a repository, only here.
func foldersFromRoot(here string) []string {
	top := cmp.Or(dirs.Repository(here), here)
	var folders []string
	for folder := range dirs.Upwards(here) {
		if folders = slices.Insert(folders, 0, folder); folder == top {
			break
		}
	}
	return folders
}
