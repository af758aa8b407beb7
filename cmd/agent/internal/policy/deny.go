package policy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxDepth bounds how many wrappers and shells a command is followed through.
const maxDepth = 12

// surveyor finds every command in a text, whether or not it would be reached.
type surveyor struct {
	commands [][]arg
	// doubt is the first thing that could hide one.
	doubt string
}

func survey(command string) *surveyor {
	s := &surveyor{}
	s.script(command, input{}, 0)
	return s
}

func programsOf(command string, file *syntax.File) []string {
	s := &surveyor{}
	s.walk(command, file, input{}, 0)
	var names []string
	isSeen := map[string]bool{}
	for _, command := range s.commands {
		isIdle := len(command) == 2 && among(command[1].text, aboutItself)
		if name := path.Base(command[0].text); !isSeen[name] && !isIdle {
			names, isSeen[name] = append(names, name), true
		}
	}
	return names
}

func (s *surveyor) suspect(format string, args ...any) {
	s.doubt = cmp.Or(s.doubt, fmt.Sprintf(format, args...))
}

func (s *surveyor) script(text string, stdin input, depth int) {
	file, err := parse(text)
	if err != nil {
		s.suspect("%s", err)
		return
	}
	s.walk(text, file, stdin, depth)
}

func (s *surveyor) walk(text string, root syntax.Node, stdin input, depth int) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if node.Cmd != nil {
				s.walk(text, node.Cmd, stdin.redirected(text, node), depth)
			}
			for _, r := range node.Redirs {
				s.walk(text, r, stdin, depth)
			}
			return false
		case *syntax.BinaryCmd:
			if isPipe(node) {
				s.walk(text, node.X, stdin, depth)
				s.walk(text, node.Y, pipedFrom(text, node.X), depth)
				return false
			}
		case *syntax.FuncDecl:
			s.walk(text, node.Body, input{fed: true}, depth)
			return false
		case *syntax.ProcSubst:
			for _, stmt := range node.Stmts {
				s.walk(text, stmt, input{fed: true}, depth)
			}
			return false
		case *syntax.ExtGlob:
			if strings.ContainsAny(node.Pattern.Value, "$`") {
				s.suspect("%s may run a command", brief(source(text, node)))
			}
		case *syntax.DeclClause:
			command := []arg{{text: node.Variant.Value}}
			for _, assign := range node.Args {
				command = append(command, arg{text: source(text, assign)})
			}
			s.commands = append(s.commands, command)
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				s.command(shapesOf(node.Args), stdin, depth)
			}
		}
		return true
	})
}

func (s *surveyor) command(command []arg, stdin input, depth int) {
	if program := command[0]; !program.known() && (program.many || strings.Contains(path.Base(program.text), gap)) {
		s.suspect("its program is not plainly named (a variable for its folder must be in double quotes)")
		return
	}
	if s.commands = append(s.commands, command); depth > maxDepth || len(s.commands) > maxNodes {
		s.suspect("it is nested too deeply")
		return
	}
	for _, next := range runBy(command) {
		switch {
		case next.args != nil:
			s.command(next.args, stdin, depth+1)
		case next.readsStdin && stdin.isText:
			s.script(stdin.text, input{}, depth+1)
		case next.readsStdin && !stdin.fed: // what is typed into it is checked then
		case next.readsStdin || !next.script.known():
			s.suspect("the text that %s would run is not written out", brief(command[0].text))
		default:
			s.script(next.script.text, stdin, depth+1)
		}
	}
}

// surveyKeys returns the commands that keys would be, were it a shell that read them.
func surveyKeys(keys string) [][]arg {
	var typed []rune
	for _, key := range keys {
		switch key {
		case '\r', '\x03', '\x04':
			typed = append(typed, '\n')
		case '\b', '\x7f':
			typed = typed[:max(len(typed)-1, 0)]
		case '\x15':
			for len(typed) > 0 && typed[len(typed)-1] != '\n' {
				typed = typed[:len(typed)-1]
			}
		default:
			typed = append(typed, key)
		}
	}
	s := survey(string(typed))
	if s.doubt != "" {
		// It may be the start of a longer command, or another language with a command in quotes.
		for piece := range strings.FieldsFuncSeq(string(typed), func(r rune) bool { return strings.ContainsRune("\n;&|(){}`'\"", r) }) {
			words := strings.Fields(piece)
			for len(words) > 0 && (syntax.IsKeyword(words[0]) || isAssignment(words[0])) {
				words = words[1:]
			}
			if len(words) > 0 {
				s.command(literals(words), input{}, 0)
			}
		}
	}
	return s.commands
}

