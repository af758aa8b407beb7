package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/secret"
)

// repository is where a work tree keeps its own state, and what it shares with linked ones.
type repository struct{ top, own, common string }

const whyRepository = "the workspace's repository"

func readLine(file string) string {
	content, _ := secret.Read(file)
	return strings.TrimSpace(string(content))
}

func relativeTo(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return folder + "/" + path
}

func (p *Plan) repositoryAt(top string) repository {
	own := filepath.Join(top, ".git")
	if pointer, found := strings.CutPrefix(readLine(own), "gitdir:"); found {
		own = relativeTo(top, strings.TrimSpace(pointer))
	}
	r := repository{top: top, own: p.resolve(own).path}
	r.common = p.commonOf(r.own)
	return r
}

func (p *Plan) commonOf(own string) string {
	return p.resolve(relativeTo(own, readLine(own+"/commondir"))).path
}

// openRepository lets git work in a subfolder, a linked worktree and a submodule.
// It returns the rest of the work tree, if it has made that readable.
func (p *Plan) openRepository() (opened []string) {
	top := dirs.Repository(p.Workspace)
	if top == "" || top != p.Workspace && (p.isShared(top) || !isOwn(p.lstat(filepath.Join(top, ".git")).info)) {
		return nil
	}
	if !p.visible(top) || p.At(top).Why == "system" {
		p.add(Rule{Path: top, Access: Read, Why: whyRepository})
		opened = []string{top}
	}
	r := p.repositoryAt(top)
	isPlain := r.own == filepath.Join(top, ".git") && r.common == r.own
	if access := p.At(p.Workspace).Access; (isPlain || p.pointsBack(r)) && p.At(r.common).Access != Write && p.At(r.common).Access != access {
		p.add(Rule{Path: r.common, Access: access, Why: whyRepository})
	}
	return opened
}

// pointsBack reports whether a repository elsewhere names this work tree as its own. A .git file alone proves nothing.
func (p *Plan) pointsBack(r repository) bool {
	if p.isUntrusted(r.own) || p.isShared(r.common) || !p.resolve(r.common+"/objects").isDir() {
		return false
	}
	if r.common != r.own {
		return filepath.Dir(r.own) == r.common+"/worktrees" &&
			p.resolve(filepath.Dir(relativeTo(r.own, readLine(r.own+"/gitdir")))).path == r.top
	}
	tree := p.gitConfig("--file", r.own+"/config").last("core.worktree")
	return tree != "" && p.resolve(relativeTo(r.own, tree)).path == r.top
}

func (p *Plan) guardRepository(top string) error {
	r := p.repositoryAt(top)
	if at := p.resolve(filepath.Join(top, ".git")); at.isDir() {
		p.fixLinks(at)
	} else {
		p.protect(filepath.Join(top, ".git"), asNothing)
	}
	// With a HEAD, git would take the work tree itself for a repository, and read its file config.
	p.forbid(filepath.Join(top, "HEAD"))
	if r.own != r.common && filepath.Dir(r.own) != r.common+"/worktrees" {
		return errors.Join(p.guardGitFolder(r.own, top), p.guardGitFolder(r.common, top))
	}
	return p.guardGitFolder(r.common, top)
}

func (p *Plan) guardGitFolder(folder, top string) error {
	if !p.visible(folder) || !p.resolve(folder).isDir() {
		return nil
	}
	settings, err := secret.Read(folder + "/config")
	if errors.Is(err, fs.ErrPermission) && p.writable(folder) {
		return fmt.Errorf("%w; make it readable, so that what it runs can be protected", err)
	}
	p.withoutCredentials(folder + "/config")
	if !p.writable(folder) {
		return nil
	}
	p.guarded[folder] = true
	p.protect(folder+"/config", asFile)
	p.protect(folder+"/hooks", asFolder)
	p.protectHooks(folder + "/hooks")
	p.forbid(folder + "/commondir")
	p.protect(folder+"/commondir", asNothing)
	perTree := asNothing
	if bytes.Contains(bytes.ToLower(settings), []byte("worktreeconfig")) {
		perTree = asFile
	}
	p.protect(folder+"/config.worktree", perTree)
	p.protectNamed(p.git, top)
	p.protectNamedIn(folder+"/config", top)
	p.protectNamedIn(folder+"/config.worktree", top)
	trees, _ := os.ReadDir(folder + "/worktrees")
	for _, tree := range trees {
		own := folder + "/worktrees/" + tree.Name()
		p.guarded[own] = true
		p.protect(own+"/commondir", asNothing)
		p.protect(own+"/gitdir", asNothing)
		p.protect(own+"/config.worktree", perTree)
		p.protectNamedIn(own+"/config.worktree", top)
		if err := p.guardModules(own+"/modules", top); err != nil {
			return err
		}
	}
	return p.guardModules(folder+"/modules", top)
}

func (p *Plan) guardModules(folder, top string) (err error) {
	for _, module := range p.modulesIn(folder) {
		err = errors.Join(err, p.guardGitFolder(module, top))
	}
	return err
}

// modulesIn returns the git folders of submodules. It descends, because a name may have slashes.
func (p *Plan) modulesIn(folder string) (modules []string) {
	if at := p.lstat(folder); at.err != nil || at.target != "" {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		inner := folder + "/" + entry.Name()
		isFile := func(name string) bool { return p.lstat(inner+name).err == nil && !p.lstat(inner+name).info.IsDir() }
		if entry.IsDir() && (isFile("/config") || isFile("/HEAD")) {
			modules = append(modules, inner)
		} else if entry.IsDir() {
			modules = append(modules, p.modulesIn(inner)...)
		}
	}
	return modules
}

// protectHooks follows the hooks that are links to scripts in the work tree.
func (p *Plan) protectHooks(folder string) {
	hooks, _ := os.ReadDir(folder)
	for _, hook := range hooks {
		if hook.Type()&fs.ModeSymlink != 0 {
			p.protect(folder+"/"+hook.Name(), asFile)
		}
	}
}

// protectNamedIn asks git only about a file that may name others.
func (p *Plan) protectNamedIn(file, top string) {
	content, _ := secret.Read(file)
	if content = bytes.ToLower(content); bytes.Contains(content, []byte("include")) || bytes.Contains(content, []byte("hookspath")) || bytes.Contains(content, []byte("fsmonitor")) {
		p.protectNamed(p.gitConfig("--file", file), top)
	}
}

func (p *Plan) protectNamed(settings gitSettings, top string) {
	for _, setting := range settings {
		path := p.expand(setting.value)
		switch {
		case path == "":
		case setting.key == "core.hookspath":
			if !filepath.IsAbs(path) && !slices.Contains(p.treeHooks, path) {
				p.treeHooks = append(p.treeHooks, path)
			}
			p.protect(relativeTo(top, path), asFolder)
			p.protectHooks(relativeTo(top, path))
		case setting.key == "core.fsmonitor":
			p.protect(relativeTo(top, path), asNothing)
		case strings.HasPrefix(setting.key, "include") && strings.HasSuffix(setting.key, ".path"):
			included := relativeTo(filepath.Dir(setting.file), path)
			p.withoutCredentials(included)
			p.protect(included, asFile)
		}
	}
}

func (p *Plan) expand(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(p.home, rest)
	}
	return path
}
