// Package system sets the scene for the model: its system prompt, and its shell's environment.
package system

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/prompts"
)

// Prompt returns the system prompt. It holds nothing that changes by itself,
// such as the date, so that providers' caches hit when a session resumes.
func Prompt(settings *config.Settings) (string, error) {
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	prompt := strings.NewReplacer("{{system}}", runtime.GOOS, "{{folder}}", filepath.Base(here)).Replace(prompts.Agent)
	user, err := dirs.Config("instructions.md")
	if err != nil {
		return "", err
	}
	paths := []string{user}
	if settings.Project != "" {
		paths = appendOwn(paths, filepath.Dir(settings.Project), ".kumi/instructions.md")
	}
	folders := foldersFromRoot(here)
	for _, folder := range folders {
		name := "AGENTS.md"
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			name = "CLAUDE.md"
		}
		relative, _ := filepath.Rel(folders[0], filepath.Join(folder, name))
		paths = appendOwn(paths, folders[0], relative)
	}
	for _, path := range paths {
		text, err := input.File(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")); text != "" {
			prompt += fmt.Sprintf("\n# Instructions from %s\n\n%s\n", path, text)
		}
	}
	return prompt, nil
}

// appendOwn adds a project's file to paths, unless it is a link out of the
// project: a clone could otherwise have any of the user's files sent to the provider.
func appendOwn(paths []string, project, name string) []string {
	path := filepath.Join(project, name)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return paths
	}
	project, _ = filepath.EvalSymlinks(project)
	inside, _ := filepath.Rel(project, target)
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() || !filepath.IsLocal(inside) ||
		filepath.Base(target) != filepath.Base(name) && !strings.EqualFold(filepath.Ext(target), ".md") {
		term.Warn("leaving out %s: it is not a Markdown file within %s", path, project)
		return paths
	}
	return append(paths, path)
}

// foldersFromRoot returns the folders from the git repository's top down to
// here, or outside a repository, only here.
func foldersFromRoot(here string) []string {
	top := cmp.Or(dirs.Repository(here), here)
	var folders []string
	for folder := range dirs.Upwards(here) {
		if folders = slices.Insert(folders, 0, folder); folder == top {
			break
		}
	}
	return folders
}

// Environment returns this process's environment without the providers' keys,
// and without the user's conversation, which is not the model's to write in.
// The utilities come first on its PATH.
func Environment(settings *config.Settings) []string {
	withheld := append(settings.KeyVariables(), "KUMI_CHAT", "KUMI_AGENT")
	environment := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(withheld, name)
	})
	if folder, err := linkUtilities(); err != nil {
		term.Warn("the model may not find %s: %v", strings.Join(utilities, " or "), err)
	} else {
		environment = append(environment, "PATH="+folder+":"+cmp.Or(os.Getenv("PATH"), "/usr/bin:/bin"))
	}
	return append(environment, "KUMI_AGENT=1")
}
