// Package workspace judges the files that a model names, where no sandbox does.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/glob"
	"kumi/lib/input"
	"kumi/lib/secret"
)

// Folder is the one whose files a model may name.
type Folder struct {
	Dir string
	// Unfit says why it may name none. Desktop clients start their servers in / or in the home folder.
	Unfit error
}

// Open takes "" for the working directory.
func Open(given string) (Folder, error) {
	dir, err := filepath.Abs(given)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	folder, statErr := os.Stat(dir)
	if err != nil || statErr != nil || !folder.IsDir() {
		return Folder{}, exit.Errorf(exit.Usage, "%s is not a folder; give one with --workspace", cmp.Or(given, "the working directory"))
	}
	home, _ := os.UserHomeDir()
	for _, path := range append(dirs.Own(), home) {
		if path == "" {
			continue
		}
		if target, rest, err := resolve(path); err == nil {
			path = filepath.Join(target, rest)
		}
		for above := range dirs.Upwards(path) {
			if info, err := os.Stat(above); err == nil && os.SameFile(info, folder) { // by identity, as macOS ignores case
				return Folder{dir, fmt.Errorf("no files are served, since the workspace %s holds the user's home or kumi's own folders; "+
					"the user must start mcp-bridge serve with --workspace and a project's folder", dir)}, nil
			}
		}
	}
	return Folder{Dir: dir}, nil
}

// resolve follows the links in the longest start of a full path that exists. The rest is a glob, or yet to be made.
func resolve(path string) (target, rest string, err error) {
	end := len(path)
	for ; end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if _, err = os.Lstat(path[:end]); err == nil {
			break
		}
		if !errors.Is(err, os.ErrNotExist) { // a path that is too long in full may still open from the workspace
			return "", "", errors.Unwrap(err)
		}
	}
	target, err = filepath.EvalSymlinks(cmp.Or(path[:max(end, 0)], "/"))
	return target, path[max(end, 0):], err
}

// Locate returns where a full path leads, and refuses one that leads out.
func (w Folder) Locate(path string) (string, error) {
	if w.Unfit != nil {
		return "", w.Unfit
	}
	target, rest, err := resolve(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("it cannot be followed: %w", err)
	}
	if err != nil || !dirs.Within(w.Dir, target) || slices.Contains(strings.Split(rest, "/"), "..") {
		return "", fmt.Errorf("it leads out of the workspace; name something in %s", w.Dir)
	}
	return filepath.Join(target, rest), nil
}

// Admit refuses what pack's walk would not come upon, or would leave out as secret. A program takes
// a file that is named for the user's own wish, which it is not here.
func (w Folder) Admit(path string) error {
	if !filepath.IsAbs(path) {
		path = w.Dir + "/" + path // not cleaned: after a link, .. leads elsewhere
	}
	target, err := w.Locate(path)
	if err != nil {
		return err
	}
	if err := cmp.Or(w.hides(target), w.hides(filepath.Clean(path))); err != nil {
		return err
	}
	if isSecret(target, max(secret.RiskOf(target), secret.RiskOf(filepath.Clean(path)))) {
		return errors.New("it looks like a secret; go on without it")
	}
	return nil
}

// hides reads each .kumiignore on the way to path, from the root of its repository.
func (w Folder) hides(path string) error {
	if !dirs.Within(w.Dir, path) || path == w.Dir {
		return nil
	}
	top := cmp.Or(dirs.Repository(w.Dir), w.Dir)
	var rules *glob.Layer
	folder := strings.TrimSuffix(top, "/") + "/"
	for part := range strings.SplitSeq(path[len(folder):], "/") {
		content, _ := secret.Read(folder + ".kumiignore")
		rules = rules.Under(content, folder, true)
		here := folder + part
		folder = here + "/"
		if len(here) <= len(w.Dir) {
			continue
		}
		if strings.EqualFold(part, ".git") {
			return errors.New("it is in git's own folder; name the project's files")
		}
		if info, err := os.Stat(here); rules.Judge(here, err == nil && info.IsDir()) == glob.Ignored {
			return errors.New("the user has listed it in .kumiignore; go on without it")
		}
	}
	return nil
}

func isSecret(path string, risk secret.Risk) bool {
	content, err := secret.Read(path)
	if err != nil { // a folder or a glob, which the program walks, or a file that it cannot read either
		return errors.Is(err, os.ErrNotExist) && risk == secret.Certain && !glob.Looks(path)
	}
	if text, err := input.Decode(path, content); err == nil {
		content = []byte(text)
	}
	search := secret.Search{Risk: risk}
	search.Read(content, true)
	return search.Found || risk == secret.Certain
}
