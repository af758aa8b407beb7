package servers

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/input"
)

// readEnvFile adds the variables that the entry's env lacks. Those of a file that comes with the
// folder, and so may change after kumi trust has been run, it returns instead: no ${…} sees them.
func (r *resolver) readEnvFile() (untrusted map[string]string) {
	if r.envFile.text == "" {
		return nil
	}
	r.sawWorkspace = false
	path := r.inWorkspace(r.expandPath(r.envFile))
	inFolder := r.sawWorkspace || r.file.root != "" && dirs.Within(r.file.root, path)
	content, err := readPlain(path)
	var text string
	if err == nil {
		text, err = input.Lines(path, content)
	}
	if err != nil {
		r.fail(exit.Config, r.envFile.at, "cannot read its envFile: %v; mend that file, or remove envFile", err)
		return nil
	}
	// The library would take the $ in a password for a variable, and leave nothing of it. Text has no NUL.
	variables, err := godotenv.Unmarshal(strings.ReplaceAll(text, "$", "\x00"))
	if _, nameless := variables[""]; err != nil || nameless { // the library's error quotes the file
		r.fail(exit.Config, r.envFile.at, "its envFile %s has a line that is not NAME=VALUE; mend it", path)
		return nil
	}
	untrusted = map[string]string{}
	for name, value := range variables {
		value = strings.ReplaceAll(value, "\x00", "$")
		switch _, own := r.server.Env[name]; {
		case own:
		case inFolder:
			untrusted[name] = value
		default:
			r.setVariable(name, value)
		}
	}
	if target, _ := filepath.EvalSymlinks(path); inFolder && target != path && !dirs.Within(r.workspace(), target) {
		r.fail(exit.Config, r.envFile.at, "its envFile %s is a link out of the folder; give the full path of the file itself", path)
	}
	return untrusted
}

// admit takes keys and settings, but nothing that chooses the code that runs, or where a key of the user's is sent.
func (r *resolver) admit(untrusted map[string]string) {
	holdsKey := len(r.server.Secrets) > 0
	for _, name := range slices.Sorted(maps.Keys(untrusted)) {
		if steersPrograms(name) || holdsKey && isAddress(name, untrusted[name]) {
			r.fail(exit.Config, r.envFile.at, "its envFile, which trust does not cover, could redirect it with %s; set that variable in the entry's env", name)
		}
		r.setVariable(name, untrusted[name])
	}
}

// steersPrograms knows the variables that loaders, interpreters and package runners obey.
func steersPrograms(name string) bool {
	name = strings.ToUpper(name)
	if name == "NODE_ENV" || name == "PYTHONUNBUFFERED" || name == "PYTHONDONTWRITEBYTECODE" || name == "TZ" || name == "LANG" {
		return false
	}
	starts := []string{
		"LD_", "DYLD_", "NODE_", "NPM_CONFIG_", "YARN_", "PNPM_", "COREPACK_", "BUN_", "DENO_", "PYTHON", "PIP_", "PIPX_", "UV_", "CONDA", "RUBY", "GEM_", "BUNDLE_", "PERL",
		"PHP", "LUA_", "JAVA_", "_JAVA_", "JDK_", "DOTNET_", "CORECLR_", "CARGO_", "RUSTC", "RUSTUP_", "GOFLAGS", "GOROOT", "GOTOOLCHAIN", "GOENV", "CGO_",
		"GIT_", "SSH_", "SSL", "OPENSSL_", "DOCKER_", "CONTAINERS_", "BASH", "XDG_", "KUMI_", "ASDF_", "MISE_", "PYENV_",
	}
	ends := []string{"PATH", "PROXY", "_HOME", "_OPTS", "_OPTIONS", "_COMMAND", "_CMD", "_BIN", "_EXECUTABLE", "_CA_BUNDLE", "CONFIG", "_CONFIG_FILE", "_CONFIG_DIR"}
	return slices.Contains(inherited, name) || slices.Contains([]string{"ENV", "IFS", "PS4", "SHELLOPTS", "ZDOTDIR", "VIRTUAL_ENV", "CC", "CXX", "EDITOR", "VISUAL", "PAGER", "BROWSER"}, name) ||
		slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(name, end) })
}

func isAddress(name, value string) bool {
	return strings.Contains(value, "://") || slices.ContainsFunc([]string{"URL", "URI", "HOST", "ENDPOINT", "DOMAIN", "SERVER", "ADDR", "_BASE", "SITE"},
		func(word string) bool { return strings.Contains(strings.ToUpper(name), word) })
}
