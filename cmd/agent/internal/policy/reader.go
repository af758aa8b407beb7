package policy

import (
	"slices"
	"strings"
)

// reader judges the arguments of a program that can be used to only read. It reports whether it knows the program.
func (j *judge) reader(name string, args []arg, at place) bool {
	sole := ""
	if len(args) == 1 && args[0].kind == literal {
		sole = args[0].text
	}
	known := slices.IndexFunc(programs, func(p program) bool { return among(name, p.names) })
	switch {
	case sole == "--version" && among(name, toolchains) || among(name+":"+sole, "go:version java:-version node:-v npm:-v python:-V python3:-V ruby:-v"):
		j.confineOnly("the workspace can choose which %s runs", name)
	case known >= 0 && among(sole, "--version --help"):
		j.confineOnly("not every %s knows %s", name, sole)
	case known >= 0:
		j.arguments(name, programs[known], args, at)
	case name == "git":
		j.git(args, at)
	case name == "find":
		j.find(args, at)
	case name == "xargs":
		j.xargs(args, at)
	default:
		return false
	}
	return true
}

func (j *judge) arguments(name string, p program, args []arg, at place) {
	for _, a := range args {
		if a.kind >= listed && !p.isInert && (a.many || strings.HasPrefix(a.text, gap)) {
			j.ask("an argument of %s is not known, and may be an option", name)
		}
	}
	if name == "jq" {
		args = withoutJqVariables(args)
	}
	o, wrong := p.parse(args)
	if wrong != "" {
		j.ask("%s %s is not known to only read", name, brief(wrong))
		return
	}
	if p.most > 0 && (len(o.operands) > p.most || len(o.operands) > 0 && o.operands[0].many) {
		j.ask("%s writes to its second file", name)
	}
	if name == "date" && len(o.operands) > 0 && !strings.HasPrefix(o.operands[0].text, "+") {
		j.ask("date may set the clock")
	}
	if p.takes == textOperands {
		return
	}
	paths := o.operands
	if p.takes >= searches {
		paths = j.afterScript(name, p, &o)
	}
	walks := p.recurses == "*" || o.has(p.recurses) || name == "rg" && len(paths) == 0 && !at.stdin.isPipe
	for _, file := range paths {
		switch p.takes {
		case fileOperands, searches, scripts:
			walks = j.content(file, at) && among(name, "diff rg") || walks
		default:
			j.name(file, at)
		}
	}
	for _, file := range o.files {
		j.content(file, at)
	}
	for _, stray := range o.strays {
		if full := from(at.dir, stray.text); !stray.known() || exists(full) && (!j.holds(full) || j.isSecret(full, resolve(full))) {
			j.confineOnly("%s may take %s for a file", name, brief(stray.text))
		}
	}
	if walks {
		j.confineOnly("%s reads whole folders", name)
	}
	if name == "rg" && j.shell.Env["RIPGREP_CONFIG_PATH"] != "" {
		j.confineOnly("the settings of rg can name a program to run")
	}
}

// afterScript checks the pattern or the script, and returns the operands that are left.
func (j *judge) afterScript(name string, p program, o *options) []arg {
	given, paths := o.valuesOf("e regexp expression"), o.operands
	if among(name, "jq fd fdfind") {
		given = nil // their -e means something else
	}
	if len(given) == 0 && !o.has("f file files type-list") && len(paths) > 0 {
		given, paths = paths[:1], paths[1:]
	} else if name == "sed" && len(o.strays) > 0 {
		j.ask("the sed of BSD takes its first operand for the script")
	}
	for _, script := range given {
		switch {
		case script.kind == globbed || script.many:
			j.ask("the pattern of %s is not quoted", name)
		case !script.known() && p.takes == searches:
			j.confineOnly("the pattern of %s may be an option", name)
		case p.takes == scripts && (!script.known() || !isPlainScript(name, script.text)):
			j.ask("the script of %s is not known to only read", name)
		}
	}
	return paths
}

