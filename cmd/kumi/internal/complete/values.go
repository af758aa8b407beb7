package complete

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/cmd/kumi/internal/suite"
	"kumi/lib/sibling"
	"kumi/lib/tool"
)

// patience is how long a Tab waits for another program.
const patience = 2 * time.Second

// values completes one flag's value, or one argument.
func (p *place) values(ctx context.Context, name, word string) answer {
	property := p.command.Schema.Properties[name]
	forms := strings.Split(property.Value, "|")
	isPath := strings.ContainsRune(word, '/') || strings.HasPrefix(word, ".") || strings.HasPrefix(word, "~")
	switch help := property.Description + p.command.About; {
	case strings.HasPrefix(word, "@") && strings.Contains(help, "@FILE"):
		return answer{use: useFiles}.after("@", word[1:])
	case slices.Contains(forms, "DIR") && (len(forms) == 1 || isPath):
		return answer{use: useFolders}
	case slices.Contains(p.program.Suggests, name):
		return p.ask(ctx, p.program.Name, name)
	// These flags mean the same in every program.
	case property.Flag != "" && (property.Value == "PROVIDER/MODEL" || property.Value == "MODEL"), p.setsModel(name):
		return p.ask(ctx, "llm", "model")
	case property.Flag == "--session":
		return p.ask(ctx, "chat", "conversation")
	case property.Value == "PROGRAM":
		return answer{useWords, namesOf(suite.Programs())}
	}
	if choices := choicesOf(property, p.command.About); len(choices) > 0 {
		return answer{useWords, tool.Suggestions(choices...)}
	}
	if isPath || p.takesFile(name) {
		return answer{use: useFiles}
	}
	return answer{use: useWords}
}

// setsModel reports whether this is the value in kumi config set model.
func (p *place) setsModel(name string) bool {
	return p.program.Name == front && name == "value" && len(p.arguments) == 1 && (p.arguments[0] == "model" || strings.HasPrefix(p.arguments[0], "aliases."))
}

func (p *place) takesFile(name string) bool {
	if offer := p.command.Offer; offer != nil && slices.ContainsFunc(offer.Parameters, func(parameter tool.Parameter) bool {
		return parameter.Name == name && (parameter.Kind == tool.Path || parameter.Kind == tool.Source)
	}) {
		return true
	}
	return slices.ContainsFunc(strings.Split(p.command.Schema.Properties[name].Value, "|"), func(form string) bool {
		return slices.Contains([]string{"FILE", "PATH", "SOURCE", "SCHEMA", "COMMAND", "TARGET", "ARG"}, form)
	})
}

// ask leaves the values to the program that keeps them.
func (p *place) ask(ctx context.Context, program, property string) answer {
	found := answer{use: useWords}
	path, err := sibling.Path(program)
	if err != nil {
		return found
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	printed, _ := exec.CommandContext(ctx, path, append([]string{tool.SuggestFlag, p.command.Name, property}, p.arguments...)...).Output()
	for line := range strings.Lines(string(printed)) {
		value, note, _ := strings.Cut(line, "\t")
		found.words = append(found.words, tool.Suggestion{Value: value, Note: note})
	}
	return found
}

// after is the answer for a value that has prefix before it in its word. There the shells would not find files themselves.
func (a answer) after(prefix, value string) answer {
	if a.use != useWords {
		a = answer{useWords, filesFor(value, a.use == useFolders)}
	}
	for i := range a.words {
		a.words[i].Value = prefix + a.words[i].Value
	}
	return a
}

func filesFor(typed string, onlyFolders bool) (files []tool.Suggestion) {
	dir, start := filepath.Split(typed)
	entries, _ := os.ReadDir(dir + ".")
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), start) || start == "" && entry.Name()[0] == '.' {
			continue
		}
		if info, err := os.Stat(dir + entry.Name()); err == nil && info.IsDir() {
			files = append(files, tool.Suggestion{Value: dir + entry.Name() + "/"})
		} else if !onlyFolders {
			files = append(files, tool.Suggestion{Value: dir + entry.Name()})
		}
	}
	return files
}
