package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/secret"
)

// gitReaders only read whatever their options are, but for gitEscapes.
const gitReaders = "status diff log show blame annotate grep shortlog describe whatchanged cherry range-diff rev-parse rev-list name-rev " +
	"merge-base ls-files ls-tree cat-file show-ref show-branch for-each-ref diff-tree diff-files diff-index check-ignore check-attr count-objects"

// gitEscapes write a file, read one that no operand names, or run a program.
const gitEscapes = "output ext-diff textconv filters open-files-in-pager show-signature contents ignore-revs-file exclude-from file help"

// git judges a call that can only be confined, since even git status runs what the repository's settings name.
func (j *judge) git(args []arg, at place) {
	j.confineOnly("git runs what its settings name")
	for ; len(args) > 0 && strings.HasPrefix(args[0].text, "-"); args = args[1:] {
		switch {
		case among(args[0].text, "--no-pager -P --no-optional-locks --literal-pathspecs"):
		case len(args) > 1 && args[0].text == "-c" && among(args[1].text, "color.ui=false color.ui=never core.pager=cat core.quotepath=off core.quotepath=false"):
			args = args[1:]
		case len(args) > 1 && args[0].text == "-C" && args[1].known():
			j.name(args[1], at)
			at.dir, args = from(at.dir, args[1].text), args[1:]
		default:
			j.ask("git %s is not known to only read", brief(args[0].text))
			return
		}
	}
	if len(args) == 0 {
		return
	}
	command, rest := args[0].text, args[1:]
	if len(rest) > 0 && among(command+":"+rest[0].text, "stash:list stash:show reflog:show") || command == "reflog" && (len(rest) == 0 || strings.HasPrefix(rest[0].text, "-")) {
		command = "log"
	}
	if among(command, gitReaders) {
		j.gitArguments(command, rest, at)
	} else if slices.ContainsFunc(rest, func(a arg) bool { return !a.known() }) || !gitLists(command, rest) {
		j.ask("git %s is not known to only read", brief(command))
	}
}

func (j *judge) gitArguments(command string, args []arg, at place) {
	arePaths, needsPattern := false, command == "grep"
	for i, a := range args {
		isValue := i > 0 && among(args[i-1].text, "-e -S -G -L --grep --author --format --pretty") && (command != "blame" || args[i-1].text == "-L")
		switch {
		case !arePaths && a.kind >= listed && (a.many || strings.HasPrefix(a.text, gap)):
			j.ask("an argument of git is not known, and may be an option")
		case !arePaths && a.text == "--":
			arePaths = !isValue
		case !arePaths && strings.HasPrefix(a.text, "-"):
			if !a.known() || isGitEscape(command, a.text) {
				j.ask("git %s %s is not known to only read", command, brief(a.text))
			}
		case needsPattern && !arePaths:
			needsPattern = false
		case isValue && !strings.Contains(a.text, ":"):
		default:
			j.content(a, at)
			// HEAD:.env names a file that the sandbox cannot hide, as does one that was deleted.
			if file := a.text[strings.LastIndex(a.text, ":")+1:]; a.known() && !strings.ContainsAny(file, "!^*") && secret.IsFile(filepath.Clean(from(at.dir, file))) {
				j.ask("%s may hold secrets", brief(a.text))
			}
		}
	}
}

func isGitEscape(command, option string) bool {
	if long, isLong := strings.CutPrefix(option, "--"); isLong {
		name, _, _ := strings.Cut(long, "=")
		return !among(name, "text exclude filter ignore-rev") && abbreviates(name, gitEscapes)
	}
	switch command {
	case "grep":
		return strings.ContainsAny(option, "Of")
	case "ls-files":
		return strings.Contains(option, "X")
	case "blame", "annotate":
		return strings.Contains(option, "S")
	default:
		return strings.HasPrefix(option, "-O")
	}
}

// abbreviates reports whether name is the start of any in a list.
func abbreviates(name, list string) bool {
	return name != "" && slices.ContainsFunc(strings.Fields(list), func(full string) bool { return strings.HasPrefix(full, name) })
}

// gitLists knows the forms that only list, of commands that otherwise change things.
func gitLists(command string, args []arg) bool {
	const filters = "contains no-contains merged no-merged points-at"
	words := strings.Join(texts(args), " ")
	switch command {
	case "branch", "tag":
		known := syntaxOf{short: "ailrv", long: filters + " all remotes list verbose show-current sort= format= color? no-color column? no-column"}
		if command == "tag" {
			known = syntaxOf{short: "iln?", long: filters + " list sort= format="}
		}
		o, wrong := known.parse(args)
		return wrong == "" && (len(o.operands) == 0 || o.has("l list "+filters))
	case "remote":
		return words == "" || among(words, "-v --verbose") || len(args) == 2 && args[0].text == "get-url"
	case "config":
		o, wrong := syntaxOf{long: "get local", inOrder: true}.parse(args)
		return wrong == "" && len(o.operands) == 1 && among(o.operands[0].text, "user.name user.email remote.origin.url core.autocrlf core.hooksPath")
	case "symbolic-ref":
		o, wrong := syntaxOf{short: "q", long: "short quiet"}.parse(args)
		return wrong == "" && len(o.operands) == 1
	case "worktree":
		return words == "list" || words == "list --porcelain"
	case "submodule":
		return words == "status"
	default:
		return command == "version"
	}
}
