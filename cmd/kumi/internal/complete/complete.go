// Package complete answers a Tab in bash, zsh and fish.
//
// The shells' scripts know no command or flag. Each passes the line here, where it is read
// against the program's --describe, so the three agree and none goes stale after an upgrade.
//
// A value is known by the word that stands for it in help, such as FILE, DIR or PROVIDER/MODEL.
// A program gives any others with tool.Suggests.
package complete

import (
	"context"
	"embed"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/described"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/sibling"
	"kumi/lib/tool"
)

const front = "kumi"

//go:embed scripts
var scripts embed.FS

// Script returns what a shell must load.
func Script(ctx context.Context, shell string) (string, error) {
	script, err := scripts.ReadFile("scripts/kumi." + shell)
	if err != nil {
		return "", exit.Errorf(exit.Usage, "there are no completions for %.40q; give bash, zsh or fish", shell)
	}
	programs, err := described.Programs(ctx)
	var names []string
	for _, program := range programs {
		names = append(names, program.Name)
	}
	return strings.NewReplacer("{{names}}", strings.Join(names, " "), "{{pattern}}", strings.Join(names, "|")).Replace(string(script)), err
}

// What the shell is to do, which is the first line of an answer.
const (
	useWords   = "words"
	useFiles   = "files"
	useFolders = "folders"
	// foreign means that the command is another program of the same name.
	foreign = "foreign"
)

// answer's words are all that could stand there, since zsh and fish match more than the start of one.
type answer struct {
	use   string
	words []tool.Suggestion
}

// Answer prints what a script asks for.
//
//	words COMMAND WORD…   the values for the last word, with their notes
//	bash LINE WORD        the same, as text to put in the place of WORD, which ends LINE
//	ours NAME…            those of the names that PATH leads to kumi's programs
func Answer(ctx context.Context, w io.Writer, form string, args []string) error {
	var found answer
	switch {
	case form == "ours":
		_, err := fmt.Fprintln(w, strings.Join(slices.DeleteFunc(args, func(name string) bool { return programOf(name) == "" }), " "))
		return err
	case form == "words" && len(args) > 1:
		found = complete(ctx, args)
	case form == "bash" && len(args) == 2:
		found = forBash(ctx, args[0], args[1])
	default:
		return exit.Errorf(exit.Usage, "this is for the script of kumi completion; start a new shell, which loads it again")
	}
	if _, err := fmt.Fprintln(w, found.use); err != nil {
		return err
	}
	return tool.PrintSuggestions(w, found.words)
}

// complete takes the words of a command, without their quotes, of which the last is being typed.
func complete(ctx context.Context, words []string) answer {
	name := programOf(words[0])
	if name == "" {
		return answer{use: foreign}
	}
	typed, last := words[1:len(words)-1], words[len(words)-1]
	program := describe(ctx, name)
	if name == front && slices.Equal(typed, []string{"help"}) {
		typed = nil
	}
	if name == front && len(typed) > 0 {
		if other := describe(ctx, typed[0]); other != nil {
			program, typed = other, typed[1:]
		}
	}
	if program == nil {
		return answer{use: useFiles}
	}
	return locate(program, typed).complete(ctx, last)
}

// programOf returns the name of the program of kumi's that a command runs, if it does.
func programOf(command string) string {
	if filepath.Base(command) == front {
		return front
	}
	path, err := exec.LookPath(dirs.Expand(command))
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	own, missing := sibling.Path(filepath.Base(path))
	if err != nil || missing != nil || !files.Same(path, own) {
		return ""
	}
	return filepath.Base(path)
}

func describe(ctx context.Context, name string) *tool.Description {
	programs, _ := described.Chosen(ctx, func(other string) bool { return other == name })
	if len(programs) == 0 {
		return nil
	}
	return programs[0]
}
