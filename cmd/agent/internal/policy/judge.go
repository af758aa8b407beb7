package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxSteps bounds the statements, arguments and folder entries that one verdict looks at.
const maxSteps = 100_000

// programSteps is the cost of looking up a program or a folder.
const programSteps = 20

// maxArgument is within Linux's limit for one argument.
const maxArgument = 120 << 10

// findings holds the first reason against each way of running unasked.
type findings struct {
	notDirect, notConfined string
	// neither is the first reason against both, which is the one to tell.
	neither string
	// wantsSandbox is set where a program only reads, and no pattern allows it.
	wantsSandbox bool
}

// judge follows one command through the shell's eyes.
type judge struct {
	*Rules
	shell   Shell
	command string
	allow   []pattern
	// findings are those of the simple command at hand, and in the end of the whole.
	findings
	// refused is a reason that no pattern lifts.
	refused      string
	before, rest string
	offers       []string
	edits        []Edit
	steps        int
	held         map[string]bool
	// hasRun is set once $? is the command's own.
	hasRun bool
	// missing names a path that is read but is not there, and writer an allowed program that might make it.
	missing, writer string
	// jumps holds the places from which the loop at hand is left or repeated.
	jumps *place
}

func (r *Rules) judge(command string, file *syntax.File, shell Shell, allow []string) *judge {
	j := &judge{Rules: r, shell: shell, command: command, allow: patternsOf(allow), held: map[string]bool{}}
	if slices.ContainsFunc(shell.Shadowed, syntax.IsKeyword) {
		j.refuse("an alias has the name of a keyword")
	}
	if shell.Env["BASH_ENV"] != "" {
		j.directOnly("a new bash would run $BASH_ENV")
	}
	j.list(file.Stmts, place{dir: shell.Dir, leading: j.hoist(file)})
	if len(j.rest) > maxArgument {
		j.directOnly("it is too long to pass to one")
	}
	if j.missing != "" && j.writer != "" {
		j.refuse("%s is not there to be checked before %s runs", brief(j.missing), brief(j.writer))
	}
	if j.refused != "" {
		j.ask("%s", j.refused)
	}
	return j
}

// ask notes what needs a yes, unless a pattern allows the simple command at hand.
func (j *judge) ask(format string, args ...any) {
	why := fmt.Sprintf(format, args...)
	j.add(findings{notDirect: why, notConfined: why, neither: why})
}

// refuse notes what needs a yes whatever is allowed.
func (j *judge) refuse(format string, args ...any) {
	j.refused = cmp.Or(j.refused, fmt.Sprintf(format, args...))
}

// confineOnly notes what is harmless in a sandbox alone.
func (j *judge) confineOnly(format string, args ...any) {
	j.add(findings{notDirect: fmt.Sprintf(format, args...)})
}

// directOnly notes what a sandbox would not do as the lasting shell does.
func (j *judge) directOnly(format string, args ...any) {
	j.add(findings{notConfined: fmt.Sprintf(format, args...)})
}

func (f *findings) add(more findings) {
	*f = findings{
		cmp.Or(f.notDirect, more.notDirect), cmp.Or(f.notConfined, more.notConfined),
		cmp.Or(f.neither, more.neither), f.wantsSandbox || more.wantsSandbox,
	}
}

func (f *findings) why() string {
	return cmp.Or(f.neither, f.notDirect+", which needs a sandbox, but "+cmp.Or(f.notConfined, "there is none"))
}

func (j *judge) spend(steps int) bool {
	if j.steps += steps; j.steps > maxSteps {
		j.refuse("it is too long to judge")
	}
	return j.steps <= maxSteps
}

func (j *judge) quote(node syntax.Node) string { return brief(source(j.command, node)) }

// hoist returns the calls of cd that start a command, and sets rest to what follows them.
func (j *judge) hoist(file *syntax.File) *leading {
	j.rest = j.command
	lead := &leading{}
	for i, stmt := range file.Stmts {
		links, isPure := chainOf(stmt)
		lead.guardsAll = isPure && len(file.Stmts) == 1
		for k, link := range links {
			call, isCall := link.Cmd.(*syntax.CallExpr)
			if !isCall || len(call.Args) == 0 || call.Args[0].Lit() != "cd" || len(link.Redirs) > 0 || link.Negated || stmt.Background {
				return lead
			}
			var next *syntax.Stmt
			switch {
			case k+1 < len(links):
				next = links[k+1]
			case isPure && i+1 < len(file.Stmts):
				next = file.Stmts[i+1]
			default:
				return lead
			}
			lead.calls, j.rest = append(lead.calls, call), strings.TrimLeft(j.command[next.Pos().Offset():], " ")
		}
	}
	return lead
}

// leading holds the calls of cd that the lasting shell can make before a confined command.
type leading struct {
	calls []*syntax.CallExpr
	// guardsAll is set if nothing runs once one of them fails.
	guardsAll bool
}

// chainOf returns the statements that && joins at the start of one, and whether they are all of it.
func chainOf(stmt *syntax.Stmt) ([]*syntax.Stmt, bool) {
	cmd, isBinary := stmt.Cmd.(*syntax.BinaryCmd)
	if !isBinary || isPipe(cmd) || stmt.Negated {
		return []*syntax.Stmt{stmt}, true
	}
	links, isPure := chainOf(cmd.X)
	if !isPure || cmd.Op == syntax.OrStmt {
		return links, false
	}
	return append(links, cmd.Y), true
}
