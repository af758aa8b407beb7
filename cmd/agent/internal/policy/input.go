package policy

import "mvdan.cc/sh/v3/syntax"

// input is what is known of a command's stdin.
type input struct {
	// fed is set unless it is the terminal.
	fed, isPipe bool
	// text is all of it, if isText.
	text   string
	isText bool
	// isListing is set if it comes from a program that prints files' names.
	isListing bool
}

// redirected returns a statement's stdin.
func (in input) redirected(command string, stmt *syntax.Stmt) input {
	for _, r := range stmt.Redirs {
		switch {
		case r.N != nil && r.N.Value != "0":
		case isHeredoc(r) || r.Op == syntax.WordHdoc:
			in = input{fed: true}
			in.text, in.isText = inputOf(command, r)
		case r.Op == syntax.RdrIn || r.Op == syntax.RdrInOut || r.Op == syntax.DplIn:
			in = input{fed: true}
		}
	}
	return in
}

// pipedFrom returns the stdin of what follows a statement in a pipeline.
func pipedFrom(command string, stmt *syntax.Stmt) input {
	text, isText := catOfHeredoc(command, stmt)
	return input{fed: true, isPipe: true, text: text, isText: isText, isListing: outputOf(stmt) <= listed}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// outputOf says how far a statement's output can be trusted as arguments.
func outputOf(stmt *syntax.Stmt) kind {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return max(outputOf(cmd.X), listed)
		}
	case *syntax.CallExpr:
		if len(cmd.Args) > 1 && cmd.Args[0].Lit() == "git" && among(cmd.Args[1].Lit(), "merge-base describe") {
			return operand
		}
		if len(cmd.Args) > 0 && among(cmd.Args[0].Lit(), "find fd fdfind git grep egrep ls rg") {
			return listed
		}
	}
	return opaque
}
