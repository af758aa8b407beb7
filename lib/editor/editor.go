// Package editor reads messages from a person at a terminal.
//
// Bubbles' text area does the editing and the wrapping. It is driven from here
// and not by a Bubble Tea program, which would query the terminal at each prompt
// and drop the keys that were typed ahead.
package editor

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"kumi/lib/draw"
	"kumi/lib/term"
)

// ErrAbandoned means that Ctrl-C was pressed on an empty line.
var ErrAbandoned = errors.New("abandoned")

// Editor reads one message after another from stdin, and draws on stdout.
// It holds the terminal from Read until Release, also between prompts.
type Editor struct {
	Field
	// Complete returns the lines that a line may be the start of.
	Complete func(line string) []string

	terminal    Terminal
	screen      screen
	endListener func()
}

// Read returns the next message, with draft as its start. It returns io.EOF for Ctrl-D.
func (e *Editor) Read(ctx context.Context, draft string) (string, error) {
	if !draw.Possible(os.Stdout) {
		_, _ = io.WriteString(os.Stdout, prompt)
		return e.terminal.Line(ctx)
	}
	e.Reset(draft)
	defer e.listen()
	if err := e.takeTerminal(ctx); err != nil {
		return "", err
	}
	for {
		if !e.terminal.HasMore() {
			e.screen.draw(&e.Field)
		}
		event, err := e.terminal.Next(ctx)
		done := false
		if err == nil {
			done, err = e.take(ctx, event)
		}
		if done || err != nil {
			e.screen.settle(e.area.Value())
			return e.Text(), err
		}
	}
}

// take reports whether the event sends the message.
func (e *Editor) take(ctx context.Context, event Event) (done bool, err error) {
	switch text := e.area.Value(); event.Key {
	case "ctrl+j": // the terminal has made it of an Enter that was typed ahead
		event.Key = "enter"
	case "ctrl+c":
		if text == "" {
			return false, ErrAbandoned
		}
		e.Clear()
	case "ctrl+d":
		if text == "" {
			return false, io.EOF
		}
	case "tab":
		e.complete(text)
	case "ctrl+l":
		e.screen.clear()
	case "ctrl+z":
		e.screen.settle(text)
		e.terminal.Suspend()
		return false, e.takeTerminal(ctx)
	case "ctrl+g", "ctrl+x":
		put(e.screen.erase())
		e.show(e.Compose(e.Text()))
		return false, e.takeTerminal(ctx)
	}
	return e.Take(event), nil
}

// complete types what all candidates share, and lists them if that is nothing.
func (e *Editor) complete(text string) {
	candidates := e.Complete(text)
	if len(candidates) == 0 {
		return
	}
	shared := []rune(candidates[0])
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate, string(shared)) {
			shared = shared[:len(shared)-1]
		}
	}
	if len(string(shared)) > len(text) {
		e.show(string(shared))
		return
	}
	e.screen.settle(text)
	for i, candidate := range candidates {
		candidates[i] = strings.TrimSpace(candidate[strings.LastIndexByte(text, ' ')+1:])
	}
	_, _ = io.WriteString(os.Stdout, term.Visible(strings.Join(candidates, "  "))+"\r\n")
}
