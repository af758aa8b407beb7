package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// invocation is one simple command, with its words expanded.
type invocation struct {
	// assigns are the NAME=VALUE before the program.
	assigns, args []arg
	// call is nil where a program, and not the shell, starts it.
	call *syntax.CallExpr
}

func (j *judge) call(call *syntax.CallExpr, at place) outcome {
	if len(call.Args) == 0 {
		for _, assign := range call.Assigns {
			at = j.set(assign.Name.Value, j.assigned(assign, at), at)
		}
		return anyhow(at)
	}
	// What expanding the words finds is outside the reach of a pattern for this program.
	run := invocation{call: call, args: j.expand(call.Args, at)}
	for _, assign := range call.Assigns {
		run.assigns = append(run.assigns, j.assignment(assign, at))
	}
	return j.invoke(run, at)
}

func (j *judge) assignment(assign *syntax.Assign, at place) arg {
	value := j.assigned(assign, at)
	if assign.Name != nil {
		value.text = assign.Name.Value + "=" + value.text
	}
	return value
}

// declaration judges export and its kin, which only an exact pattern allows.
func (j *judge) declaration(decl *syntax.DeclClause, at place) {
	run := invocation{args: []arg{{text: decl.Variant.Value}}}
	for _, assign := range decl.Args {
		if run.args = append(run.args, j.assignment(assign, at)); assign.Naked || len(decl.Assigns) > 0 {
			j.refuse("%s cannot be judged", j.quote(decl))
		}
	}
	j.invoke(run, at)
}

// invoke judges a simple command: by what it does, and where that needs a yes, by the patterns.
func (j *judge) invoke(run invocation, at place) outcome {
	if !j.spend(programSteps + len(run.args)) {
		return anyhow(at)
	}
	program := run.args[0]
	switch {
	case program.kind != literal || strings.Contains(program.text, "="):
		j.refuse("the program %s is not plainly named", brief(program.text))
		return anyhow(at)
	case slices.Contains(j.shell.Shadowed, program.text):
		j.refuse("%s is a function or an alias in this shell", brief(program.text))
		return anyhow(at)
	}
	around, offers, missing := j.findings, j.offers, j.missing
	j.findings = findings{}
	result, isWrapper := j.effects(run, at)
	if j.notDirect != "" || j.wantsSandbox {
		words := slices.Concat(run.assigns, run.args)
		switch {
		case !j.holds(at.dir) || j.isUtility(program.text, at) && startsJob(run.args):
		case program.text == "outside" && j.unfitForOutside(at.dir) != "":
			j.refuse("%s", j.unfitForOutside(at.dir))
		case allows(j.allow, words, len(run.assigns), at.dir, j.shell.Env["HOME"]):
			if j.neither != "" {
				j.writer, j.notConfined = program.text, program.text+" must run outside it"
			}
			j.notDirect, j.neither, j.wantsSandbox, j.offers, j.missing = "", "", false, offers, missing
		case j.notDirect != "" && !isWrapper:
			if offered := offer(words, len(run.assigns)); offered != "" && !slices.Contains(j.offers, offered) {
				j.offers = append(j.offers, offered)
			}
		}
	}
	around.add(j.findings)
	j.findings = around
	return result
}

// effects notes what a simple command does. It reports whether that is only to run another.
func (j *judge) effects(run invocation, at place) (_ outcome, isWrapper bool) {
	name := run.args[0].text
	if run.call != nil {
		if result, isBuiltin := j.builtin(run, at); isBuiltin {
			j.checkAssigns(run)
			return result, false
		}
	}
	if !j.holds(at.dir) {
		j.ask("it is not known to run in the workspace")
	}
	if j.isUtility(name, at) {
		j.checkAssigns(run)
		j.utility(run, at)
		return anyhow(at), false
	}
	if folder, base := filepath.Split(name); among(folder, "/bin/ /usr/bin/") {
		name = base
	}
	inner, isWrapper := passesOn(name, run)
	if isWrapper {
		inner.assigns = slices.Concat(run.assigns, inner.assigns)
		j.invoke(inner, at)
	} else {
		if !j.reader(name, run.args[1:], at) {
			j.ask("%s is not known to only read", brief(run.args[0].text))
		}
		j.checkAssigns(run)
		if j.wantsSandbox = true; at.isLate {
			j.ask("%s would read in the background", brief(name))
		}
	}
	j.checkProgram(run.args[0].text, at)
	return anyhow(at), isWrapper
}

// passesOn returns the command that a wrapper runs with no other effect.
func passesOn(name string, run invocation) (inner invocation, isWrapper bool) {
	rest := run.args[1:]
	switch name {
	case "timeout":
		options, wrong := syntaxOf{short: "k:s:v", long: "kill-after= signal= foreground preserve-status", inOrder: true}.parse(rest)
		if wrong != "" || len(options.operands) == 0 || options.operands[0].kind != literal {
			return inner, false
		}
		rest = options.operands[1:]
	case "nice":
		if len(rest) > 2 && rest[0].text == "-n" && isNumber(rest[1].text) {
			rest = rest[2:]
		}
	case "env":
		for len(rest) > 0 && rest[0].kind == literal && isAssignment(rest[0].text) {
			inner.assigns, rest = append(inner.assigns, rest[0]), rest[1:]
		}
	default:
		return inner, false
	}
	inner.args = rest
	return inner, len(rest) > 0 && !strings.HasPrefix(rest[0].text, "-")
}

func isAssignment(word string) bool {
	name, _, hasValue := strings.Cut(word, "=")
	return hasValue && syntax.ValidName(name)
}

// checkAssigns lets a program that only reads be told how to print.
func (j *judge) checkAssigns(run invocation) {
	for _, assign := range run.assigns {
		name, value, _ := strings.Cut(assign.text, "=")
		switch {
		case assign.kind == literal && among(name, "LC_ALL LC_COLLATE LANG NO_COLOR TZ COLUMNS") && only(value, alphanumerics+"_-."):
		case among(assign.text, "PAGER=cat GIT_PAGER=cat PAGER= GIT_PAGER= GIT_OPTIONAL_LOCKS=0"):
		case name == "IFS" && run.call != nil && run.args[0].text == "read":
		default:
			j.ask("%s may change what %s does", name, brief(run.args[0].text))
		}
	}
}

// checkProgram makes sure that a name means the system's program, and that nothing bends it.
func (j *judge) checkProgram(program string, at place) {
	if among(filepath.Base(program), "egrep fgrep") { // which are scripts
		j.checkProgram("grep", at)
	}
	full := j.locate(program, at)
	switch _, hasPath := j.shell.Env["PATH"]; {
	case !hasPath || full == "" && slices.Contains(j.shell.Shadowed, "command_not_found_handle"):
		j.ask("what %s would run is not known", brief(program))
	case full != "" && (j.holds(full) || j.holds(filepath.Dir(full))):
		j.ask("%s is a program in the workspace", brief(program))
	}
	for _, name := range strings.Fields("LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES GCONV_PATH GREP_OPTIONS POSIXLY_CORRECT") {
		if _, isSet := j.shell.Env[name]; isSet {
			j.confineOnly("$%s changes what %s does", name, brief(program))
		}
	}
	for _, name := range []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		folders := filepath.SplitList(j.shell.Env[name])
		if slices.ContainsFunc(folders, func(folder string) bool { return j.holds(from(at.dir, folder)) }) {
			j.confineOnly("$%s loads code from the workspace", name)
		}
	}
}
