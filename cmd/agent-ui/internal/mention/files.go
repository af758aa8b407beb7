// Package mention completes and reads the @files in a message.
package mention

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/editor"
)

// Past these, the files that were found so far are searched, and any other is reached by its folder.
const (
	maxFiles = 200_000
	maxTime  = 3 * time.Second
)

// Index holds the files and folders below the working directory that no ignore file rules out.
type Index struct{ paths, lower []string }

// Read asks git, also outside a repository. With no git the index is empty.
func Read(ctx context.Context) *Index {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	index := &Index{}
	// The monitor is a program that the repository names, and a model may have made the repository.
	cmd := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if here, _ := os.Getwd(); dirs.Repository(here) == "" {
		empty, err := os.MkdirTemp("", "kumi-")
		if err != nil {
			return index
		}
		defer os.RemoveAll(empty)
		_ = exec.CommandContext(ctx, "git", "--git-dir", empty, "init", "--bare", "--template=").Run()
		cmd.Env = append(cmd.Environ(), "GIT_DIR="+empty, "GIT_WORK_TREE="+here)
	}
	listed, err := cmd.StdoutPipe()
	if errors.Join(err, cmd.Start()) != nil {
		return index
	}
	seen := map[string]bool{"./": true}
	for names := bufio.NewReader(listed); len(index.paths) < maxFiles; {
		name, err := names.ReadString(0)
		if err != nil {
			break
		}
		for name = strings.TrimSuffix(name, "\x00"); !seen[name]; name = path.Dir(strings.TrimSuffix(name, "/")) + "/" {
			seen[name] = true
			index.paths, index.lower = append(index.paths, name), append(index.lower, strings.ToLower(name))
		}
	}
	cancel()
	_ = cmd.Wait()
	return index
}

// Match returns the best paths for what is typed. Where the index has none, or the
// path starts outside it, they are those in the folder that is typed.
func (x *Index) Match(typed string, most int) []string {
	type match struct {
		path string
		rank int
	}
	var matches []match
	lower := strings.ToLower(typed)
	for i, name := range x.lower {
		if rank := rank(name, lower); rank >= 0 {
			matches = append(matches, match{x.paths[i], rank<<16 + len(name)})
		}
	}
	if len(matches) == 0 || strings.HasPrefix(typed, "/") || strings.HasPrefix(typed, "./") {
		return inFolder(typed, most)
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.path, b.path)) })
	var paths []string
	for _, match := range matches[:min(most, len(matches))] {
		paths = append(paths, match.path)
	}
	return paths
}

// rank is lower for a better match, and below 0 for none.
func rank(name, typed string) int {
	rest, starts := strings.CutPrefix(name, typed)
	switch {
	case starts && rest == "" && strings.HasSuffix(name, "/"):
		return -1
	case starts && !strings.Contains(strings.TrimSuffix(rest, "/"), "/"):
		return 0
	case strings.HasPrefix(path.Base(name), typed):
		return 1
	case strings.Contains(name, typed):
		return 2
	}
	for _, letter := range typed {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return -1
		}
	}
	return 3
}

func inFolder(typed string, most int) (paths []string) {
	dir, start := filepath.Split(typed)
	entries, _ := os.ReadDir(editor.Path(cmp.Or(dir, ".")))
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		if strings.HasPrefix(name, start) && (start != "" || name[0] != '.') && len(paths) < most {
			paths = append(paths, dir+name)
		}
	}
	return paths
}
