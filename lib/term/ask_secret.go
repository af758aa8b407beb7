package term

import (
	"bufio"
	"context"
	"io"

	"golang.org/x/sys/unix"
)

// AskSecret is Ask with no echo. The terminal is put back as it was, also when ctx ends.
func AskSecret(ctx context.Context, question string) (string, error) {
	tty, err := OpenTTY()
	if err != nil {
		return "", err
	}
	defer tty.Close()
	fd := int(tty.Fd())
	usual, err := Modes(fd)
	if err != nil {
		return "", ErrNobody
	}
	hidden := *usual
	// The terminal's own line editing drops all past 1,024 bytes on macOS, and some keys are longer.
	hidden.Lflag &^= unix.ECHO | unix.ICANON
	hidden.Cc[unix.VMIN], hidden.Cc[unix.VTIME] = 1, 0
	// After Ctrl-Z the shell would turn the echo on, and Ctrl-\ would leave it off.
	hidden.Cc[unix.VSUSP], hidden.Cc[unix.VQUIT] = noKey, noKey
	if err := SetModes(fd, &hidden); err != nil {
		return "", ErrNobody
	}
	defer func() {
		_ = DiscardTyped(fd) // or the rest of a paste would reach the shell
		_ = SetModes(fd, usual)
	}()
	return ask(ctx, tty, question, func(typed *bufio.Reader) (string, error) {
		line, err := editLine(typed, usual)
		if err == nil {
			_, _ = io.WriteString(tty, "\n")
		}
		return line, err
	})
}

// editLine reads up to Enter. Lines that were pasted along come too, so that
// the caller does not take a part for the whole.
func editLine(typed *bufio.Reader, modes *unix.Termios) (string, error) {
	var line []rune
	for {
		key, _, err := typed.ReadRune()
		if err != nil {
			return "", err
		}
		switch key {
		case '\n', '\r':
			rest, _ := typed.Peek(typed.Buffered())
			return string(line) + "\n" + string(rest), nil
		case rune(modes.Cc[unix.VEOF]):
			return string(line), nil
		case rune(modes.Cc[unix.VERASE]), '\b':
			line = line[:max(0, len(line)-1)]
		case rune(modes.Cc[unix.VKILL]), rune(modes.Cc[unix.VWERASE]):
			line = nil
		default:
			line = append(line, key)
		}
	}
}
