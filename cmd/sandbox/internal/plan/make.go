package plan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"syscall"

	"kumi/lib/confine"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/secret"
	"kumi/lib/sibling"
)

// Options are the user's choices.
type Options struct {
	confine.Openings
	// Dir is the working directory, and Workspace is by default the same.
	Dir, Workspace string
	ReadOnly       bool
	Sockets        []string
	// Keys names the variables that hold providers' keys, and PassEnv those to keep all the same.
	Keys, PassEnv []string
	// Proxy is the proxy's address as the command sees it, or "".
	Proxy string
	// Scratch is a folder for the command's home, on a system that cannot put another in the place of the user's.
	Scratch string
}

// Make looks at the machine as it is now.
func Make(options Options) (_ *Plan, err error) {
	p := &Plan{
		Options: options, Links: map[string]string{}, Files: map[string][]byte{}, Fixed: map[string]string{},
		rules: map[string]Rule{}, seen: map[string]entry{}, guarded: map[string]bool{},
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if p.Dir, err = syscall.Getwd(); err != nil {
		return nil, fmt.Errorf("cannot find the working directory: %w; change to one that exists", err)
	}
	rootsOwn := findRootsOwn()
	p.showSystem()
	roots, err := p.openNamed()
	if err != nil {
		return nil, err
	}
	// A private folder cannot be made in one of the user's, and where it is missing there is nothing to cover.
	maps.DeleteFunc(p.rules, func(path string, rule Rule) bool { return rule.Seen == nil && p.Around(path).Access.Visible() })
	settings := p.askGit()
	p.hideCredentials()
	p.forgetNeedlessReads()
	p.roots = slices.Concat(roots, p.openRepository())
	p.showToolchains()
	p.folders = loadFolders(p.openCache())
	p.found = p.scan(p.roots)
	p.folders.save()
	secrets := secret.Among(p.found.suspects)
	for _, path := range <-rootsOwn {
		p.hide(path, "for root alone")
	}
	p.git = <-settings
	if err := errors.Join(p.guard(secrets), p.showPrograms()); err != nil {
		return nil, err
	}
	p.supplySettings()
	for _, top := range p.found.repositories {
		p.standInForGit(p.repositoryAt(top))
	}
	p.setEnvironment()
	maps.DeleteFunc(p.Links, func(link, _ string) bool { return p.Around(link).Access.Visible() || p.rules[link].Access != Absent })
	return p, nil
}

// findHome returns the home folder, and the account's own where that is another.
func findHome() (home, accounts string) {
	if account, err := user.Current(); err == nil {
		accounts = account.HomeDir
	}
	if home = cmp.Or(os.Getenv("HOME"), accounts); !filepath.IsAbs(home) || filepath.Clean(home) == "/" {
		home = "/tmp/home"
	}
	return home, accounts
}

// openNamed opens what the flags name, and returns the folders among that.
func (p *Plan) openNamed() (roots []string, err error) {
	workspace := p.resolve(cmp.Or(p.Workspace, p.Dir))
	if p.Workspace = workspace.path; workspace.exists() && !workspace.isDir() {
		return nil, exit.Errorf(exit.Usage, "the workspace %s is not a folder; name the one that holds it", workspace.path)
	}
	p.untrusted = []string{workspace.path}
	if top := dirs.Repository(workspace.path); top != "" && !p.isShared(top) {
		p.untrusted = append(p.untrusted, top)
	}
	for _, folder := range p.Write {
		p.untrusted = append(p.untrusted, p.resolve(folder).path)
	}
	open := func(flag string, access Access, at place) {
		link := p.plantedLink(at)
		switch {
		case err != nil:
		case !at.exists():
			err = exit.Errorf(exit.Usage, "%s: %s: %w; name a path that exists", flag, at.path, cmp.Or(errors.Unwrap(at.err), at.err))
		case link != "" && at.path != p.Dir:
			err = exit.Errorf(exit.Usage, "%s: %s is a link that a confined command could have made; if you mean %s, name that", flag, link, at.path)
		case flag == "--socket" && at.info.Mode()&fs.ModeSocket == 0:
			err = exit.Errorf(exit.Usage, "--socket: %s is not a socket; use --read for a file", at.path)
		default:
			p.show(at, Rule{Access: access, Why: flag, named: true})
			if at.isDir() && !slices.Contains(roots, at.path) {
				roots = append(roots, at.path)
			}
		}
	}
	if p.ReadOnly {
		open("workspace", Read, workspace)
	} else {
		open("workspace", Write, workspace)
	}
	for _, path := range p.Write {
		open("--write", Write, p.resolve(path))
	}
	for _, path := range p.Read {
		open("--read", Read, p.resolve(path))
	}
	p.Sockets = slices.Clone(p.Sockets)
	for i, path := range p.Sockets {
		at := p.resolve(path)
		open("--socket", Read, at)
		p.Sockets[i] = at.path
	}
	// The shell's name for the working directory may lead through links.
	if spelt := p.resolve(os.Getenv("PWD")); spelt.path == p.Dir {
		maps.Copy(p.Links, spelt.links)
	}
	return roots, err
}

// forgetNeedlessReads keeps --read from taking the writing out of a part of the workspace.
func (p *Plan) forgetNeedlessReads() {
	for _, rule := range p.Rules() {
		if rule.Why == "--read" && rule.Seen.IsDir() && !rule.overrides && p.Around(rule.Path).Access == Write {
			delete(p.rules, rule.Path)
		}
	}
}

func (p *Plan) showPrograms() error {
	folder, err := sibling.Dir()
	if err != nil {
		return err
	}
	if p.isShared(folder) {
		if folder, err = os.Executable(); err != nil {
			return err
		}
	}
	at := p.resolve(folder)
	delete(p.rules, at.path)
	p.show(at, Rule{Access: Read, Why: "kumi's programs"})
	return nil
}
