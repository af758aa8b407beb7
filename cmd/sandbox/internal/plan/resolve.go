package plan

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/dirs"
)

// mostLinks is the kernel's own limit.
const mostLinks = 40

// entry is what lstat said of a path.
type entry struct {
	info   fs.FileInfo
	target string
	err    error
}

func (p *Plan) lstat(path string) entry {
	found, known := p.seen[path]
	if !known {
		if found.info, found.err = os.Lstat(path); found.err == nil && found.info.Mode()&fs.ModeSymlink != 0 {
			found.target, found.err = os.Readlink(path)
		}
		p.seen[path] = found
	}
	return found
}

// place is where a path leads.
type place struct {
	entry
	path string
	// links holds the symlinks that were followed.
	links map[string]string
	// missing is the first part of path that could not be found.
	missing string
}

func (at place) exists() bool { return at.err == nil }
func (at place) isDir() bool  { return at.exists() && at.info.IsDir() }

// resolve is filepath.EvalSymlinks that also tells the way, and where it ended.
func (p *Plan) resolve(path string) place {
	if !filepath.IsAbs(path) {
		path = p.Dir + "/" + path
	}
	at := place{path: "/", links: map[string]string{}}
	for parts, followed := strings.Split(path, "/"), 0; len(parts) > 0; {
		next := filepath.Join(at.path, parts[0])
		at.entry, parts = p.lstat(next), parts[1:]
		switch {
		case at.err != nil:
			at.missing, at.path = next, filepath.Join(next, filepath.Join(parts...))
			return at
		case at.target == "":
			at.path = next
		case followed == mostLinks:
			at.err = syscall.ELOOP
			return at
		default:
			at.links[next], followed = at.target, followed+1
			if parts = append(strings.Split(at.target, "/"), parts...); filepath.IsAbs(at.target) {
				at.path = "/"
			}
		}
	}
	return at
}

// plantedLink returns a link on the way that a confined command may have made.
func (p *Plan) plantedLink(at place) string {
	for _, link := range slices.Sorted(maps.Keys(at.links)) {
		if p.isUntrusted(link) || p.wasInWorkspace(link) {
			return link
		}
	}
	return ""
}

// isUntrusted leaves out what stays hidden in a writable folder: a home below it, or a home's dotted names.
func (p *Plan) isUntrusted(path string) bool {
	return slices.ContainsFunc(p.untrusted, func(folder string) bool {
		if within(p.home, folder) && (within(path, p.home) && folder != p.home || strings.HasPrefix(path, p.home+"/.") && !within(path, p.home+"/.git")) {
			return false
		}
		return within(path, folder) && (folder != "/" || p.At(path).Why != "system" && filepath.Dir(path) != "/")
	})
}

// wasInWorkspace knows other sandboxes' workspaces by their caches.
func (p *Plan) wasInWorkspace(path string) bool {
	for folder := range dirs.Upwards(filepath.Dir(path)) {
		if p.isShared(folder) {
			break
		}
		if p.lstat(cacheOf(folder)).err == nil {
			return true
		}
	}
	return false
}

// show adds a rule for a place, and the links that lead to it.
func (p *Plan) show(at place, rule Rule) {
	rule.Path = at.path
	p.add(rule)
	maps.Copy(p.Links, at.links)
}

// programFolders are where only the system's packages put programs.
var programFolders = []string{"/usr", "/bin", "/sbin", "/opt", "/nix/store", "/gnu/store", "/home/linuxbrew/.linuxbrew"}

// Program finds a program that is to run unconfined. It takes from PATH only the
// system's folders: any other, such as a virtualenv's, may have been some sandbox's workspace.
func (p *Plan) Program(name string) string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		at := p.resolve(folder + "/" + name)
		if at.exists() && at.info.Mode().IsRegular() && at.info.Mode()&0o111 != 0 &&
			slices.ContainsFunc(programFolders, func(system string) bool { return within(at.path, system) && !p.mayRewrite(at, system) }) {
			return at.path
		}
	}
	return ""
}

// mayRewrite is false for a writable folder above the system's, whose own rule keeps it read-only.
func (p *Plan) mayRewrite(at place, system string) bool {
	return slices.ContainsFunc(p.untrusted, func(folder string) bool {
		return folder != "/" && (within(at.path, folder) && within(folder, system) ||
			slices.ContainsFunc(slices.Collect(maps.Keys(at.links)), func(link string) bool { return within(link, folder) }))
	})
}
