// Package mention completes and reads the @files in a message.
package mention

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/editor"
	"kumi/lib/files"
	"kumi/lib/glob"
)

// Past these, the files that were found so far are searched, and any other is reached by its folder.
const (
	maxFiles = 200_000
	maxTime  = 3 * time.Second
)

const maxRules = 1 << 20

// Index holds the files and folders below the working directory that no ignore file rules out.
type Index struct{ paths, lower []string }

// folder is one that is yet to be read, and the rules that hold above it.
type folder struct {
	path      string
	git, kumi *glob.Layer
}

func (f folder) withOwnRules() folder {
	return folder{f.path, under(f.git, f.path, ".gitignore"), under(f.kumi, f.path, ".kumiignore")}
}

func under(rules *glob.Layer, folder, name string) *glob.Layer {
	content, _ := files.ReadPlain(folder+name, maxRules) // most folders have none
	return rules.Under(content, folder, false)
}

// top returns the working directory, under the rules of its repository.
func top(here string) (f folder) {
	if root := dirs.Repository(here); root != "" {
		f.git = under(nil, root+"/", ".git/info/exclude")
		for _, dir := range slices.Backward(slices.Collect(dirs.Upwards(here))[1:]) {
			if f.path = dir + "/"; len(dir) >= len(root) {
				f = f.withOwnRules()
			}
		}
	}
	f.path = strings.TrimSuffix(here, "/") + "/"
	return f
}

// Read goes breadth first, so that what a huge tree loses to the limits is its deepest files.
func Read() *Index {
	here, _ := os.Getwd()
	index, start, began := &Index{}, top(here), time.Now()
	for queue := []folder{start}; len(queue) > 0 && len(index.paths) < maxFiles && time.Since(began) < maxTime; queue = queue[1:] {
		in := queue[0].withOwnRules()
		entries, _ := os.ReadDir(in.path)
		for _, entry := range entries {
			full := in.path + entry.Name()
			verdict := in.kumi.Judge(full, entry.IsDir())
			if verdict == glob.Unmatched {
				verdict = in.git.Judge(full, entry.IsDir())
			}
			if verdict == glob.Ignored || entry.Name() == ".git" {
				continue
			}
			if entry.IsDir() {
				full += "/"
				queue = append(queue, folder{full, in.git, in.kumi})
			}
			name := full[len(start.path):]
			index.paths, index.lower = append(index.paths, name), append(index.lower, strings.ToLower(name))
		}
	}
	return index
}

// Match returns the best paths for what is typed. For a folder that the index
// lacks, or a path that may start outside it, they are those in that folder.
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
	if start, _, inside := strings.Cut(typed, "/"); inside && (len(matches) == 0 || start == "" || start == "." || start == ".." || start == "~") {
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
