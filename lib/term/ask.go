package term

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// ErrNobody means that there is no person to ask.
var ErrNobody = errors.New("there is no terminal to ask on")

// Ask rings the bell and puts a question on /dev/tty, so that stdin stays data, and
// returns the line that was typed. The end of input counts as an empty line.
func Ask(ctx context.Context, question string) (string, error) {
	tty, err := OpenTTY()
	if err != nil {
		return "", err
	}
	defer tty.Close()
	_, _ = io.WriteString(tty, "\a") // ask finds a terminal that cannot be written
	return ask(ctx, tty, question, func(typed *bufio.Reader) (string, error) { return typed.ReadString('\n') })
}

// HasPerson reports whether there is a terminal on which a person can be asked.
func HasPerson() bool {
	tty, err := OpenTTY()
	return err == nil && tty.Close() == nil
}

// OpenTTY returns the terminal on which a person can be asked, or ErrNobody.
func OpenTTY() (*os.File, error) {
	if InAgent() {
		return nil, ErrNobody
	}
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil, ErrNobody
	}
	return tty, nil
}

func ask(ctx context.Context, tty *os.File, question string, readLine func(*bufio.Reader) (string, error)) (string, error) {
	// What was typed before the question appeared is no answer to it.
	if err := DiscardTyped(int(tty.Fd())); errors.Is(err, unix.EIO) {
		return "", ErrNobody
	}
	if _, err := io.WriteString(tty, Visible(question)); err != nil {
		return "", ErrNobody
	}
	typed := make(chan string, 1)
	go func() {
		line, err := readLine(bufio.NewReader(tty))
		if err != nil {
			line = ""
			_, _ = io.WriteString(tty, "\n")
		}
		typed <- strings.TrimSpace(line)
	}()
	select {
	case line := <-typed:
		return line, nil
	case <-ctx.Done():
		_, _ = io.WriteString(tty, "\n")
		return "", context.Cause(ctx)
	}
}

// IsYes reports whether an answer agrees.
func IsYes(answer string) bool {
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
