package policy

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/secret"
)

const maxLinks = 40

// resolve follows a full path as the kernel would, and goes on past a name that is missing.
// It returns "" for one that means something else to each process, or to bash.
func resolve(full string) string {
	actual, rest := "/", strings.Split(full, "/")
	for links := 0; len(rest) > 0; {
		next := filepath.Join(actual, rest[0])
		if rest = rest[1:]; among(next, "/proc /dev/fd /dev/tcp /dev/udp") || links > maxLinks || len(next) > 4096 {
			return ""
		}
		target, err := os.Readlink(next)
		if err != nil {
			actual = next
			continue
		}
		if links++; filepath.IsAbs(target) {
			actual = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return actual
}

// from returns a path as seen from dir. It is not cleaned, since link/.. need not be where link is.
func from(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return dir + "/" + name
}

// rootOf returns the innermost root that holds a resolved path, or "".
func (r *Rules) rootOf(actual string) string {
	found := ""
	for _, root := range r.Roots {
		if len(root) > len(found) && (actual == root || strings.HasPrefix(actual, strings.TrimSuffix(root, "/")+"/")) {
			found = root
		}
	}
	return found
}

func (r *Rules) holds(full string) bool { return filepath.IsAbs(full) && r.rootOf(resolve(full)) != "" }

// unfitForOutside says why no pattern covers a command that outside would run in dir, or "".
func (r *Rules) unfitForOutside(dir string) string {
	if !r.holds(dir) {
		return "it would run in a folder that is not in the workspace"
	}
	actual := resolve(dir)
	for root := r.rootOf(actual); actual != root; actual = filepath.Dir(actual) {
		// Git also takes for a repository any folder that has a HEAD and the rest of a bare one.
		if exists(actual+"/.git") || exists(actual+"/HEAD") {
			return "it would run in " + actual + ", a nested repository whose settings and hooks are not protected"
		}
	}
	return ""
}

func exists(full string) bool {
	_, err := os.Lstat(full)
	return err == nil
}

func isFolder(full string) bool {
	info, err := os.Stat(full)
	return err == nil && info.IsDir()
}

// name checks a path of which only the name, size and the like are read. It returns where that leads, if known.
func (j *judge) name(file arg, at place) string {
	if among(file.text, "/dev/null /dev/stdin") {
		return ""
	}
	if file.kind == opaque {
		j.ask("%s may name any file", brief(file.text))
		return ""
	}
	actual := resolve(from(at.dir, strings.ReplaceAll(file.text, gap, "_")))
	switch {
	case at.dir == "" || j.rootOf(actual) == "":
		j.ask("%s is not in the workspace", brief(file.text))
	case !file.known():
		j.confineOnly("the files that it reads are not named")
	case file.kind != globbed && j.isSecret(from(at.dir, file.text), actual):
		j.ask("%s may hold secrets", brief(file.text))
	default:
		return actual
	}
	return ""
}

// content checks a file that is read. It reports whether that is a folder.
func (j *judge) content(file arg, at place) bool {
	if file.text == "-" && file.kind == literal && !exists(at.dir+"/-") {
		return false
	}
	actual := j.name(file, at)
	if actual == "" {
		return false
	}
	if file.kind == globbed && j.isSecret(from(at.dir, file.text), actual) {
		j.ask("%s may hold secrets", brief(file.text))
	}
	if !exists(actual) {
		j.missing = file.text
	}
	return isFolder(actual)
}

func (j *judge) isSecret(named, actual string) bool {
	named = filepath.Clean(named)
	return exists(actual) && (secret.IsFile(actual) || named != actual && secret.IsFile(named))
}

// glob lists what a flat word matches, and looks into no folder outside the roots.
func (j *judge) glob(word arg, at place) []arg {
	vague := []arg{{text: gap, kind: opaque, many: true}}
	if !word.known() || at.dir == "" || !isPlainGlob(word.text) {
		j.ask("what %s matches cannot be foreseen", brief(word.text))
		return vague
	}
	matches := []string{""}
	for i, part := range strings.Split(word.text, "/") {
		var next []string
		for _, match := range matches {
			if i > 0 {
				match += "/"
			}
			if globStart(part) < 0 {
				next = append(next, match+unescape(part))
				continue
			}
			folder := from(at.dir, match)
			if !j.holds(folder) {
				j.ask("%s is not in the workspace", brief(word.text))
				return vague
			}
			for _, name := range j.namesLike(part, folder) {
				next = append(next, match+name)
			}
		}
		matches = next
	}
	var args []arg
	for _, match := range matches {
		if strings.HasPrefix(match, "-") {
			j.ask("%s matches %s, which would be taken for an option", brief(word.text), brief(match))
		}
		if exists(from(at.dir, match)) {
			args = append(args, arg{text: match, kind: globbed})
		}
	}
	if args == nil {
		return []arg{{text: unescape(word.text), kind: expanded}}
	}
	return args
}

// isPlainGlob refuses **, which depends on the shell's options, and all but the simplest brackets.
func isPlainGlob(flat string) bool {
	if strings.Contains(flat, "**") {
		return false
	}
	for _, bracket := range splitBare(flat, "[")[1:] {
		set, _, closed := strings.Cut(bracket, "]")
		if _, err := path.Match("["+set+"]", ""); err != nil || !closed || !only(set, alphanumerics+"-_.") {
			return false
		}
	}
	return true
}

func (j *judge) namesLike(part, folder string) []string {
	opened, err := os.Open(folder + "/.") // which fails for a FIFO, and does not wait
	if err != nil {
		return nil
	}
	defer opened.Close()
	names, _ := opened.Readdirnames(-1)
	if !j.spend(len(names)) {
		return nil
	}
	slices.Sort(names)
	// Before bash 5.2, .* matches the folder above too.
	return slices.DeleteFunc(append(names, ".."), func(name string) bool {
		// In the C locale, ? is one byte of a letter.
		matches, _ := path.Match(part, name)
		bytewise, _ := path.Match(asBytes(part), asBytes(name))
		return !matches && !bytewise || name[0] == '.' && unescape(part)[0] != '.'
	})
}

func asBytes(text string) string {
	runes := make([]rune, len(text))
	for i, b := range []byte(text) {
		runes[i] = rune(b)
	}
	return string(runes)
}

// locate returns the path at which the shell would find a program, or "".
func (j *judge) locate(program string, at place) string {
	if strings.Contains(program, "/") {
		return from(at.dir, program)
	}
	for folder := range strings.SplitSeq(j.shell.Env["PATH"], ":") {
		if strings.HasPrefix(folder, "~/") {
			folder = j.shell.Env["HOME"] + folder[1:]
		}
		full := from(at.dir, folder) + "/" + program
		if info, err := os.Stat(full); err == nil && !info.IsDir() && info.Mode()&0o111 != 0 {
			return full
		}
	}
	return ""
}
