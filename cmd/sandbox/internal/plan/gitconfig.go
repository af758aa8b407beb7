package plan

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/secret"
)

// gitPatience bounds the wait for settings that include a pipe.
const gitPatience = 3 * time.Second

type gitSetting struct{ scope, file, key, value string }

type gitSettings []gitSetting

func (settings gitSettings) last(key string) (value string) {
	for _, setting := range settings {
		if setting.key == key {
			value = setting.value
		}
	}
	return value
}

// askGit reads the user's own settings, as they hold in the workspace, while other work goes on.
func (p *Plan) askGit() <-chan gitSettings {
	answer, git := make(chan gitSettings, 1), p.Program("git")
	go func() {
		answer <- slices.DeleteFunc(listSettings(git, p.Workspace), func(s gitSetting) bool { return s.scope == "local" || s.scope == "worktree" })
	}()
	return answer
}

func (p *Plan) gitConfig(flags ...string) gitSettings {
	return listSettings(p.Program("git"), "/", flags...)
}

// listSettings runs the one git command that runs nothing which a repository names.
func listSettings(git, dir string, flags ...string) (settings gitSettings) {
	if git == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, git, append([]string{"config", "--list", "--null", "--includes", "--show-scope", "--show-origin"}, flags...)...)
	cmd.Dir = dir
	cmd.Env = append([]string{"LC_ALL=C"}, slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !strings.HasPrefix(variable, "GIT_CONFIG_") && !strings.HasPrefix(variable, "HOME=") && !strings.HasPrefix(variable, "XDG_CONFIG_HOME=")
	})...)
	output, _ := cmd.Output() // what it listed before a fault still counts
	for fields := strings.Split(string(output), "\x00"); len(fields) >= 3; fields = fields[3:] {
		key, value, hasValue := strings.Cut(fields[2], "\n")
		if !hasValue {
			value = "true"
		}
		settings = append(settings, gitSetting{fields[0], strings.TrimPrefix(fields[1], "file:"), key, value})
	}
	return settings
}

// carried are the starts of the settings that shape a commit or git's output, and hold no credential.
var carried = []string{
	"user.name", "user.email", "author.", "committer.", "init.defaultbranch", "safe.", "alias.", "color.", "pull.", "rebase.", "merge.conflictstyle",
	"diff.algorithm", "diff.renames", "filter.", "core.autocrlf", "core.eol", "core.quotepath", "core.whitespace",
}

// supplyGit gives git the user's name, and the files that say what is ignored.
func (p *Plan) supplyGit() {
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var text strings.Builder
	for _, setting := range p.git {
		if setting.scope != "system" && len(secret.Within(setting.value)) == 0 &&
			slices.ContainsFunc(carried, func(start string) bool { return strings.HasPrefix(setting.key, start) }) {
			first, last := strings.IndexByte(setting.key, '.'), strings.LastIndexByte(setting.key, '.')
			section := setting.key[:first]
			if first != last {
				section += ` "` + quoted.Replace(setting.key[first+1:last]) + `"`
			}
			fmt.Fprintf(&text, "[%s]\n\t%s = \"%s\"\n", section, setting.key[last+1:], quoted.Replace(setting.value))
		}
	}
	p.supply(filepath.Join(p.home, ".gitconfig"), []byte(text.String()))
	for name, key := range map[string]string{"ignore": "core.excludesfile", "attributes": "core.attributesfile"} {
		usual := filepath.Join(p.inHome("XDG_CONFIG_HOME", ".config"), "git", name)
		content := p.readOwn(cmp.Or(absolute(p.expand(p.git.last(key))), usual))
		if name == "ignore" {
			content = append(content, p.placeholdersIgnored()...)
		}
		if len(content) > 0 {
			p.supply(usual, content)
		}
	}
}

// placeholdersIgnored keeps git clean and git stash -u from failing on an empty .kumi,
// and commits free of placeholders, and in a repository that is yet to be made, of stand-ins.
func (p *Plan) placeholdersIgnored() (patterns string) {
	if p.isHeld(filepath.Join(p.Workspace, ".kumi")) {
		patterns = "\n.kumi/"
	}
	for _, held := range p.held {
		if top := dirs.Repository(filepath.Dir(held.Name())); top != "" && !within(held.Name(), top+"/.git") && !p.resolve(held.Name()).isDir() {
			patterns += "\n" + patternFor(held.Name(), top)
		}
	}
	for _, rule := range p.Rules() {
		if folder := filepath.Dir(rule.Path); rule.Content != nil && p.writable(folder) && dirs.Repository(folder) == "" {
			patterns += "\n**" + patternFor(rule.Path, folder)
		}
	}
	return patterns
}
