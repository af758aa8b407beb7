package policy

import (
	"slices"
	"strings"
)

// handed is what one program gets run: a command, or else shell text, or else whatever is on its stdin.
type handed struct {
	args          []arg
	script        arg
	readsStdin    bool
	setsVariables bool
}

// wrapper is a program that runs the command in its arguments.
type wrapper struct {
	names string
	// short and long are its options that take a value, and scripts those whose value is shell text.
	short, long, scripts string
	// skips counts the operands before the command.
	skips int
	// joins is set if it gives its operands to a shell; a single one always is, if isLenient.
	joins, isLenient bool
	// own names, for a program of kumi's, the long options that take no value.
	own string
}

var wrappers = []wrapper{
	{names: "command builtin nohup setsid busybox unbuffer caffeinate kumi"},
	{names: "exec", short: "a"},
	{names: "env", short: "uCPSa", long: "unset chdir split-string argv0", scripts: "S split-string"},
	{names: "sudo doas", short: "CDghpRrTtUu", long: "chdir chroot close-from command-timeout group host other-user prompt role type user"},
	{names: "su runuser", short: "cgGsuw", long: "command group shell user", scripts: "c command", skips: 1},
	{names: "timeout gtimeout", short: "ks", long: "kill-after signal", skips: 1},
	{names: "time", short: "fo", long: "format output"},
	{names: "nice ionice", short: "cn", long: "adjustment class classdata"},
	{names: "stdbuf", short: "eio", long: "error input output"},
	{names: "chroot taskset chrt", long: "groups userspec", skips: 1},
	{names: "flock", short: "cEw", long: "command conflict-exit-code timeout wait", scripts: "c command", skips: 1},
	{names: "strace ltrace", short: "abeEIoOpPsSuX"},
	{names: "script", short: "c", long: "command", scripts: "c command", skips: 1},
	{names: "watch", short: "nq", long: "interval equexit", joins: true},
	{names: "eval", joins: true},
	{names: "xargs", short: "adEIJLnPRsS", long: "arg-file delimiter max-args max-chars max-procs process-slot-var"},
	{names: "sandbox", long: "workspace write read allow-host allow-port socket pass-env ask-fd", own: "read-only net explain json"},
	{names: "outside", own: "no-stdin json", isLenient: true},
	{names: "job", short: "n", long: "name", own: "no-stdin json", isLenient: true},
	{names: "shell", short: "n", long: "name timeout key", own: "json", joins: true},
}

// runBy returns what a command has run in its turn.
func runBy(command []arg) []handed {
	name, args := nameOf(command[0]), command[1:]
	switch {
	case among(name, "sh bash dash zsh ksh ash mksh fish"):
		return runByShell(args)
	case among(name, "source ."):
		if len(args) > 0 && isStdin(args[0]) {
			return []handed{{readsStdin: true}}
		}
		if len(args) > 0 && args[0].text == gap {
			return []handed{{script: args[0]}}
		}
	case name == "find", among(name, "fd fdfind"):
		return runByFind(args)
	case name == "trap" && len(args) > 1:
		if args[0].text == "--" {
			args = args[1:]
		}
		return []handed{{script: args[0]}}
	case name == "alias":
		var all []handed
		for _, a := range args {
			if _, value, isSet := strings.Cut(a.text, "="); isSet {
				all = append(all, handed{script: arg{text: value + ` "$@"`, kind: a.kind}})
			}
		}
		return all
	case among(name, "agent edit"):
		return runByCheck(args)
	case name == "command" && len(args) > 0 && among(args[0].text, "-v -V"):
		return nil
	case among(name, "job shell"):
		verb := slices.IndexFunc(args, func(a arg) bool { return !strings.HasPrefix(a.text, "-") })
		if verb < 0 || args[verb].known() && !among(args[verb].text, "start run send") || slices.Contains(texts(args[verb:min(verb+2, len(args))]), "--help") {
			return nil
		}
		args = args[verb+1:]
	}
	if known := slices.IndexFunc(wrappers, func(w wrapper) bool { return among(name, w.names) }); known >= 0 {
		return wrappers[known].unwrap(name, args)
	}
	return nil
}

