package input

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/term"
)

// Compose returns text as the user's editor leaves it.
// After a failure, a file that was changed is kept, and the error names it.
func Compose(text string) (string, error) {
	file, err := os.CreateTemp("", term.Program+"-*.md")
	if err != nil {
		return "", err
	}
	keep := false
	defer func() {
		if !keep {
			_ = os.Remove(file.Name())
		}
	}()
	_, err = file.WriteString(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		return "", err
	}
	edited := ""
	if err = Edit(file.Name()); err != nil {
		err = fmt.Errorf("%w, so its text is not used; VISUAL or EDITOR names the editor", err)
	} else if edited, err = File(file.Name()); err == nil {
		return strings.TrimRight(strings.ReplaceAll(edited, "\r\n", "\n"), "\n"), nil
	}
	if saved, _ := os.ReadFile(file.Name()); len(saved) > 0 && string(saved) != text {
		keep, err = true, fmt.Errorf("%w (what you wrote is kept in %s)", err, file.Name())
	}
	return "", err
}

// Edit opens a file in the user's editor. The editor gets the terminal, so that stdin and stdout may be data.
// With no terminal it is not started: Vim would wait for ever.
func Edit(path string) error {
	terminal, err := term.OpenTTY()
	if err != nil {
		return err
	}
	defer terminal.Close()
	// The variable may hold options, as in code --wait.
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	// Ctrl-C in ed, and Ctrl-G in Emacs, signal the whole group. That is the editor's business, and ends neither sh nor this program.
	cmd := exec.Command("/bin/sh", "-c", "trap : INT; "+program+` "$1"`, "sh", path)
	term.Lent.Store(true)
	defer term.Lent.Store(false)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, os.Stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() == exit.Interrupted {
		return exit.Errorf(exit.Interrupted, "%s was interrupted", program)
	} else if err != nil {
		return fmt.Errorf("%s ended with %w", program, err)
	}
	return nil
}
