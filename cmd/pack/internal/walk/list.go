package walk

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"kumi/cmd/pack/internal/git"
	"kumi/cmd/pack/internal/notes"
)

// SplitLines returns the names in a list with one on each line.
func SplitLines(text string) (names []string) {
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// git puts a name with unusual bytes in quotes, and an editor may leave spaces around one.
		if trimmed := strings.TrimSpace(name); (trimmed != name || name[0] == '"') && !exists(name) {
			name = trimmed
			if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
				name = unquoted
			}
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// list takes the listed names. fd and find list a folder beside the files that
// they chose in it, so folders are walked only if the list has nothing else.
func (w *walker) list(ctx context.Context) error {
	if len(w.Listed) == 0 {
		return nil
	}
	onlyFolders := !slices.ContainsFunc(w.Listed, func(name string) bool {
		info, err := os.Lstat(name)
		return err != nil || !info.IsDir()
	})
	start := w.startOfList()
	var folders, others []string
	for _, name := range w.Listed {
		info, err := os.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			w.notes.Add(notes.Missing, name)
		case err != nil:
			return notes.Unreadable(name, err)
		case info.IsDir() && !onlyFolders:
			folders = append(folders, filepath.Clean(name))
		default:
			others = append(others, filepath.Clean(name))
			if err := w.listed(ctx, name, start, info.Mode()); err != nil {
				return err
			}
		}
	}
	slices.Sort(others)
	for _, name := range folders {
		if name != "." && len(git.Paths(others).Below(name+"/")) == 0 && !slices.Contains(strings.Split(name, "/"), ".git") {
			w.notes.Add(notes.Folder, name)
		}
	}
	return nil
}

// startOfList returns the folder that holds all listed names from outside the working directory.
func (w *walker) startOfList() (start string) {
	for _, name := range w.Listed {
		path, _, err := w.locate(name)
		if err != nil || strings.HasPrefix(path+"/", w.here) {
			continue
		}
		for start = cmp.Or(start, path+"/"); start != "/" && !strings.HasPrefix(path, start); {
			start = withSlash(filepath.Dir(filepath.Clean(start)))
		}
	}
	return start
}

// listed leaves git's rules to the program that made the list, which cannot know of .kumiignore.
func (w *walker) listed(ctx context.Context, name, start string, mode fs.FileMode) error {
	path, shown, err := w.locate(name)
	if err != nil {
		return notes.Unreadable(name, err)
	}
	if path == "/" || path+"/" == w.here {
		return w.walk(ctx, name, nil)
	}
	if strings.HasPrefix(path, w.here) {
		start = w.here
	}
	f, err := w.folderAt(ctx, withSlash(filepath.Dir(path)), start)
	switch {
	case err != nil:
		return err
	case w.excludes(shown, shown, mode.IsDir()):
		return nil
	case f.judge(path, mode.IsDir()) == kumiIgnored:
		return w.leaveOut(notes.Ignored, shown)
	case mode.IsDir():
		return w.walk(ctx, name, nil)
	case !w.includes(shown, shown):
		return nil
	}
	if w.Changed != "" {
		if changed, err := w.isChanged(f, path); err != nil || !changed {
			return err
		}
	}
	if filepath.IsLocal(shown) && path != w.here+shown { // a symlink lies on the way
		here, err := w.folderAt(ctx, w.here, w.here)
		if err != nil {
			return err
		}
		if !strings.HasPrefix(path, here.tree.root) {
			return w.leaveOut(notes.LinkOut, shown)
		}
	}
	return w.take(ctx, f.tree.root, path, shown, mode)
}
