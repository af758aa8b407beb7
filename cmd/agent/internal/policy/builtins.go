package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"
)

// builtin judges the harmless commands that bash runs by itself.
func (j *judge) builtin(run invocation, at place) (_ outcome, isBuiltin bool) {
	name, args := run.args[0].text, run.args[1:]
	switch name {
	case "cd":
		return j.cd(run, at), true
	case "read":
		return anyhow(j.read(args, at)), true
	case "echo", "true", "false", ":", "pwd":
	case "printf":
		// Both -v and %n assign to a variable, whose subscript can run a command.
		if len(args) > 0 && args[0].text == "--" {
			args = args[1:]
		} else if len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
			args = nil
		}
		if len(args) == 0 || args[0].kind != literal || !isPlainFormat(args[0].text) {
			j.refuse("printf may set a variable")
		}
	case "[":
		j.test(args[:max(len(args)-1, 0)], at)
		if len(args) == 0 || args[len(args)-1].text != "]" {
			j.refuse("[ has no ]")
		}
	case "test":
		j.test(args, at)
	case "break", "continue":
		if j.jumps = either(j.jumps, &at); len(args) > 0 {
			j.refuse("%s with a number cannot be judged", name)
		}
	case "exit":
		if !at.isApart {
			j.directOnly("exit ends the lasting shell")
		}
	case "type", "command":
		if name == "command" && (len(args) == 0 || !among(args[0].text, "-v -V")) {
			j.ask("command is not known to only read")
			return anyhow(place{}), true
		}
		if slices.ContainsFunc(args, func(a arg) bool { return !a.known() || slices.Contains(j.shell.Shadowed, a.text) }) {
			j.directOnly("%s asks about the lasting shell", name)
		}
	case "pushd", "popd", "eval", "builtin":
		j.ask("%s is not known to only read", name)
		return anyhow(place{}), true
	default:
		return outcome{}, false
	}
	return anyhow(at), true
}

func isPlainFormat(format string) bool {
	for _, directive := range strings.Split(strings.ReplaceAll(format, "%%", "%s"), "%")[1:] {
		if verb := strings.TrimLeft(directive, digits+"-+ #.*'"); verb == "" || !only(verb[:1], "sdiuxXofegcbq") {
			return false
		}
	}
	return true
}

func (j *judge) cd(run invocation, at place) outcome {
	args := run.args[1:]
	if len(args) == 2 && args[0].text == "--" {
		args = args[1:]
	}
	after := at
	after.dir = j.destination(args, at)
	isThere := isFolder(after.dir) && unix.Access(after.dir, unix.X_OK) == nil
	switch {
	case after.dir == "":
		j.ask("where cd leads cannot be foreseen")
	case !j.holds(after.dir):
		j.ask("%s is not in the workspace", brief(args[0].text))
	case !isThere:
		j.missing = args[0].text
	}
	switch {
	case slices.Contains(at.leading.calls, run.call) && (isThere || at.leading.guardsAll):
		// The full path means the same whatever CDPATH holds.
		j.before = strings.TrimSpace(j.before + " cd " + quote(after.dir) + " &&")
	case !at.isApart:
		j.directOnly("cd must run in the lasting shell")
	}
	if isThere {
		return outcome{ok: &after}
	}
	return outcome{&after, &at}
}

// destination returns the $PWD that cd would leave, or "".
func (j *judge) destination(args []arg, at place) string {
	if len(args) != 1 || !args[0].known() || args[0].text == "" || args[0].text[0] == '-' || at.dir == "" {
		return ""
	}
	target := args[0].text
	if first, _, _ := strings.Cut(target, "/"); first != "" && !among(first, ". ..") {
		for _, folder := range filepath.SplitList(j.shell.Env["CDPATH"]) {
			if found := from(at.dir, filepath.Join(folder, target)); strings.HasPrefix(folder, "~") || isFolder(found) && resolve(found) != resolve(from(at.dir, target)) {
				return ""
			}
		}
	}
	// Bash drops link/.. as text, unless that fails or set -P is on.
	full := from(at.dir, target)
	if logical := filepath.Clean(full); resolve(logical) == resolve(full) && isFolder(logical) == isFolder(full) {
		return logical
	}
	return ""
}

func (j *judge) read(args []arg, at place) place {
	options, wrong := syntaxOf{short: "rd:", inOrder: true}.parse(args)
	if wrong != "" || len(options.operands) == 0 || !at.stdin.fed {
		j.refuse("this use of read cannot be judged")
	}
	value := unknown
	if at.stdin.isListing {
		value.kind = listed
	}
	for _, name := range options.operands {
		at = j.set(name.text, value, at)
	}
	return at
}

const (
	fileTests = "-e -f -d -r -w -x -s -L -h"
	// textTests and numberTests evaluate nothing in [ ], but the latter do in [[ ]].
	textTests   = "= == != < >"
	numberTests = "-eq -ne -lt -le -gt -ge"
)

// test accepts the forms in which no argument can be taken for -v, which evaluates a subscript.
func (j *judge) test(args []arg, at place) {
	if len(args) > 0 && args[0].text == "!" && len(args) != 3 || len(args) == 3 && args[0].text == "!" && among(args[1].text, fileTests+" -n -z") {
		args = args[1:]
	}
	isWhole := !slices.ContainsFunc(args, func(a arg) bool { return a.many })
	switch {
	case isWhole && len(args) == 2 && among(args[0].text, fileTests):
		j.fileTest(args[0].text, args[1], at)
	case isWhole && len(args) == 2 && among(args[0].text, "-n -z"):
	case isWhole && len(args) == 3 && among(args[1].text, textTests+" "+numberTests):
	case isWhole && len(args) < 2:
	default:
		j.refuse("this use of test cannot be judged")
	}
}

func (j *judge) fileTest(operator string, file arg, at place) {
	if j.name(file, at); operator == "-w" {
		j.directOnly("nothing is writable in a sandbox")
	}
}

// condition judges the inside of [[ ]].
func (j *judge) condition(expr syntax.TestExpr, at place) {
	switch expr := expr.(type) {
	case *syntax.Word:
		j.flatten(expr.Parts, at)
		return
	case *syntax.ParenTest:
		j.condition(expr.X, at)
		return
	case *syntax.UnaryTest:
		if word, isWord := expr.X.(*syntax.Word); isWord && among(expr.Op.String(), fileTests) {
			file := j.expandTilde(j.flatten(word.Parts, at), word)
			file.text = unescape(file.text)
			j.fileTest(expr.Op.String(), file, at)
			return
		}
		if among(expr.Op.String(), "! -n -z") {
			j.condition(expr.X, at)
			return
		}
	case *syntax.BinaryTest:
		isCount := func(side syntax.TestExpr) bool {
			return only(source(j.command, side), digits) || source(j.command, side) == "$?"
		}
		if op := expr.Op.String(); among(op, textTests+" && ||") || among(op, numberTests) && isCount(expr.X) && isCount(expr.Y) {
			j.condition(expr.X, at)
			j.condition(expr.Y, at)
			return
		}
	}
	j.refuse("%s cannot be judged", j.quote(expr))
}
