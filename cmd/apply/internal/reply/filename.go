package reply

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// extensions tell a file that is not there, such as b.py, from a name in code, such as os.path.
const extensions = " adoc asm astro bash bat c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cu cxx dart el elm env erl ex exs fish fs " +
	"gd glsl go gql gradle graphql groovy h hcl hh hpp hs htm html ini ipynb java jl js json jsonc jsx kt kts less lisp lock lua m md mdx mjs mk " +
	"ml mli mm mod mts nim nix php pl pm prisma properties proto ps1 py pyi r rb rs rst sass scala scm scss sh sol sql svelte svg sum swift " +
	"tcl tex tf tmpl toml ts tsv tsx txt v vb vim vue xml yaml yml zig zsh "

var (
	plainNames = []string{"Makefile", "Dockerfile", "Containerfile", "Gemfile", "Rakefile", "Procfile", "Justfile", "Jenkinsfile", "LICENSE", "README"}
	notFiles   = []string{"node.js", "vue.js", "next.js", "nuxt.js", "react.js", "express.js", "three.js", "process.env"}
)

// isFile reports whether name is a file, or is plainly the name of one.
func (p *parser) isFile(name string) bool {
	stem, rest, _ := strings.Cut(path.Base(name), ".")
	isDotFile := stem == "" && rest != "" && unicode.IsLower(rune(rest[0]))
	if slices.Contains(plainNames, stem) || isDotFile && !strings.Contains(extensions, " "+rest+" ") || name == ".env" || p.known(name) {
		return true
	}
	extension := path.Ext(name)
	if len(extension) < 2 || extension == name || slices.Contains(notFiles, strings.ToLower(name)) {
		return false
	}
	return strings.Contains(extensions, " "+strings.ToLower(extension[1:])+" ") || extension == path.Ext(p.path) || strings.Contains(name, "/")
}

// mostMentions spares the file system a question about each word of a long list.
const mostMentions = 16

func isPunctuation(r rune) bool { return strings.ContainsRune(" \t`*\"'()[],:;!?", r) }

// mentions returns the files that a line of prose names.
func (p *parser) mentions(line string) (names []string) {
	previous := ""
	for word := range strings.FieldsFuncSeq(line, isPunctuation) {
		word = strings.TrimRight(word, ".")
		quoted := len(line) <= longestPathLine && strings.Contains(line, "`"+word+"`")
		shaped := hasPathShape(word) && !strings.HasPrefix(word, "//")
		announced := strings.EqualFold(previous, "create") || strings.EqualFold(previous, "file")
		previous = word
		if quoted && shaped && (announced || strings.Index(word, "/") > 0) || (quoted || shaped || isName(word) && isNameOfFile(word)) && p.isFile(word) {
			if names = append(names, word); len(names) == mostMentions {
				break
			}
		}
	}
	return names
}

// endsIn reports whether short is the last parts of the path long.
func endsIn(long, short string) bool { return strings.HasSuffix(long, "/"+short) }
