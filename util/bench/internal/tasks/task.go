// Package tasks has agents do small tasks with a real model, and counts what each solved and spent.
//
// A third of the tasks are kept apart, in judged. Prompts are tuned on the
// transcripts of the others alone, so that a gain there means something.
package tasks

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"kumi/lib/exit"
)

//go:embed practice judged
var archives embed.FS

// The sets of tasks.
const (
	Practice = "practice"
	Judged   = "judged"
)

// Task is something to ask for, and the way to tell whether it was done.
type Task struct {
	Name, Set, Text string

	files map[string]string
	// editArgs is empty where the task needs a command.
	editArgs []string
	// These are bash scripts. The solution only proves that the check can pass.
	setup, check, solution string
}

// Named returns the tasks with these names or in these sets, or with no name all of them.
func Named(names []string) ([]Task, error) {
	paths, _ := fs.Glob(archives, "*/*.txt")
	var all []Task
	for _, file := range paths {
		content, _ := archives.ReadFile(file)
		all = append(all, parse(file, content))
	}
	for _, name := range names {
		if !slices.ContainsFunc(all, func(t Task) bool { return t.Name == name || t.Set == name }) {
			return nil, exit.Errorf(exit.Usage, "unknown task %.60q; bench tasks --list names them", name)
		}
	}
	return slices.DeleteFunc(all, func(t Task) bool {
		return len(names) > 0 && !slices.Contains(names, t.Name) && !slices.Contains(names, t.Set)
	}), nil
}

func parse(file string, content []byte) Task {
	archive := txtar.Parse(content)
	parts := map[string]string{}
	task := Task{
		Name: strings.TrimSuffix(path.Base(file), ".txt"), Set: path.Dir(file),
		Text: strings.TrimSpace(string(archive.Comment)), files: map[string]string{},
	}
	for _, part := range archive.Files {
		if name, ok := strings.CutPrefix(part.Name, "work/"); ok {
			task.files[name] = string(part.Data)
		} else {
			parts[part.Name] = string(part.Data)
		}
	}
	task.editArgs, task.setup, task.check, task.solution = strings.Fields(parts["edit"]), parts["setup"], parts["check"], parts["solution"]
	return task
}

// bash stops at the first line that fails.
func bash(script string) []string { return []string{"bash", "-euo", "pipefail", "-c", script} }
