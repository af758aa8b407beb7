package plan

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/term"
)

// harmless are the settings of git's that run nothing, and name no other file or host for git status to reach.
var harmless = map[string][]string{
	"core": {
		"repositoryformatversion", "filemode", "bare", "logallrefupdates", "ignorecase", "precomposeunicode", "symlinks", "autocrlf", "eol", "safecrlf",
		"quotepath", "longpaths", "sparsecheckout", "sparsecheckoutcone", "untrackedcache", "sharedrepository",
	},
	"extensions": {"objectformat", "refstorage", "worktreeconfig", "relativeworktrees"},
	"remote":     {"url", "pushurl", "fetch", "push", "mirror", "tagopt", "prune", "gh-resolved"},
	"branch":     {"remote", "pushremote", "merge", "rebase", "description", "vscode-merge-base"},
	"submodule":  {"url", "active", "branch"},
	"user":       {"name", "email", "signingkey"},
	"commit":     {"gpgsign"},
	"tag":        {"gpgsign"},
	"init":       {"defaultbranch"},
	"pull":       {"rebase", "ff"},
	"push":       {"default", "autosetupremote"},
	"gc":         {"auto"},
	"index":      {"sparse"},
	"lfs":        {"repositoryformatversion"},
}

// settingsLine matches a line that git can read in only one way: empty, a comment, a section's head, or a setting that does not go on.
var settingsLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A[ \t]*(?:[#;][^\r\n\\]*|\[([A-Za-z]+)(?: "[^"\\\x00-\x1f]*")?\]|([A-Za-z-]+)[ \t]*(?:=[ \t]*([^\x00-\x1f]*[^\\\x00-\x1f])?)?)?\r?\n?\z`)
})

// harmlessPart returns the lines of git's settings that are known to be harmless.
func harmlessPart(settings string, isOwnTree func(path string) bool) string {
	var kept strings.Builder
	section := ""
	for line := range strings.Lines(settings) {
		parts := settingsLine().FindStringSubmatch(line)
		if parts == nil {
			if strings.Contains(line, "[") {
				section = ""
			}
			continue
		}
		if parts[1] != "" {
			section = strings.ToLower(parts[1])
		}
		if key := strings.ToLower(parts[2]); key == "" || slices.Contains(harmless[section], key) || section == "core" && key == "worktree" && isOwnTree(parts[3]) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// disarm leaves a git folder with harmless settings, and no hooks.
func (w *patrol) disarm(folder string) {
	for _, name := range []string{"config", "config.worktree"} {
		if w.lstat(folder+"/"+name).err != nil {
			continue
		}
		settings, isWhole := readIn(folder, name)
		// A submodule's settings name its work tree. With any other, a checkout would write there.
		kept := harmlessPart(settings, func(path string) bool {
			top := w.resolve(relativeTo(folder, path)).path
			isOwn := !strings.ContainsAny(path, `"\#;`) && path == strings.TrimSpace(path) && w.writable(top) && w.repositoryAt(top).own == folder
			if isOwn {
				w.workTree(top)
			}
			return isOwn
		})
		if kept != settings || !isWhole {
			w.setAside(folder, name, []byte(kept))
		}
	}
	hooks, err := os.ReadDir(folder + "/hooks")
	if w.lstat(folder+"/hooks").target != "" || errors.Is(err, fs.ErrPermission) ||
		slices.ContainsFunc(hooks, func(hook fs.DirEntry) bool { return !strings.HasSuffix(hook.Name(), ".sample") }) {
		w.setAside(folder, "hooks", nil)
	}
}

// enter opens a folder by a path that has no links. A running command could else swap in one to a protected folder.
func enter(folder string) (descriptor int, err error) {
	descriptor, err = unix.Open("/", toEnter|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	for part := range strings.FieldsFuncSeq(folder, func(r rune) bool { return r == '/' }) {
		if above := descriptor; err == nil {
			descriptor, err = unix.Openat(above, part, toEnter|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
			_ = unix.Close(above)
		}
	}
	return descriptor, err
}

// giveBack lets its owner list and change a folder, which a command may have closed.
func giveBack(folder int) bool {
	var stat unix.Stat_t
	return unix.Fstat(folder, &stat) == nil && stat.Mode&0o700 != 0o700 &&
		unix.Fchmodat(folder, ".", uint32(stat.Mode&0o7777|0o700), 0) == nil //nolint:unconvert // macOS has another type
}

func reopen(folder string) bool {
	inside, err := enter(folder)
	if err != nil {
		return false
	}
	defer unix.Close(inside)
	return giveBack(inside)
}

// readIn reads nothing through a link, since what it returns may be written where the command can read it.
func readIn(folder, name string) (content string, isWhole bool) {
	const most = 1 << 20
	inside, err := enter(folder)
	if err != nil {
		return "", false
	}
	defer unix.Close(inside)
	descriptor, err := unix.Openat(inside, name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	file := os.NewFile(uintptr(descriptor), name)
	defer file.Close()
	read, err := io.ReadAll(io.NewSectionReader(file, 0, most))
	return string(read), err == nil && len(read) < most
}

// setAside leaves alone what a rule protects.
func (w *patrol) setAside(folder, name string, instead []byte) {
	if w.writable(folder + "/" + name) {
		setAside(folder, name, instead)
	}
}

// unlink is for a link, which git might follow under any other name too.
func unlink(link, target string) {
	inside, err := enter(filepath.Dir(link))
	if err == nil {
		defer unix.Close(inside)
		giveBack(inside)
		err = unix.Unlinkat(inside, filepath.Base(link), 0)
	}
	if err == nil {
		term.Warn("%s was a new link, through which git would write to %s; it is removed", link, target)
	} else if !errors.Is(err, fs.ErrNotExist) {
		term.Warn("%s is a new link, through which git would write to %s, and cannot be removed: %v; remove it", link, target, err)
	}
}

// setAside renames what could run code, since it may be the user's, and puts any content in its place.
func setAside(folder, name string, instead []byte) {
	aside := fmt.Sprintf("%s.blocked-%d", name, time.Now().UnixNano())
	inside, err := enter(folder)
	if err == nil {
		defer unix.Close(inside)
		giveBack(inside)
		err = unix.Renameat(inside, name, inside, aside)
	}
	if path := strings.TrimSuffix(folder, "/") + "/" + name; err == nil {
		term.Warn("%s could run code outside the sandbox, and was changed while it ran; it is now %s", path, aside)
	} else if !errors.Is(err, fs.ErrNotExist) {
		term.Warn("%s could run code outside the sandbox, and cannot be moved: %v; remove it", path, err)
	}
	if err == nil && len(instead) > 0 {
		if made, err := unix.Openat(inside, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o644); err == nil {
			_, _ = unix.Write(made, instead)
			_ = unix.Close(made)
		}
	}
}
