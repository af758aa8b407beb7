package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/dirs"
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

// holds remembers, since each part of a command asks about the same few folders.
func (j *judge) holds(full string) bool {
	isHeld, isKnown := j.held[full]
	if !isKnown {
		j.spend(programSteps)
		isHeld = j.Rules.holds(full)
		j.held[full] = isHeld
	}
	return isHeld
}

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
	default:
		if file.kind != globbed && j.isSecret(from(at.dir, file.text), actual) {
			j.directOnly("one would hide %s", brief(file.text))
		}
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
	if j.isSecret(from(at.dir, file.text), actual) {
		j.ask("%s may hold secrets", brief(file.text))
	}
	if !exists(actual) {
		j.missing = file.text
	}
	return isFolder(actual)
}

func (j *judge) isSecret(named, actual string) bool {
	named = filepath.Clean(named)
	return exists(actual) && (secret.IsFile(actual) || named != actual && secret.IsFile(named) || j.isUsersOwn(actual) || j.isKumisOwn(actual))
}

// isUsersOwn reports whether a path is among the settings and stores of a home folder that is itself in the workspace.
func (j *judge) isUsersOwn(actual string) bool {
	home := resolve(j.shell.Env["HOME"])
	rest, isBelow := strings.CutPrefix(actual, home+"/")
	first, _, _ := strings.Cut(rest, "/")
	return isBelow && len(j.rootOf(actual)) <= len(home) && (strings.HasPrefix(first, ".") || among(first, "Library snap"))
}

// isKumisOwn reports whether a path is in one of kumi's own folders, which a workspace can hold under any name.
func (j *judge) isKumisOwn(actual string) bool {
	return slices.ContainsFunc(dirs.Own(), func(folder string) bool {
		folder = resolve(folder)
		return folder != "" && dirs.Within(folder, actual) && len(j.rootOf(actual)) < len(folder)
	})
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
