package vault

import (
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"kumi/lib/dirs"
	"kumi/lib/glob"
	"kumi/lib/term"
)

// packages holds thousands of READMEs that are nobody's notes.
const packages = "node_modules"

func isHidden(file string) bool {
	name := file[strings.LastIndexByte(file, '/')+1:]
	// Office keeps its lock beside an open document, under such a name.
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == packages
}

// Shows reports whether a file or folder is part of the wiki: neither it nor a folder above it is hidden or ignored.
func (v *Vault) Shows(file string, isFolder bool) bool {
	return !isHidden(file) && v.ignore.in(file[:strings.LastIndexByte(file, '/')+1]).shows(file, isFolder)
}

// ignore has the rules of each folder that was asked about.
type ignore struct {
	dir      string
	gitRules bool
	// folders holds a func() *rules for each. A search asks about every file from all cores, which a mutex would slow.
	folders sync.Map
}

// rules are those that hold in one folder. They judge full paths.
type rules struct {
	dir       string
	kumi, git *glob.Layer
	hidesAll  bool
}

func newIgnore(dir string, gitRules bool) *ignore {
	return &ignore{dir: strings.TrimSuffix(dir, "/") + "/", gitRules: gitRules}
}

func (r *rules) shows(file string, isFolder bool) bool {
	if r.hidesAll || r.kumi == nil && r.git == nil {
		return !r.hidesAll
	}
	verdict := r.kumi.Judge(r.dir+file, isFolder)
	if verdict == glob.Unmatched {
		verdict = r.git.Judge(r.dir+file, isFolder)
	}
	return verdict != glob.Ignored
}

// in takes a folder that is empty or ends in a slash.
func (g *ignore) in(folder string) *rules {
	known, found := g.folders.Load(folder)
	if !found {
		known, _ = g.folders.LoadOrStore(folder, sync.OnceValue(func() *rules { return g.find(folder) }))
	}
	return known.(func() *rules)()
}

func (g *ignore) find(folder string) *rules {
	var r rules
	if name := strings.TrimSuffix(folder, "/"); name == "" {
		r = g.above()
	} else {
		r = *g.in(name[:strings.LastIndexByte(name, '/')+1])
		r.hidesAll = isHidden(name) || !r.shows(name, true)
	}
	if !r.hidesAll {
		g.read(&r, g.dir+folder)
	}
	return &r
}

// above returns the rules from the repository's root down, or with none from the working directory down, as pack has them.
func (g *ignore) above() rules {
	r := rules{dir: g.dir}
	if !g.gitRules {
		return r
	}
	top := dirs.Repository(filepath.Clean(g.dir))
	if top == "" {
		top, _ = syscall.Getwd() // which has no symlink in it
	}
	if top = strings.TrimSuffix(top, "/") + "/"; strings.HasPrefix(g.dir, top) {
		for end := len(top); end < len(g.dir); end += strings.IndexByte(g.dir[end:], '/') + 1 {
			g.read(&r, g.dir[:end])
		}
	}
	return r
}

// read adds a folder's own rules. If they cannot be read, nothing there is shown.
func (g *ignore) read(r *rules, folder string) {
	var err error
	if r.kumi, err = r.kumi.Read(folder+".kumiignore", folder, false); err == nil && g.gitRules {
		r.git, err = r.git.Read(folder+".gitignore", folder, false)
	}
	if err != nil {
		r.hidesAll = true
		term.Warn("skipped %s: %v", folder, err)
	}
}
