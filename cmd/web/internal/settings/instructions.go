package settings

import (
	"errors"
	"io/fs"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/input"
)

const instructionsFile = "instructions.md"

// Instructions returns the user's, with the line ends that a browser's text box has.
func Instructions() (string, error) {
	path, err := dirs.Config(instructionsFile)
	if err != nil {
		return "", err
	}
	text, err := input.File(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

// SetInstructions replaces them, unless they are no longer what the page began with.
func SetInstructions(old, text string) error {
	now, err := Instructions()
	if err != nil {
		return err
	}
	if now != old {
		return errors.New("the instructions have been changed elsewhere meanwhile; copy your text, and open them again")
	}
	path, _ := dirs.Config(instructionsFile)
	return files.Replace(path, []byte(text))
}