func (w wrapper) unwrap(name string, args []arg) []handed {
	var all []handed
	placeholder, skips, wantsShell := "", w.skips, among(name, "job su")
	for len(args) > 0 && !args[0].many {
		word := args[0]
		if w.own != "" {
			word = ownOption(word, w.long+" "+w.own)
		}
		if !strings.HasPrefix(word.text, "-") && skips == 0 {
			break
		}
		if args = args[1:]; word.text == "--" && skips == 0 {
			break
		}
		if !strings.HasPrefix(word.text, "-") {
			skips--
			continue
		}
		option, value, isJoined := w.valued(word.text)
		given := arg{text: value, kind: word.kind}
		if option != "" && !isJoined && len(args) > 0 {
			given, args = args[0], args[1:]
		}
		switch {
		case among(option, w.scripts):
			given.text += strings.Repeat(` "$@"`, min(len(args), 1))
			all, wantsShell = append(all, handed{script: given}), false
		case name == "xargs" && among(option, "I J"):
			placeholder = given.text
		case name == "xargs" && (word.text == "-i" || word.text == "--replace"):
			placeholder = "{}"
		case name == "sudo" && among(word.text, "-s -i --shell --login"):
			wantsShell = true
		}
	}
	next := handed{}
	for len(args) > 1 && !w.joins && !args[0].many && strings.Index(args[0].text, "=") > 0 || name == "env" && len(args) == 1 && isAssignment(args[0].text) {
		args, next.setsVariables = args[1:], true
	}
	switch {
	case len(args) == 0 && wantsShell:
		next.readsStdin = true
	case len(args) == 0:
		return all
	case w.joins || w.isLenient && len(args) == 1 && !next.setsVariables:
		next.script.text = strings.Join(texts(args), " ")
		next.script.kind = slices.MaxFunc(args, func(a, b arg) int { return int(a.kind - b.kind) }).kind
	case name == "xargs" && placeholder != "":
		next.args = filled(args, placeholder, unknown)
	case name == "xargs":
		next.args = append(slices.Clone(args), arg{text: gap, kind: opaque, many: true})
	case name == "job" && len(args) > 2 && args[1].text == "--": // the first word may be its name
		next.args, all = args, w.unwrap(name, args[1:])
	default:
		next.args = args
	}
	return append(all, next)
}

// valued returns the option in a word that takes a value, and the value if that is in the word too.
func (w wrapper) valued(word string) (option, value string, isJoined bool) {
	if long, isLong := strings.CutPrefix(word, "--"); isLong {
		name, value, isJoined := strings.Cut(long, "=")
		for known := range strings.FieldsSeq(w.long) {
			if name != "" && strings.HasPrefix(known, name) {
				return known, value, isJoined
			}
		}
		return "", "", false
	}
	at := strings.IndexAny(word, w.short)
	if at < 0 {
		return "", "", false
	}
	return word[at : at+1], word[at+1:], at+1 < len(word)
}

func runByShell(args []arg) []handed {
	hasText, readsStdin := false, false
	for len(args) > 0 && args[0].known() && strings.IndexAny(args[0].text, "-+") == 0 {
		option := args[0].text
		isShort := !strings.HasPrefix(option, "--")
		hasText = hasText || isShort && strings.Contains(option, "c")
		readsStdin = readsStdin || isShort && strings.Contains(option, "s")
		if args = args[1:]; among(option, "--version --help") {
			return nil
		}
		if len(args) > 0 && (isShort && strings.ContainsAny(option, "oO") || among(option, "--rcfile --init-file")) {
			args = args[1:]
		}
	}
	switch {
	case len(args) > 0 && (hasText || args[0].text == gap || strings.HasPrefix(args[0].text, "-")):
		return []handed{{script: args[0]}}
	case len(args) == 0 || readsStdin || isStdin(args[0]):
		return []handed{{readsStdin: true}}
	default:
		return nil
	}
}

func isStdin(file arg) bool {
	return file.text == "/dev/stdin" || strings.HasPrefix(file.text, "/dev/fd/") || strings.HasPrefix(file.text, "/proc/self/fd/")
}

func runByFind(args []arg) []handed {
	var all []handed
	for i := 0; i < len(args); i++ {
		if among(args[i].text, "-exec -execdir -ok -okdir -x -X --exec --exec-batch") {
			rest := args[i+1:]
			if end := execEnd(rest); end > 0 {
				all, i = append(all, handed{args: filled(rest[:end], "{}", arg{kind: operand})}), i+end
			}
		}
	}
	return all
}

func runByCheck(args []arg) []handed {
	var all []handed
	for i, a := range args {
		option, value, isJoined := strings.Cut(ownOption(a, "check").text, "=")
		switch {
		case option != "--check":
		case isJoined:
			all = append(all, handed{script: arg{text: value, kind: a.kind}})
		case i+1 < len(args):
			all = append(all, handed{script: args[i+1]})
		}
	}
	return all
}
