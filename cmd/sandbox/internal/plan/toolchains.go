package plan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/secret"
)

// toolchains are the folders in a home that hold programs, and no credentials.
var toolchains = []string{
	".cargo/bin", ".rustup", ".pyenv", ".nvm", ".volta", ".fnm", ".nodenv", ".bun/bin", ".deno/bin", ".rbenv", ".rvm", ".asdf", ".goenv", ".jenv",
	".sdkman/candidates", ".ghcup", ".opam", ".elan", ".juliaup", ".dotnet/sdk", ".dotnet/shared", ".dotnet/host", ".local/lib", ".local/pipx/venvs",
	".local/share/pipx/venvs", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/mise", ".local/share/fnm", ".local/share/pnpm",
	".local/share/pypoetry/venv", ".tool-versions", ".terminfo",
}

// toolchainVariables name a toolchain's folder, or the certificates to trust.
var toolchainVariables = []string{
	"GOROOT", "JAVA_HOME", "RUSTUP_HOME", "PYENV_ROOT", "NVM_DIR", "VOLTA_HOME", "RBENV_ROOT", "ASDF_DATA_DIR", "MISE_DATA_DIR", "VIRTUAL_ENV",
	"CONDA_PREFIX", "DOTNET_ROOT", "ANDROID_HOME", "GEM_HOME",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT", "GIT_SSL_CAINFO", "CARGO_HTTP_CAINFO",
}

// prefixMarks tell a toolchain from any other folder that has a bin.
var prefixMarks = []string{"pyvenv.cfg", "conda-meta", "pkg/tool", "lib/jrt-fs.jar", "lib/rustlib", "include/node"}

func (p *Plan) showToolchains() {
	for _, name := range toolchains {
		p.offer(filepath.Join(p.home, name), "toolchain")
	}
	for _, name := range toolchainVariables {
		p.offer(os.Getenv(name), name)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		p.showOnPath(filepath.Clean(folder))
	}
	// After each pip install, pyenv would write its shims, and fail the command.
	for _, rule := range p.Rules() {
		if rule.Why != "PYENV_ROOT" && filepath.Base(rule.Path) != ".pyenv" {
			continue
		}
		if hook := p.resolve(rule.Path + "/pyenv.d/exec/pip-rehash.bash"); hook.exists() && p.At(hook.path).Access == Read {
			p.add(Rule{Path: hook.path, Access: Amended, Why: "emptied", Content: func() []byte { return nil }})
		}
	}
}

func (p *Plan) showOnPath(folder string) {
	if strings.HasPrefix(folder, "/mnt/c/") {
		return // under WSL, Windows' own programs, which are slow to list and cannot be confined
	}
	for _, name := range toolchains {
		if before, _, found := strings.Cut(folder+"/", "/"+name+"/"); found {
			p.offer(before+"/"+name, "toolchain")
		}
	}
	at := p.resolve(folder)
	if !p.mayOffer(folder, at) || p.visible(at.path) {
		p.offer(folder, "PATH") // for its links
		return
	}
	if prefix := filepath.Dir(at.path); filepath.Base(at.path) == "bin" && !p.isShared(prefix) {
		if slices.ContainsFunc(prefixMarks, func(mark string) bool { return p.lstat(prefix+"/"+mark).err == nil }) {
			p.offer(prefix, "toolchain")
		}
		for _, beside := range []string{"lib", "libexec"} {
			// A project's folder may have been a workspace, so its links are not followed.
			if p.lstat(prefix+"/"+beside).target == "" {
				p.offer(prefix+"/"+beside, "beside PATH")
			}
		}
	}
	p.offer(folder, "PATH")
	entries, _ := os.ReadDir(at.path)
	for _, entry := range entries {
		if file := at.path + "/" + entry.Name(); entry.Type().IsRegular() && secret.IsFile(file) {
			p.hide(file, "secret")
		}
	}
}

// offer shows a path that the user did not name, if that is safe.
func (p *Plan) offer(path, why string) {
	switch at := p.resolve(path); {
	case !p.mayOffer(path, at):
	case p.visible(at.path):
		p.link(at)
	default:
		if p.rules[at.path].Why == whyDotted {
			delete(p.rules, at.path)
		}
		p.show(at, Rule{Access: Read, Why: why})
	}
}

func (p *Plan) link(at place) { maps.Copy(p.Links, at.links) }

func (p *Plan) mayOffer(path string, at place) bool {
	if !filepath.IsAbs(path) || !at.exists() || p.isShared(at.path) || within(at.path, "/proc") || within(at.path, "/dev") {
		return false
	}
	if p.plantedLink(at) != "" {
		return false
	}
	return !slices.ContainsFunc(p.credentials(), func(kept string) bool {
		return within(at.path, kept) || within(kept, at.path)
	})
}
