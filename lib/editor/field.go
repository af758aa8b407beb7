package editor

import (
	"os"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"kumi/lib/draw"
)

const prompt, continuation = "> ", "  "

// narrowest leaves the text area room for a wide character beside the prompt.
const narrowest = 6

// Field is a message being written. It neither reads the keyboard nor draws. Reset must come first.
type Field struct {
	History *History

	area  textarea.Model
	folds folds
	// recalled is the entry of the history that is shown. edited holds each one
	// as it was left, and after the last, what was typed.
	recalled int
	edited   map[int]string
	// lastKey is empty after a paste.
	lastKey tea.KeyPressMsg
	killed  string
}

// Reset starts another message, with draft as its start.
func (f *Field) Reset(draft string) {
	f.area = textarea.New()
	f.area.ShowLineNumbers, f.area.DynamicHeight, f.area.MaxWidth, f.area.MaxContentHeight = false, true, 0, 1<<20
	f.area.SetStyles(textarea.Styles{})
	f.area.SetVirtualCursor(false)
	f.area.SetPromptFunc(len(prompt), func(row textarea.PromptInfo) string {
		if row.LineNumber == 0 {
			return prompt
		}
		return continuation
	})
	f.area.Focus()
	f.fit(draw.SizeOf(os.Stdout))
	f.folds, f.recalled, f.edited = nil, len(f.History.entries), map[int]string{}
	f.show(draft)
}

func (f *Field) update(event tea.Msg) { f.area, _ = f.area.Update(event) }

func (f *Field) insert(text string) { f.update(tea.PasteMsg{Content: f.folds.fold(text)}) }

func (f *Field) show(text string) {
	f.area.Reset()
	f.insert(text)
}

// Text returns the message.
func (f *Field) Text() string { return f.folds.unfold(f.area.Value()) }

// Shown returns it with a label in place of each text that is folded.
func (f *Field) Shown() string { return f.area.Value() }

// Empty reports whether nothing is written.
func (f *Field) Empty() bool { return f.area.Length() == 0 && f.area.LineCount() == 1 }

// Folded reports whether a label stands for some of the text.
func (f *Field) Folded() bool { return f.Text() != f.area.Value() }

// BeforeCursor returns what is shown up to the cursor.
func (f *Field) BeforeCursor() string { return f.area.Value()[:f.cursor()] }

// Replace puts text in place of the last bytes before the cursor.
func (f *Field) Replace(bytes int, text string) {
	shown, cursor := f.area.Value(), f.cursor()
	start, end := f.folds.widen(shown, cursor-bytes, cursor)
	f.set(shown[:start]+shown[end:], start)
	f.insert(text)
}

// Clear empties the field. Up brings the text back.
func (f *Field) Clear() {
	f.History.keep(f.Text())
	f.Reset("")
}

func (f *Field) fit(size draw.Size) {
	f.area.MaxHeight = max(1, size.Rows)
	f.area.SetWidth(max(narrowest, size.Columns-1)) // terminals differ on what writing to the last column does
}

// View returns the rows to draw within size, and the cursor's place among them.
func (f *Field) View(size draw.Size) (rows []string, column, row int) {
	f.fit(size)
	f.update(nil) // which scrolls to the cursor
	rows = strings.Split(f.area.View(), "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	if rows[0] == strings.TrimSpace(prompt) {
		rows[0] = prompt
	}
	cursor := f.area.Cursor()
	return rows, cursor.X, cursor.Y
}

// Take edits the text, and reports whether the event sends it.
func (f *Field) Take(event Event) (send bool) {
	switch {
	case event.Key != "":
		send = f.press(event)
		f.lastKey = event.press
	case event.Pasted:
		f.insert(event.Text)
		f.lastKey = tea.KeyPressMsg{}
	case event.Text != "":
		f.insert(event.Text)
		f.lastKey = tea.KeyPressMsg{Text: event.Text}
	}
	return send
}

func (f *Field) press(event Event) (send bool) {
	key, row := event.press, f.area.LineInfo()
	switch event.Key {
	case "enter":
		if !strings.HasSuffix(f.lastKey.Text, `\`) || !strings.HasSuffix(f.area.Value(), `\`) || !f.atEnd() {
			return true
		}
		f.update(tea.KeyPressMsg{Code: tea.KeyBackspace})
		fallthrough
	case "alt+enter", "ctrl+j", "ctrl+alt+j", "shift+enter", "ctrl+enter":
		f.update(tea.KeyPressMsg{Code: tea.KeyEnter})
	case "ctrl+d", "delete":
		if !f.atEnd() { // the text area's own would also join the next line to this one
			f.edit(tea.KeyPressMsg{Code: tea.KeyRight})
			f.edit(tea.KeyPressMsg{Code: tea.KeyBackspace})
		}
	case "up", "ctrl+p":
		f.moveOrRecall(key, f.area.Line() == 0 && row.RowOffset == 0, -1)
	case "down", "ctrl+n":
		f.moveOrRecall(key, f.area.Line() == f.area.LineCount()-1 && row.RowOffset >= row.Height-1, +1)
	case "ctrl+r":
		f.search()
	case "ctrl+y":
		f.insert(f.killed)
	default:
		f.edit(key)
	}
	return false
}

func (f *Field) atEnd() bool { return f.cursor() == len(f.area.Value()) }

func (f *Field) moveOrRecall(key tea.KeyPressMsg, atEdge bool, step int) {
	if !atEdge {
		f.edit(key)
	} else if entry := f.recalled + step; entry >= 0 && entry <= len(f.History.entries) {
		f.recall(entry)
	}
}

func (f *Field) keepShown() { f.edited[f.recalled] = f.Text() }

func (f *Field) recall(entry int) {
	f.keepShown()
	text, seen := f.edited[entry]
	if !seen {
		text = f.History.entries[entry]
	}
	f.recalled = entry
	f.show(text)
}

// search recalls the next older entry that holds what was typed.
func (f *Field) search() {
	f.keepShown()
	typed := strings.ToLower(f.edited[len(f.History.entries)])
	for entry := f.recalled - 1; entry >= 0; entry-- {
		if strings.Contains(strings.ToLower(f.History.entries[entry]), typed) {
			f.recall(entry)
			return
		}
	}
}
