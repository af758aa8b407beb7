package editor

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"kumi/lib/input"
	"kumi/lib/term"
)

// Compose returns text as the user's editor leaves it, or as it was if that fails.
func Compose(text string) string {
	edited, err := compose(text)
	if err != nil {
		term.Warn("%v", err)
		return text
	}
	return edited
}

func compose(text string) (string, error) {
	file, err := os.CreateTemp("", "chat-*.md")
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
	cmd := exec.Command("sh", "-c", program+` "$1"`, "sh", file.Name())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s ended with %w, so the text is as it was; VISUAL or EDITOR names the editor", program, err)
	}
	edited, err := input.File(file.Name())
	return strings.TrimRight(withNewlines([]byte(edited)), "\n"), err
}
