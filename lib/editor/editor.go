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

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"golang.org/x/sys/unix"

	"kumi/lib/draw"
	"kumi/lib/term"
)

const prompt, continuation = "> ", "  "

// ErrAbandoned means that Ctrl-C was pressed on an empty line.
var ErrAbandoned = errors.New("abandoned")

// Editor reads one message after another from stdin, and draws on stdout.
// It holds the terminal from Read until Release, also between prompts.
type Editor struct {
	History *History
	// Complete returns the lines that a line may be the start of.
	Complete func(line string) []string

	area     textarea.Model
	keyboard keyboard
	screen   screen
	folds    folds
	// usual is the terminal's modes as they were found, or nil if it is not held.
	usual       *unix.Termios
	endListener func()
	// recalled is the entry of the history that is shown. edited holds each one
	// as it was left, and after the last, what was typed.
	recalled int
	edited   map[int]string
	// lastKey is empty after a paste.
	lastKey tea.KeyPressMsg
	killed  string
}

// Read returns the next message, with draft as its start. It returns io.EOF for Ctrl-D.
func (e *Editor) Read(ctx context.Context, draft string) (string, error) {
	if !draw.Possible(os.Stdout) {
		_, _ = io.WriteString(os.Stdout, prompt)
		return e.keyboard.line(ctx)
	}
	e.reset(draft)
	defer e.listen()
	if err := e.takeTerminal(ctx); err != nil {
		return "", err
	}
	for {
		if !e.keyboard.hasMore() {
			e.screen.draw(&e.area)
		}
		event, err := e.keyboard.next(ctx)
		done := false
		if err == nil {
			done, err = e.take(ctx, event)
		}
		if done || err != nil {
			e.screen.settle(e.area.Value())
			return e.folds.unfold(e.area.Value()), err
		}
	}
}

// take reports whether the event sends the message.
func (e *Editor) take(ctx context.Context, event tea.Msg) (done bool, err error) {
	switch event := event.(type) {
	case tea.PasteMsg:
		e.insert(event.Content)
		e.lastKey = tea.KeyPressMsg{}
	case typing:
		e.insert(string(event))
		e.lastKey = tea.KeyPressMsg{Text: string(event)}
	case tea.KeyPressMsg:
		done, err = e.press(ctx, event)
		e.lastKey = event
	}
	return done, err
}

func (e *Editor) reset(draft string) {
	e.area = textarea.New()
	e.area.ShowLineNumbers, e.area.DynamicHeight, e.area.MaxWidth, e.area.MaxContentHeight = false, true, 0, 1<<20
	e.area.SetStyles(textarea.Styles{})
	e.area.SetVirtualCursor(false)
	e.area.SetPromptFunc(len(prompt), func(row textarea.PromptInfo) string {
		if row.LineNumber == 0 {
			return prompt
		}
		return continuation
	})
	e.area.Focus()
	e.screen.fit(&e.area)
	e.folds, e.recalled, e.edited = nil, len(e.History.entries), map[int]string{}
	e.show(draft)
}

func (e *Editor) update(event tea.Msg) { e.area, _ = e.area.Update(event) }

func (e *Editor) insert(text string) { e.update(tea.PasteMsg{Content: e.folds.fold(text)}) }

func (e *Editor) show(text string) {
	e.area.Reset()
	e.insert(text)
}

// press reports whether the key sends the message.
func (e *Editor) press(ctx context.Context, key tea.KeyPressMsg) (done bool, err error) {
	text, row := e.area.Value(), e.area.LineInfo()
	switch name := key.String(); name {
	case "enter", "ctrl+j": // the terminal has made Ctrl-J of an Enter that was typed ahead
		if !strings.HasSuffix(e.lastKey.Text, `\`) || !strings.HasSuffix(text, `\`) || !e.atEnd() {
			return true, nil
		}
		e.update(tea.KeyPressMsg{Code: tea.KeyBackspace})
		fallthrough
	case "alt+enter", "ctrl+alt+j", "shift+enter", "ctrl+enter":
		e.update(tea.KeyPressMsg{Code: tea.KeyEnter})
	case "ctrl+c":
		if text == "" {
			return false, ErrAbandoned
		}
		e.History.keep(e.folds.unfold(text))
		e.reset("")
	case "ctrl+d", "delete":
		if text == "" && name == "ctrl+d" {
			return false, io.EOF
		}
		if !e.atEnd() { // the text area's own would also join the next line to this one
			e.edit(tea.KeyPressMsg{Code: tea.KeyRight})
			e.edit(tea.KeyPressMsg{Code: tea.KeyBackspace})
		}
	case "up", "ctrl+p":
		e.moveOrRecall(key, e.area.Line() == 0 && row.RowOffset == 0, -1)
	case "down", "ctrl+n":
		e.moveOrRecall(key, e.area.Line() == e.area.LineCount()-1 && row.RowOffset >= row.Height-1, +1)
	case "ctrl+r":
		e.search()
	case "ctrl+y":
		e.insert(e.killed)
	case "tab":
		e.complete(text)
	case "ctrl+l":
		e.screen.clear()
	case "ctrl+z":
		e.screen.settle(text)
		e.suspend()
		return false, e.takeTerminal(ctx)
	case "ctrl+g", "ctrl+x":
		put(e.screen.erase())
		e.show(e.Compose(e.folds.unfold(text)))
		return false, e.takeTerminal(ctx)
	default:
		e.edit(key)
	}
	return false, nil
}

func (e *Editor) atEnd() bool { return e.cursor() == len(e.area.Value()) }

func (e *Editor) moveOrRecall(key tea.KeyPressMsg, atEdge bool, step int) {
	if !atEdge {
		e.edit(key)
	} else if entry := e.recalled + step; entry >= 0 && entry <= len(e.History.entries) {
		e.recall(entry)
	}
}

func (e *Editor) keepShown() { e.edited[e.recalled] = e.folds.unfold(e.area.Value()) }

func (e *Editor) recall(entry int) {
	e.keepShown()
	text, seen := e.edited[entry]
	if !seen {
		text = e.History.entries[entry]
	}
	e.recalled = entry
	e.show(text)
}

// search recalls the next older entry that holds what was typed.
func (e *Editor) search() {
	e.keepShown()
	typed := strings.ToLower(e.edited[len(e.History.entries)])
	for entry := e.recalled - 1; entry >= 0; entry-- {
		if strings.Contains(strings.ToLower(e.History.entries[entry]), typed) {
			e.recall(entry)
			return
		}
	}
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
