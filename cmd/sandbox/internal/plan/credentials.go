package plan

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
)

// homeCredentials matter where the user has opened a folder around them.
var homeCredentials = []string{
	".ssh", ".aws", ".azure", ".gnupg", ".netrc", ".git-credentials", ".kube", ".docker", ".password-store", ".pki", ".mozilla", ".thunderbird",
	".claude", ".codex", ".gemini", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml", ".gradle/gradle.properties",
	".config/gh", ".config/glab-cli", ".config/gcloud", ".config/git/credentials", ".config/rclone", ".config/op", ".config/sops", ".config/containers",
	".config/google-chrome", ".config/chromium", ".config/BraveSoftware", ".config/microsoft-edge", ".config/vivaldi", ".config/mozilla",
	".local/share/keyrings", ".local/share/kwalletd", ".cache/huggingface/token", ".var/app", "snap",
	"Library/Keychains", "Library/Cookies", "Library/Safari", "Library/Application Support",
}

// startupFiles would run outside, if a command made one in a home folder that it may write.
var startupFiles = []string{".bash_profile", ".bash_login", ".bashrc", ".bash_aliases", ".profile", ".zshenv", ".zprofile", ".zshrc", ".ssh"}

var xdgVariables = []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}

const whyDotted = "settings in your home folder"

// stores returns kumi's own folders.
func stores() (folders []string) {
	folders = dirs.Own()
	if base := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(base) {
		return append(folders, filepath.Join(base, "kumi"))
	}
	return append(folders, fmt.Sprintf("/tmp/kumi-%d", os.Getuid()))
}

// credentials returns where the user's credentials and kumi's stores are.
func (p *Plan) credentials() []string {
	if p.kept == nil {
		for _, name := range homeCredentials {
			if at := p.resolve(filepath.Join(p.home, name)); at.exists() {
				p.kept = append(p.kept, at.path)
			}
		}
		for _, folder := range stores() {
			p.kept = append(p.kept, p.resolve(folder).path)
		}
	}
	return p.kept
}

func (p *Plan) hideCredentials() {
	if _, accounts := findHome(); len(accounts) > 1 && p.resolve(accounts).path != p.home && p.At(accounts).Why != "system" {
		p.hide(accounts, "a home folder")
	}
	if p.visible(p.home) {
		p.hideDotted()
	}
	for _, name := range homeCredentials {
		p.hide(filepath.Join(p.home, name), "credentials")
	}
	for _, path := range systemCredentials {
		if unix.Access(path, unix.R_OK) == nil {
			p.hide(path, "credentials")
		}
	}
	for _, name := range xdgVariables {
		if folder := os.Getenv(name); filepath.IsAbs(folder) {
			if at := p.resolve(folder); p.At(at.path).Access == Absent || name == "XDG_RUNTIME_DIR" && at.isDir() {
				p.show(at, Rule{Access: Private, Why: "the command's own"})
			}
		}
	}
	all := stores()
	for _, folder := range all {
		// The runtime folder has a mode that kumi checks, so it is made before a socket in it is.
		if at := p.resolve(folder); folder == all[len(all)-1] && p.At(at.path).Access == Private {
			p.show(at, Rule{Access: Private, Why: "kumi's stores"})
		} else if at = p.reserve(at, asFolders); at.exists() && p.visible(at.path) {
			p.fixLinks(at)
			p.add(Rule{Path: at.path, Access: Private, Why: "kumi's stores"})
		}
	}
	if file := os.Getenv("KUMI_CONFIG"); file != "" {
		if at := p.resolve(file); p.visible(at.path) {
			p.hide(file, "kumi's settings")
		} else if !within(at.path, "/dev") && !within(at.path, "/proc") {
			p.link(at)
			p.Files[at.path] = nil
		}
	}
}

// hideDotted is for a home folder that the user has opened: no list could name all that keeps a login there.
func (p *Plan) hideDotted() {
	entries, _ := os.ReadDir(p.home)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, ".") && name != ".git" || name == "Library" {
			p.hide(filepath.Join(p.home, name), whyDotted)
		}
	}
	for _, name := range startupFiles {
		p.forbid(filepath.Join(p.home, name))
	}
	for _, name := range []string{".config", ".local", ".cache"} {
		p.reserve(p.resolve(filepath.Join(p.home, name)), asFolder)
		p.hide(filepath.Join(p.home, name), whyDotted)
	}
}

func notice() []byte { return []byte("# hidden by kumi's sandbox; --read FILE opens it\n") }

// hide covers what is at a path, if it would be visible.
func (p *Plan) hide(path, why string) {
	at := p.resolve(path)
	if !at.exists() || !p.visible(at.path) || within(at.path, "/dev") {
		return
	}
	p.fixLinks(at)
	rule := Rule{Path: at.path, Access: Hidden, Why: why, Content: notice}
	if at.isDir() {
		rule.Access, rule.Content = Private, nil
		if !slices.Contains([]string{whyDotted, "a home folder"}, why) && p.writable(at.path) {
			rule.Access = Sealed // or a write would seem to have worked
		}
	}
	p.add(rule)
}

// inHome returns the folder that a variable names, or else the one in the home folder.
func (p *Plan) inHome(variable, name string) string {
	return cmp.Or(absolute(os.Getenv(variable)), filepath.Join(p.home, name))
}

func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return ""
}
