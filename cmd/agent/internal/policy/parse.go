package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxCommand = 1 << 20
	// maxNodes bounds the time that a command takes to check.
	maxNodes = 100_000
	// carriageReturn stands in for CR, which is a space to the parser and a letter to bash.
	carriageReturn = "\x1e"
)

// parse reads a command, and refuses one that bash might read otherwise. Its error is a clause.
func parse(command string) (*syntax.File, error) {
	if len(command) > maxCommand {
		return nil, fmt.Errorf("it is longer than %d MB", maxCommand>>20)
	}
	if strings.ContainsAny(command, "\x00"+carriageReturn) {
		return nil, errors.New("it holds a control character")
	}
	command = strings.ReplaceAll(command, "\r", carriageReturn)
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash), syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, fmt.Errorf("it cannot be parsed (%w)", err)
	}
	nodes, substitutedTo := 0, uint(0)
	for node := range syntax.Preorder(file) {
		if nodes++; nodes > maxNodes {
			return nil, errors.New("it has too many parts")
		}
		what := ambiguity(command, node)
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			substitutedTo = max(substitutedTo, node.End().Offset())
		case *syntax.Redirect:
			if isHeredoc(node) {
				what = heredocAmbiguity(command, node, node.Pos().Offset() < substitutedTo)
			}
		}
		if what != "" {
			return nil, fmt.Errorf("it has %s, which shells read in different ways", what)
		}
	}
	return file, nil
}

func ambiguity(command string, node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.Comment:
		start := node.Hash.Offset()
		before := strings.TrimSuffix(command[:start], "\\\n")
		if before != "" && !only(before[len(before)-1:], " \t\n;") {
			return "a # that follows no space"
		}
		if line, _, goesOn := strings.Cut(command[start:], "\n"); goesOn && strings.HasSuffix(line, `\`) {
			return "a comment that ends in a backslash"
		}
	case *syntax.Lit:
		if strings.HasSuffix(node.Value, "$") && strings.HasPrefix(command[min(int(node.Pos().Offset())+len(node.Value), len(command)):], "\\\n") {
			return "a line break after a $"
		}
	case *syntax.CmdSubst:
		// Bash ends it at the next backquote, even one in quotes or a comment.
		if spelt := source(command, node); node.Backquotes && indexBare(spelt[1:], "`") < len(spelt)-2 && indexBare(spelt[1:], "`") >= 0 {
			return "a backquote within backquotes"
		}
	case *syntax.ParamExp, *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.CStyleLoop, *syntax.LetClause:
		return quotedSubstitution(node)
	case *syntax.Redirect:
		// Bash expands the word twice if it turns out to name a file.
		if node.Op == syntax.DplOut && strings.ContainsAny(flatten(node.Word.Parts, nil).text, "$`(") {
			return "a quoted substitution after >&"
		}
	case *syntax.Assign:
		if node.Index != nil {
			return quotedSubstitution(node.Index)
		}
	}
	return ""
}

// quotedSubstitution looks for what the parser takes for text, where bash may expand it all the same.
func quotedSubstitution(root syntax.Node) (what string) {
	syntax.Walk(root, func(node syntax.Node) bool {
		text := ""
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ParamExp:
			return node == root
		case *syntax.Lit:
			text = node.Value
		case *syntax.SglQuoted:
			text = node.Value
		}
		if strings.Contains(text, "`") || strings.Contains(text, "$(") || strings.Contains(text, "<(") || strings.Contains(text, ">(") {
			what = "a quoted substitution inside an expansion"
		}
		return true
	})
	return what
}

// heredocAmbiguity looks for a line at which bash would end a heredoc, though the parser did not.
// In a substitution, any line does that starts with the word and has a ).
func heredocAmbiguity(command string, heredoc *syntax.Redirect, isSubstituted bool) string {
	if !heredoc.ClosePos.IsValid() {
		return "a heredoc with no end"
	}
	spelt := source(command, heredoc.Word)
	end := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(spelt)
	if strings.ContainsAny(end, "$`\n") || strings.Contains(spelt[1:], `\`) {
		return "an odd word to end a heredoc"
	}
	body := heredocSource(command, heredoc)
	if end == spelt {
		if strings.HasSuffix(body, "\\\n") || strings.Contains(body, "$\\\n") {
			return "a heredoc with an odd line continuation"
		}
		body = strings.ReplaceAll(body, "\\\n", "")
	}
	for line := range strings.Lines(body) {
		if heredoc.Op == syntax.DashHdoc {
			line = strings.TrimLeft(line, "\t")
		}
		if rest, starts := strings.CutPrefix(line, end); starts && (rest == "\n" || isSubstituted && strings.Contains(rest, ")")) {
			return "a heredoc with two ends"
		}
	}
	return ""
}

func isHeredoc(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc }

// heredocSource returns the lines of a heredoc as they are written.
func heredocSource(command string, heredoc *syntax.Redirect) string {
	lineStart := func(at syntax.Pos) int { return strings.LastIndex(command[:at.Offset()], "\n") + 1 }
	end := lineStart(heredoc.ClosePos)
	start := end
	if heredoc.Hdoc != nil {
		start = lineStart(heredoc.Hdoc.Pos())
	}
	for strings.HasSuffix(command[:start], "\n\\\n") { // lines that the parser skips
		start -= 2
	}
	return command[start:end]
}

// inputOf returns what a heredoc or a here-string feeds, if nothing in it is expanded.
func inputOf(command string, r *syntax.Redirect) (string, bool) {
	if r.Op == syntax.WordHdoc {
		text := flatten(r.Word.Parts, nil)
		return unescape(text.text) + "\n", text.kind == literal
	}
	if r.Hdoc != nil && slices.ContainsFunc(r.Hdoc.Parts, isExpansion) {
		return "", false
	}
	body := strings.ReplaceAll(heredocSource(command, r), carriageReturn, "\r")
	if !strings.ContainsAny(source(command, r.Word), `'"\`) {
		body = strings.NewReplacer(`\\`, `\`, `\$`, "$", "\\`", "`", "\\\n", "").Replace(body)
	}
	if r.Op == syntax.DashHdoc {
		var trimmed strings.Builder
		for line := range strings.Lines(body) {
			trimmed.WriteString(strings.TrimLeft(line, "\t"))
		}
		body = trimmed.String()
	}
	return body, true
}

func isExpansion(part syntax.WordPart) bool {
	_, isText := part.(*syntax.Lit)
	return !isText
}

// catOfHeredoc returns the text of cat <<EOF, the usual way to pass several lines.
func catOfHeredoc(command string, stmt *syntax.Stmt) (string, bool) {
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "cat" || len(stmt.Redirs) != 1 {
		return "", false
	}
	if r := stmt.Redirs[0]; isHeredoc(r) && r.N == nil {
		return inputOf(command, r)
	}
	return "", false
}

func source(command string, node syntax.Node) string {
	return command[node.Pos().Offset():min(int(node.End().Offset()), len(command))]
}

// brief shortens text for a clause.
func brief(text string) string {
	line, _, _ := strings.Cut(strings.ReplaceAll(text, gap, "…"), "\n")
	if line = fmt.Sprintf("%.60s", line); len(line) < len(text) {
		line += "…"
	}
	return line
}
