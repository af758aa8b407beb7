package servers

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/files"
)

// inProjects are other clients' files that come with a folder.
var inProjects = []string{".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json", ".vscode/settings.json", ".hooman/mcp.json", ".codex/config.toml"}

// UserSources returns those of other clients' files that exist and are the user's own.
func UserSources() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	paths := []string{
		filepath.Join(cmp.Or(fullPath("CLAUDE_CONFIG_DIR"), home), ".claude.json"),
		filepath.Join(home, ".cursor/mcp.json"),
		filepath.Join(home, ".hooman/mcp.json"),
		filepath.Join(cmp.Or(fullPath("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"),
	}
	for _, folder := range []string{cmp.Or(fullPath("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), filepath.Join(home, "Library/Application Support")} {
		for _, file := range []string{"Claude/claude_desktop_config.json", "Code/User/mcp.json", "Code/User/settings.json", "Code - Insiders/User/mcp.json"} {
			paths = append(paths, filepath.Join(folder, file))
		}
	}
	return existing(paths)
}

func fullPath(variable string) string {
	if path := os.Getenv(variable); filepath.IsAbs(path) {
		return path
	}
	return ""
}

// ProjectSources returns those that exist in the folders, and are not the user's own.
func ProjectSources(folders ...string) []string {
	var paths []string
	for _, folder := range slices.Compact(folders) {
		for _, file := range inProjects {
			paths = append(paths, filepath.Join(folder, file))
		}
	}
	return slices.DeleteFunc(existing(paths), isUsersOwn)
}

func existing(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// isUsersOwn also holds for the plugins that the user has installed in Claude Code.
func isUsersOwn(path string) bool {
	home, _ := os.UserHomeDir()
	return dirs.Within(filepath.Join(cmp.Or(fullPath("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "plugins"), path) ||
		slices.ContainsFunc(UserSources(), func(own string) bool {
			return files.Same(filepath.Dir(own), filepath.Dir(path)) && files.Same(own, path)
		})
}

// ProjectOf returns the folder that the file at a full path comes with, or "" if it is no project's.
func ProjectOf(path string) string {
	if isUsersOwn(path) {
		return ""
	}
	target, _ := filepath.EvalSymlinks(path)
	for _, spelling := range []string{path, target} {
		for _, file := range append(slices.Clone(inProjects), ".kumi/"+config.MCPFile) {
			if at := len(spelling) - len(file) - 1; at >= 0 && strings.EqualFold(spelling[at:], "/"+file) {
				folder, _ := filepath.EvalSymlinks(spelling[:at+1])
				return folder
			}
		}
	}
	return ""
}
