package plan

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"kumi/lib/secret"
)

// systemSettings are visible, and may hold a registry's or a proxy's password.
var systemSettings = []string{"/etc/gitconfig", "/etc/npmrc", "/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/environment", "/etc/wgetrc", "/etc/conda/.condarc"}

// supplySettings tells the toolchains of the user's mirrors and choices, without the credentials.
func (p *Plan) supplySettings() {
	config := p.inHome("XDG_CONFIG_HOME", ".config")
	for _, file := range []string{
		cmp.Or(absolute(os.Getenv("NPM_CONFIG_USERCONFIG")), absolute(os.Getenv("npm_config_userconfig")), p.home+"/.npmrc"),
		absolute(os.Getenv("PIP_CONFIG_FILE")), p.home + "/.pip/pip.conf", config + "/pip/pip.conf", config + "/uv/uv.toml", p.goSettingsFile(),
	} {
		if file != "" && p.visible(file) {
			p.withoutCredentials(file)
		} else if content := p.readOwn(file); len(content) > 0 {
			p.supply(file, stripped(content))
		}
	}
	p.supplyGit()
	for _, file := range systemSettings {
		p.withoutCredentials(file)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if prefix := filepath.Dir(folder); filepath.IsAbs(folder) && filepath.Base(folder) == "bin" && p.At(p.resolve(prefix).path).Access == Read {
			for _, name := range []string{"etc/npmrc", "etc/gitconfig", "pip.conf", ".condarc"} {
				p.withoutCredentials(filepath.Join(prefix, name))
			}
		}
	}
}

// readOwn reads a file of the user's, unless a confined command could have aimed its path elsewhere.
func (p *Plan) readOwn(file string) []byte {
	at := p.resolve(file)
	if file == "" || !at.exists() || p.plantedLink(at) != "" {
		return nil
	}
	content, _ := secret.Read(at.path)
	return content
}

// supply has the command find this content at a path.
func (p *Plan) supply(file string, content []byte) {
	if p.Scratch != "" {
		if rest, isInHome := strings.CutPrefix(file, p.home+"/"); isInHome {
			p.Files[filepath.Join(p.Scratch, rest)] = content
		}
		return
	}
	if folder := p.At(filepath.Dir(file)); folder.Access == Private && p.rules[file].Access == Absent {
		p.Files[filepath.Clean(file)] = content
		return
	}
	at := p.reserve(p.resolve(file), asFile)
	switch rule := p.At(at.path); {
	case rule.Access == Absent || rule.Access == Private:
		p.link(at)
		p.Files[at.path] = content
	case at.exists() && at.info.Mode().IsRegular() && (!rule.named || rule.Path != at.path):
		delete(p.rules, at.path)
		p.add(Rule{Path: at.path, Access: Amended, Why: whyStripped, Content: func() []byte { return content }})
	}
}

const whyStripped = "without its credentials"

// withoutCredentials covers a visible file of settings, if it has any.
func (p *Plan) withoutCredentials(file string) {
	at := p.resolve(file)
	if !at.exists() || !p.visible(at.path) {
		return
	}
	if content, _ := secret.Read(at.path); !bytes.Equal(stripped(content), content) {
		p.add(Rule{Path: at.path, Access: Amended, Why: whyStripped, Content: func() []byte { return stripped(readPlain(at.path)) }})
	}
}

// readPlain reads a file for the command, and nothing from a link that has taken its place.
func readPlain(path string) []byte {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.NewSectionReader(file, 0, mostStandIn))
	return content
}

// stripped returns NAME = VALUE settings without those that hold a credential,
// or name a proxy: the sandbox's own is the only one that can be reached.
func stripped(content []byte) (kept []byte) {
	if bytes.IndexByte(content, 0) >= 0 {
		return nil // such as UTF-16, which no tool reads, and in which nothing would be found
	}
	isDropped := false
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(string(content))) {
		if strings.HasPrefix(line, "#") && !strings.ContainsAny(line, "=@_") {
			isDropped = false
		} else if !isDropped || strings.ContainsAny(line, "=[") || !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") {
			line = withoutLogin(line)
			name, value, isSetting := strings.Cut(line, "=")
			name = strings.ToLower(strings.TrimSpace(name[strings.LastIndexAny(name, ":/")+1:]))
			isDropped = len(secret.Within(line)) > 0 || secret.IsVariable(name, cmp.Or(strings.Trim(value, " \t\r\n\"'"), "on the next line")) ||
				slices.Contains([]string{"extraheader", "_auth", "proxy", "https-proxy", "https_proxy", "http_proxy", "noproxy"}, name)
			if (!isSetting || strings.HasPrefix(strings.TrimSpace(line), "[")) && len(secret.Within(line)) == 0 {
				isDropped = false
			}
		}
		if !isDropped {
			kept = append(kept, line...)
		}
	}
	return kept
}

// withoutLogin takes the user and password out of each web address.
func withoutLogin(line string) string {
	parts := strings.Split(line, "://")
	for i := 1; i < len(parts); i++ {
		end := strings.IndexAny(parts[i]+" ", " \t\r\n\"',")
		at := strings.LastIndexByte(parts[i][:end], '@')
		isWeb := strings.HasSuffix(parts[i-1], "http") || strings.HasSuffix(parts[i-1], "https")
		if at >= 0 && (isWeb && !strings.Contains(parts[i][:at], "/") || len(secret.Within("x://"+parts[i][:end])) > 0) {
			parts[i] = parts[i][at+1:]
		}
	}
	return strings.Join(parts, "://")
}
