// Package git asks git what only it knows: its settings, the tracked files and the changed ones.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/exit"
)

// run returns the NUL-separated fields that git prints in folder.
func run(ctx context.Context, folder string, args ...string) ([]string, error) {
	// A repository's settings may name a monitor, which is a program, and reading a tree must not start one.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", folder, "-c", "core.fsmonitor=false"}, args...)...)
	// In a hook these are set, and would stand for every repository in the tree.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}), "GIT_OPTIONAL_LOCKS=0")
	output, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		if len(failed.Stderr) == 0 && failed.ExitCode() == 1 {
			return nil, nil // no such setting or commit
		}
		said, _, _ := bytes.Cut(failed.Stderr, []byte("\n"))
		err = fmt.Errorf("git fails in %s: %s", folder, cmp.Or(string(said), failed.Error()))
	}
	if err != nil || len(output) == 0 {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00"), nil
}

// Settings are those that bear on what is ignored.
type Settings struct {
	ExcludesFile string
	IgnoreCase   bool
}

// SettingsIn returns the settings that hold in folder. Without git they are its defaults.
func SettingsIn(ctx context.Context, folder string) (Settings, error) {
	settings := Settings{ExcludesFile: filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), dirs.Expand("~/.config")), "git/ignore")}
	fields, err := run(ctx, folder, "config", "-z", "--get-regexp", `^core\.(excludesfile|ignorecase)$`)
	if errors.Is(err, exec.ErrNotFound) {
		return settings, nil
	}
	for _, field := range fields {
		name, value, hasValue := strings.Cut(field, "\n")
		switch name {
		case "core.ignorecase":
			settings.IgnoreCase = !hasValue || !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
		default:
			settings.ExcludesFile = dirs.From(folder, dirs.Expand(value))
		}
	}
	return settings, err
}

// Paths are sorted, and lead from the root of a work tree.
type Paths []string

// Has reports whether path is among them.
func (p Paths) Has(path string) bool {
	_, found := slices.BinarySearch(p, path)
	return found
}

// Below returns those that start with prefix.
func (p Paths) Below(prefix string) Paths {
	start, _ := slices.BinarySearch(p, prefix)
	count, _ := slices.BinarySearchFunc(p[start:], prefix, func(path, prefix string) int {
		if strings.HasPrefix(path, prefix) {
			return -1
		}
		return 1
	})
	return p[start : start+count]
}

// Tracked returns the files in the index.
func Tracked(ctx context.Context, root string) (Paths, error) {
	own, _ := dirs.Git(root)
	if _, err := os.Stat(filepath.Join(own, "index")); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return run(ctx, root, "ls-files", "-z", "--cached")
}

// Commit returns the hash of the commit that ref names, or nothing.
func Commit(ctx context.Context, folder, ref string) (string, error) {
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "^") {
		return "", nil
	}
	hash, err := run(ctx, folder, "rev-parse", "--quiet", "--verify", ref+"^{commit}")
	if errors.Is(err, exec.ErrNotFound) {
		return "", exit.Errorf(exit.Missing, "--changed needs git, which is not on PATH; install it")
	}
	return strings.TrimSpace(strings.Join(hash, "")), err
}

// Changed returns the paths at which the work tree differs from ref, untracked files among them.
func Changed(ctx context.Context, root, ref string) (Paths, error) {
	commit, err := Commit(ctx, root, ref)
	if err != nil {
		return nil, err
	}
	tracked := []string{"-c", "diff.autoRefreshIndex=true", "diff", "-z", "--name-only", "--no-renames", commit, "--"}
	if commit == "" {
		if ref != "HEAD" {
			return nil, exit.Errorf(exit.Usage, "%.60q is not a commit; give --changed one branch, tag or hash", ref)
		}
		tracked = []string{"ls-files", "-z", "--cached"} // before the first commit, all is new
	}
	changed, err := run(ctx, root, tracked...)
	if err != nil {
		return nil, err
	}
	untracked, err := run(ctx, root, "ls-files", "-z", "--others", "--exclude-standard")
	for _, path := range untracked {
		changed = append(changed, strings.TrimSuffix(path, "/"))
	}
	slices.Sort(changed)
	return slices.Compact(changed), err
}
