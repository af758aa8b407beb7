package plan

import (
	"bytes"
	"path/filepath"
	"strings"

	"kumi/lib/gitindex"
	"kumi/lib/secret"
)

const mostStandIn = 16 << 20

// keepAsIndexed has git read a hidden file as whatever the index holds, and refuse one that it does not hold.
const keepAsIndexed = "\n[filter \"hidden-by-sandbox\"]\n\tclean = git cat-file blob :0:%f\n\tsmudge = cat\n\trequired = true\n"

// standInForGit keeps git from taking a stand-in for a change.
func (p *Plan) standInForGit(r repository) {
	var covered []Rule
	for _, rule := range p.Rules() {
		if rule.Access > Read && rule.Path != r.top && within(rule.Path, r.top) && !within(rule.Path, r.common) && p.Around(rule.Path).Access.Visible() {
			covered = append(covered, rule)
		}
	}
	// Placeholders are made in the repository, and a planted .git may name any folder as that.
	isOpened := p.isUntrusted(r.common) || p.rules[r.common].Why == whyRepository
	if len(covered) == 0 || !isOpened || !p.visible(r.common) || !p.resolve(r.common).isDir() {
		return
	}
	sizes := p.indexedSizes(r, covered)
	var attributes, excluded string
	for _, rule := range covered {
		size, isTracked := sizes[rule.Path]
		pattern := patternFor(rule.Path, r.top)
		if excluded += pattern + "\n"; rule.Content == nil {
			if isTracked && p.writable(r.common) { // git would commit what the folder holds as deleted
				p.add(Rule{Path: r.common, Access: Read, Why: "tracks files in a hidden folder"})
			}
			continue
		}
		attributes += `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(pattern) + `" `
		// Where nothing can be committed, the user's change is shown, without its text: a commit outside would take it in.
		if isTracked && !p.writable(r.common) && !secret.IsStaged(r.top, rule.Path) {
			attributes += "-diff\n"
			continue
		}
		attributes += "filter=hidden-by-sandbox -text -ident\n"
		// Git takes a file of another size for changed, without asking the filter.
		if content := rule.Content(); size > 0 && size < mostStandIn && (rule.Access == Hidden || len(content) < size) {
			content = append(content, bytes.Repeat([]byte("\n"), size)...)[:size]
			rule.Content = func() []byte { return content }
			p.add(rule)
		}
	}
	if !p.writable(r.common) && len(sizes) == 0 {
		return
	}
	if attributes != "" {
		p.amend(r.common+"/config", keepAsIndexed)
		p.amend(r.common+"/info/attributes", "\n"+attributes)
	}
	if p.writable(r.common) {
		p.amend(r.common+"/info/exclude", "\n"+excluded)
	}
}

// patternFor spells a path as .gitignore does.
func patternFor(file, top string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, ` `, `\ `, "\n", "?", "\r", "?").Replace(file[len(strings.TrimSuffix(top, "/")):])
}

// amend shows one of git's files with more at its end.
func (p *Plan) amend(path, more string) {
	if !p.visible(filepath.Dir(path)) || p.resolve(path).path != path {
		return
	}
	if folder := filepath.Dir(path); !p.resolve(folder).exists() {
		p.placeHolder(folder, asFolder)
	}
	if p.placeHolder(path, asFile); p.lstat(path).err != nil || !p.lstat(path).info.Mode().IsRegular() {
		return
	}
	before := p.rules[path].Content
	if before == nil {
		before = func() []byte {
			content := readPlain(path)
			if filepath.Base(path) == "config" {
				return stripped(content)
			}
			return content
		}
	}
	p.add(Rule{Path: path, Access: Amended, Why: "keeps hidden files out of commits", Content: func() []byte { return append(before(), more...) }})
}

// indexedSizes has an entry for each covered file that git tracks, and each such folder in which it tracks any.
func (p *Plan) indexedSizes(r repository, covered []Rule) map[string]int {
	hashSize := 20
	if settings, _ := secret.Read(r.common + "/config"); bytes.Contains(settings, []byte("= sha256")) {
		hashSize = 32
	}
	sizes := map[string]int{}
	prefix := strings.TrimSuffix(r.top, "/") + "/"
	gitindex.Each(readIndex(r.own+"/index"), hashSize, func(entry gitindex.Entry) {
		name := entry.Name
		for _, rule := range covered {
			if path := rule.Path[len(prefix):]; len(name) >= len(path) && string(name[:len(path)]) == path && (len(name) == len(path) || name[len(path)] == '/') {
				sizes[rule.Path] = entry.Size()
			}
		}
	})
	return sizes
}
