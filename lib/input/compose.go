package input

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"kumi/lib/term"
)

// Compose returns text as the user's editor leaves it. The editor gets the
// terminal, if there is one, so that stdin and stdout may be data.
func Compose(text string) (string, error) {
	file, err := os.CreateTemp("", term.Program+"-*.md")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		return "", err
	}
	// The variable may hold options, as in code --wait.
	program := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("/bin/sh", "-c", program+` "$1"`, "sh", file.Name())
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0); err == nil {
		defer terminal.Close()
		cmd.Stdin, cmd.Stdout = terminal, terminal
	}
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s ended with %w, so its text is not used; VISUAL or EDITOR names the editor", program, err)
	}
	edited, err := File(file.Name())
	return strings.TrimRight(strings.ReplaceAll(edited, "\r\n", "\n"), "\n"), err
}