// withoutJqVariables drops each --arg NAME VALUE, the only options that take two words.
func withoutJqVariables(args []arg) []arg {
	var kept []arg
	for i := 0; i < len(args); i++ {
		if args[i].text == "--" {
			return append(kept, args[i:]...)
		}
		if among(args[i].text, "--arg --argjson") && i+2 < len(args) && (i == 0 || args[i-1].text != "--indent") {
			i += 2
			continue
		}
		kept = append(kept, args[i])
	}
	return kept
}

func (j *judge) find(args []arg, at place) {
	j.confineOnly("find reads whole folders")
	for _, a := range args {
		if !a.known() {
			j.ask("an argument of find is not known, and may be an option")
		}
	}
	for len(args) > 0 && among(args[0].text, "-H -L -P -E") {
		args = args[1:]
	}
	for ; len(args) > 0 && !strings.HasPrefix(args[0].text, "-") && !among(args[0].text, "( !"); args = args[1:] {
		j.name(args[0], at)
	}
	for len(args) > 0 {
		word, rest := args[0].text, args[1:]
		switch {
		case among(word, "( ) ! , -a -and -o -or -not -print -print0 -prune -quit -ls -empty -executable -readable -depth -xdev -true -false"):
			args = rest
		case len(rest) > 0 && among(word, "-name -iname -path -ipath -wholename -regex -iregex -regextype -lname -type -xtype -size -perm "+
			"-maxdepth -mindepth -mtime -mmin -atime -amin -ctime -cmin -newermt -user -group -links -printf"):
			args = rest[1:]
		case len(rest) > 0 && word == "-newer":
			j.name(rest[0], at)
			args = rest[1:]
		case word == "-exec" && execEnd(rest) > 0 && execEnd(rest) < len(rest):
			end := execEnd(rest)
			j.started(filled(rest[:end], "{}", arg{kind: operand, many: rest[end].text == "+"}), at)
			args = rest[end+1:]
		default:
			j.ask("find %s is not known to only read", brief(word))
			return
		}
	}
}

// execEnd returns where the command of find's -exec ends.
func execEnd(args []arg) int {
	for i, a := range args {
		if a.text == ";" || a.text == "+" && i > 0 && args[i-1].text == "{}" {
			return i
		}
	}
	return len(args)
}

// filled returns args with a gap, of the kind given, for each placeholder.
func filled(args []arg, placeholder string, with arg) []arg {
	args = slices.Clone(args)
	for i, a := range args {
		if strings.Contains(a.text, placeholder) {
			args[i] = arg{text: strings.ReplaceAll(a.text, placeholder, gap), kind: max(a.kind, with.kind), many: a.many || with.many}
		}
	}
	return args
}

func (j *judge) xargs(args []arg, at place) {
	j.confineOnly("the files that xargs is given are not named")
	o, wrong := syntaxOf{short: "0d:I:L:n:P:r", long: "null no-run-if-empty max-args= delimiter=", inOrder: true}.parse(args)
	if wrong != "" || slices.ContainsFunc(o.values, func(a arg) bool { return !a.known() }) {
		j.ask("xargs %s is not known to only read", brief(wrong))
		return
	}
	item := arg{text: gap, kind: opaque}
	if at.stdin.isListing {
		item.kind = listed
	}
	command := o.operands
	for _, placeholder := range o.valuesOf("I") {
		command = filled(command, placeholder.text, item)
	}
	if !o.has("I") || o.has("L n max-args") { // either of which can cancel -I
		item.many = true
		command = append(slices.Clone(command), item)
	}
	if len(o.operands) > 0 {
		j.started(command, at)
	}
}

// started judges a command that find or xargs starts. No pattern covers it.
func (j *judge) started(command []arg, at place) {
	at.stdin = input{}
	if command[0].kind != literal || !j.spend(len(command)) || !j.reader(command[0].text, command[1:], at) {
		j.ask("%s is not known to only read", brief(command[0].text))
		return
	}
	j.checkProgram(command[0].text, at)
}
