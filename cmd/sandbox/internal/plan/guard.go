package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kumi/lib/dirs"
)

// autoRun is what editors, shells and other agents run from a project unasked.
var autoRun = []string{
	".vscode", ".idea", ".zed", ".devcontainer", ".claude", ".cursor", ".codex", ".gemini", ".mcp.json", ".envrc", ".exrc", ".nvim.lua", ".dir-locals.el",
	".husky", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml", ".hg/hgrc", ".jj/repo/config.toml",
}

const whyRuns = "runs code outside"

// mostRules keeps bubblewrap within its limit of arguments, and within a few seconds.
const mostRules = 1500

// guard hides the secrets in the opened folders, and protects what would run outside.
func (p *Plan) guard(secrets []string) error {
	for _, folder := range p.found.closed {
		if info := p.lstat(folder).info; info != nil && (isOwn(info) || info.Mode()&0o011 != 0) {
			if rule := p.rules[folder]; rule.named {
				return fmt.Errorf("%s cannot be listed, so its secret files cannot be found; make it readable", folder)
			}
			p.add(Rule{Path: folder, Access: Sealed, Why: "cannot be searched for secrets"})
		}
	}
	for _, file := range secrets {
		if at := p.resolve(file); at.exists() && p.At(at.path).Why != "system" {
			p.hide(at.path, "secret")
		}
	}
	for _, top := range p.found.repositories {
		if err := p.guardRepository(top); err != nil {
			return err
		}
	}
	for _, folder := range p.found.bare {
		if common := p.commonOf(folder); !p.guarded[common] {
			if err := p.guardGitFolder(common, folder); err != nil {
				return err
			}
		}
	}
	for _, folder := range p.found.projects {
		p.protect(folder+"/.kumi", asFolder)
	}
	for _, root := range p.roots {
		if p.writable(root) {
			p.protectProject(root)
			for _, name := range autoRun {
				p.protect(filepath.Join(root, name), asNothing)
			}
		}
	}
	if len(p.rules) > mostRules {
		return fmt.Errorf("%d paths would have to be hidden or protected, and at most %d can be; open a smaller folder", len(p.rules), mostRules)
	}
	return nil
}

// protectProject puts no placeholder where it would stand before the user's own .kumi further up.
func (p *Plan) protectProject(root string) {
	project, ifMissing := filepath.Join(root, ".kumi"), asFolder
	for above := range dirs.Upwards(filepath.Dir(root)) {
		if at := p.resolve(filepath.Join(above, ".kumi")); at.isDir() && !isPlaceholder(at.info) {
			ifMissing = asNothing
			p.forbid(project)
		}
	}
	p.protect(project, ifMissing)
}

// protect keeps a path from being written, or replaced.
func (p *Plan) protect(path string, ifMissing shape) {
	at := p.reserve(p.resolve(path), ifMissing)
	if at.exists() || ifMissing != asNothing {
		p.fixLinks(at)
	}
	if at.exists() && p.writable(at.path) {
		p.add(Rule{Path: at.path, Access: Read, Why: whyRuns})
	}
}

func (p *Plan) fixLinks(at place) {
	for link, target := range at.links {
		if p.Around(link).Access == Write {
			p.Fixed[link] = target
		}
	}
}

// forbid is for a path that must stay missing, where even an empty placeholder would do harm.
func (p *Plan) forbid(path string) {
	if errors.Is(p.lstat(path).err, fs.ErrNotExist) && p.writable(path) {
		p.Fixed[path] = ""
	}
}

// Restore puts a fixed path back as it was.
func (p *Plan) Restore(path string) {
	wanted := p.Fixed[path]
	_, err := os.Lstat(path)
	target, _ := os.Readlink(path)
	if errors.Is(err, fs.ErrNotExist) && wanted == "" || target == wanted && wanted != "" {
		return
	}
	setAside(filepath.Dir(path), filepath.Base(path), nil)
	if wanted != "" {
		_ = os.Symlink(wanted, path)
	}
}
