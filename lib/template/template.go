// Package template reads the prompts that llm -t and the agent's commands name, and fills in their {{names}}.
package template

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/prompts"
)

// Input is the name that stands for stdin and the arguments.
const Input = "input"

// Template is a prompt, and the options that go with it. Flags win over them.
type Template struct {
	Prompt      string            `toml:"-"`
	Description string            `toml:"description"`
	System      string            `toml:"system"`
	Model       string            `toml:"model"`
	Schema      string            `toml:"schema"`
	Reasoning   string            `toml:"reasoning"`
	Extract     bool              `toml:"extract"`
	NeedsStdin  bool              `toml:"needs_stdin"`
	Options     map[string]any    `toml:"options"`
	Vars        map[string]string `toml:"vars"`
}

// Values returns what each name stands for unless the user says otherwise.
func (t *Template) Values() map[string]string {
	values := map[string]string{
		"os":    strings.NewReplacer("darwin", "macOS", "linux", "Linux").Replace(runtime.GOOS),
		"shell": filepath.Base(cmp.Or(os.Getenv("SHELL"), "sh")),
	}
	maps.Copy(values, t.Vars)
	return values
}

// Load finds a template: a path, or NAME.md in a trusted project's prompts, the user's, or kumi's own.
func Load(settings *config.Settings, name string) (*Template, error) {
	if extension := strings.ToLower(filepath.Ext(name)); extension == ".yaml" || extension == ".yml" {
		return nil, exit.Errorf(exit.Usage, "%s is YAML; write a template as Markdown, with any options as TOML between lines of +++", name)
	}
	if strings.Contains(name, "/") || strings.HasSuffix(name, ".md") {
		text, err := input.File(name)
		if err != nil {
			return nil, exit.Errorf(exit.Usage, "--template: %w", err)
		}
		return parse(name, text)
	}
	file := name + ".md"
	content, found := settings.ProjectFiles["prompts/"+file]
	path := filepath.Join(settings.Project, "prompts", file)
	var err error
	if !found {
		if path, err = dirs.Config("prompts", file); err == nil {
			content, err = os.ReadFile(path)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		if content, err = prompts.Templates.ReadFile("templates/" + file); err != nil {
			return nil, exit.Errorf(exit.Usage, "there is no template %.60q; write %s, or use one of: %s", name, path, strings.Join(All(settings), ", "))
		}
	}
	if err != nil {
		return nil, err
	}
	text, err := input.Decode(path, content)
	if err != nil {
		return nil, err
	}
	return parse(path, text)
}

// All returns the name of every template.
func All(settings *config.Settings) []string {
	paths, _ := fs.Glob(prompts.Templates, "templates/*.md")
	if folder, err := dirs.Config("prompts"); err == nil {
		own, _ := fs.Glob(os.DirFS(folder), "*.md")
		paths = append(paths, own...)
	}
	for path := range settings.ProjectFiles {
		if matched, _ := filepath.Match("prompts/*.md", path); matched {
			paths = append(paths, path)
		}
	}
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(filepath.Base(path), ".md")
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func parse(path, text string) (*Template, error) {
	text = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	lines := strings.Split(text, "\n")
	template := &Template{Prompt: text}
	switch mark := strings.TrimSpace(lines[0]); {
	case mark == "---" && len(lines) > 1 && strings.Contains(lines[1], ":"):
		return nil, exit.Errorf(exit.Usage, "%s starts with YAML, which would be sent as the prompt; write its options as TOML between lines of +++", path)
	case mark == "+++":
		end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.TrimSpace(line) == mark })
		if end == 0 {
			return nil, exit.Errorf(exit.Usage, "%s: the options do not end; close them with a line of +++", path)
		}
		// The blank line keeps the numbers of the lines in errors true.
		read, err := toml.Decode("\n"+strings.Join(lines[1:end], "\n"), template)
		if err != nil {
			return nil, exit.Errorf(exit.Usage, "%s: %s; mend it", path, strings.TrimPrefix(err.Error(), "toml: "))
		}
		if unknown := slices.DeleteFunc(read.Undecoded(), func(key toml.Key) bool { return key[0] == "options" }); len(unknown) > 0 {
			return nil, exit.Errorf(exit.Usage, "%s: unknown option %s; use description, system, model, schema, reasoning, extract, needs_stdin, options or vars", path, unknown[0])
		}
		template.Prompt = strings.TrimSpace(strings.Join(lines[end+1:], "\n"))
	}
	if cmp.Or(template.Prompt, template.System, template.Schema) == "" {
		return nil, exit.Errorf(exit.Usage, "%s is empty; write a prompt in it", path)
	}
	return template, nil
}