func (r *Rules) denies(commands [][]arg) string {
	doubt := ""
	for _, text := range r.Deny {
		p, err := parsePattern(text)
		if err != nil {
			return fmt.Sprintf("the pattern %q of agent.deny cannot be read", text)
		}
		for _, command := range commands {
			if !p.catches(command) {
				continue
			}
			if p.catches(slices.DeleteFunc(slices.Clone(command), func(a arg) bool { return !a.known() })) {
				return fmt.Sprintf("%s matches %q in agent.deny", brief(strings.Join(texts(command), " ")), text)
			}
			doubt = cmp.Or(doubt, fmt.Sprintf("%s has arguments that are not written out, and may match %q in agent.deny", brief(command[0].text), text))
		}
	}
	return doubt
}

// catches is a match for agent.deny, which leans the other way from one for agent.allow.
func (p pattern) catches(command []arg) bool {
	for len(p) > 1 && isAssignment(p[0].text()) {
		p = p[1:]
	}
	if p[0].isAny() {
		return p.mayMatch(command)
	}
	name, args := nameOf(command[0]), command[1:]
	if helper, isHelper := strings.CutPrefix(name, "git-"); isHelper && p[0].text() == "git" {
		name, args = "git", append([]arg{{text: helper}}, args...)
	}
	program := word(strings.Split(path.Base(strings.ToLower(p[0].text())), gap))
	if !program.matches(name) {
		return false
	}
	rest := p[1:]
	// Options may stand before the subcommand. Only of git is it known which take a value.
	for skipped := 0; ; skipped++ {
		if rest.mayMatch(args) || rest.matchesInAnyOrder(args) {
			return true
		}
		if len(args) == 0 || !strings.HasPrefix(args[0].text, "-") || len(rest) == 0 || skipped > maxAlternatives {
			return skipped > maxAlternatives
		}
		option := args[0].text
		args = args[1:]
		switch {
		case len(args) == 0 || args[0].many || strings.Contains(option, "="):
		case name == "git" && option == "-c" && strings.HasPrefix(strings.ToLower(args[0].text), "alias."):
			return true
		case name == "git" && among(option, "-C -c --git-dir --work-tree --namespace --config-env --attr-source"):
			args = args[1:]
		case name != "git" && !strings.HasPrefix(args[0].text, "-"):
			if rest.mayMatch(args) || rest.matchesInAnyOrder(args) {
				return true
			}
			args = args[1:]
		}
	}
}

// matchesInAnyOrder lets rm -rf * catch rm -f -r x, and git push --force * catch git push origin --force.
func (p pattern) matchesInAnyOrder(args []arg) bool {
	isOption := func(text string) bool { return len(text) > 1 && text[0] == '-' }
	has := func(prefix, letter string) bool {
		return slices.ContainsFunc(args, func(a arg) bool {
			name, _, _ := strings.Cut(a.text, "=")
			if letter == "" {
				return a.text == prefix || len(name) > 3 && strings.HasPrefix(prefix, name) && (name == prefix || name == a.text)
			}
			return isOption(name) && name[1] != '-' && strings.Contains(name, letter)
		})
	}
	var operands pattern
	for _, w := range p {
		switch text := w.text(); {
		case len(w) > 1 || !isOption(text):
			operands = append(operands, w)
		case text[1] == '-' || len(text) > 4:
			if !has(text, "") {
				return false
			}
		case slices.ContainsFunc(strings.Split(text[1:], ""), func(letter string) bool { return !has("", letter) }):
			return false
		}
	}
	return len(operands) < len(p) && operands.mayMatch(slices.DeleteFunc(slices.Clone(args), func(a arg) bool { return isOption(a.text) }))
}
