// Package walk chooses the files to pack, without opening them.
//
// It reads ignore files itself, so that it works outside a repository too. A
// file that the user named is always chosen. What a walk finds, or another
// program lists, must pass the rules and the checks for secrets.
package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/cmd/pack/internal/notes"
	"kumi/lib/glob"
	"kumi/lib/secret"
)

// File is one that was chosen.
type File struct {
	// Path leads from the working directory.
	Path  string
	Named bool
	Risk  secret.Risk
}

// Choice is what the user asked for.
type Choice struct {
	// Arguments are paths and globs. Listed are names from another program.
	Arguments, Listed []string
	Include, Exclude  []string
	// Changed, if set, is the commit that files must differ from.
	Changed string
}

type walker struct {
	Choice
	filter
	notes *notes.Notes
	// here is the working directory.
	here    string
	folders map[string]*folder
	// resolved has the folders of the names so far, without their symlinks.
	resolved map[string]string
	files    []File
}

// Files returns the chosen files, each once: in the order of the arguments, and within a folder in git's order.
func Files(ctx context.Context, choice Choice, noted *notes.Notes) ([]File, error) {
	here, err := syscall.Getwd()
	if err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w", err)
	}
	w := &walker{Choice: choice, notes: noted, here: withSlash(here), folders: map[string]*folder{}, resolved: map[string]string{}}
	if err := w.compile(choice, w.here); err != nil {
		return nil, err
	}
	for _, argument := range choice.Arguments {
		if err := w.argument(ctx, argument); err != nil {
			return nil, err
		}
	}
	if err := w.list(ctx); err != nil {
		return nil, err
	}
	if len(choice.Arguments) > 1 || len(choice.Listed) > 0 {
		w.dropRepeats()
	}
	return w.files, w.checkIncludes()
}

func (w *walker) dropRepeats() {
	places := make(map[string]int, len(w.files))
	unique := w.files[:0]
	for _, file := range w.files {
		if i, repeated := places[file.Path]; repeated {
			unique[i].Named = unique[i].Named || file.Named
			continue
		}
		places[file.Path] = len(unique)
		unique = append(unique, file)
	}
	w.files = unique
}

func (w *walker) argument(ctx context.Context, name string) error {
	info, err := os.Stat(name)
	switch {
	case err != nil && glob.Looks(name) && !exists(name):
		return w.glob(ctx, name)
	case errors.Is(err, fs.ErrNotExist) && exists(name):
		return fmt.Errorf("%s is a broken symlink", notes.Name(name))
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such file or folder", notes.Name(name))
	case err != nil:
		return err
	case info.IsDir():
		return w.walk(ctx, name, nil)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is a FIFO, socket or device; save its content to a file, and name that", notes.Name(name))
	}
	return w.named(ctx, name)
}

func (w *walker) named(ctx context.Context, name string) error {
	path, shown, err := w.locate(name)
	if err != nil {
		return err
	}
	w.includes(shown, shown) // only to count as a match
	if w.excludes(shown, shown, false) {
		w.notes.Add(notes.NamedExclude, shown)
	}
	if w.Changed != "" {
		above := withSlash(filepath.Dir(path))
		f, err := w.folderAt(ctx, above, above)
		if err != nil {
			return err
		}
		if changed, err := w.isChanged(f, path); err != nil {
			return err
		} else if !changed {
			w.notes.Add(notes.NamedUnchanged, shown)
		}
	}
	path, err = filepath.EvalSymlinks(path)
	w.files = append(w.files, File{Path: shown, Named: true, Risk: max(secret.RiskOf(shown), secret.RiskOf(path))})
	return err
}

// locate returns the full path of name, with no symlink before its last part, and the path to show.
func (w *walker) locate(name string) (path, shown string, err error) {
	folder, base := filepath.Split(name)
	if !filepath.IsAbs(name) {
		folder = w.here + folder
	}
	if w.resolved[folder] == "" {
		if w.resolved[folder], err = filepath.EvalSymlinks(folder); err != nil {
			return "", "", err
		}
	}
	path = filepath.Join(w.resolved[folder], base)
	if !filepath.IsAbs(name) && !slices.Contains(strings.Split(name, "/"), "..") {
		return path, filepath.Clean(name), nil
	}
	shown, err = filepath.Rel(w.here, path)
	return path, shown, err
}

// glob walks the longest start of text that exists, so that app/[id]/*.ts finds a folder of that name.
func (w *walker) glob(ctx context.Context, text string) error {
	start := 0
	for i := range len(text) {
		if text[i] == '/' && exists(text[:i+1]) {
			start = i + 1
		}
	}
	pattern, err := glob.New("/" + text[start:])
	if err != nil {
		return fmt.Errorf("%s: no such file or folder, and as a glob, %w", notes.Name(text), err)
	}
	return w.walk(ctx, text[:start]+".", &search{text: text, Glob: pattern})
}

// search is a glob that a walk is to match.
type search struct {
	glob.Glob
	text    string
	matched bool
}

func (w *walker) walk(ctx context.Context, name string, only *search) error {
	path, shown, err := w.locate(withSlash(name))
	if err != nil {
		return err
	}
	path = withSlash(path)
	found, err := w.folderAt(ctx, path, path)
	if err != nil {
		return err
	}
	top := *found
	top.state = wanted // it was asked for by name
	d := &descent{walker: w, top: &top, shown: strings.TrimPrefix(shown+"/", "./"), only: only}
	if err := d.findChanges(); err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return notes.Unreadable(shown, err)
	}
	if err := d.descend(ctx, &top, entries); err != nil {
		return err
	}
	if only != nil && !only.matched && w.Changed == "" {
		return fmt.Errorf("%s matches no file, or only ignored ones; ** stands for any folders, as in '**/*.go'", notes.Name(only.text))
	}
	return nil
}
