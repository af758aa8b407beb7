package editor

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

// killKeys are those whose text Ctrl-Y brings back.
var killKeys = []string{"ctrl+u", "ctrl+k", "ctrl+w", "alt+backspace", "ctrl+backspace", "alt+d", "alt+delete", "ctrl+delete"}

// edit passes a key to the text area, to which a label is only letters, and
// then makes each label one unit: it is stepped over, and deleted whole or not at all.
func (e *Editor) edit(key tea.KeyPressMsg) {
	before, was := e.area.Value(), e.cursor()
	e.update(key)
	after, cursor := e.area.Value(), e.cursor()
	if after == before {
		if start, end := e.folds.widen(after, cursor, cursor); start < end && cursor > was {
			e.set(after, end)
		} else if start < end {
			e.set(after, start)
		}
		return
	}
	from, to := changed(before, after, min(was, cursor))
	start, end := e.folds.widen(before, from, to)
	cutsLabel := start < from || to < end
	if cutsLabel && len(after) != len(before)-(to-from) {
		e.set(before, was)
		return
	}
	if cutsLabel {
		e.set(before[:start]+before[end:], start)
	}
	if cutsLabel || slices.Contains(killKeys, key.String()) {
		e.kill(e.folds.unfold(before[start:end]), start < was)
	}
}

// changed returns the part of before that after lacks, which starts no later than limit.
func changed(before, after string, limit int) (from, to int) {
	for from < limit && before[from] == after[from] {
		from++
	}
	to = len(before)
	for end := len(after); to > from && end > from && before[to-1] == after[end-1]; end-- {
		to--
	}
	return from, to
}

// kill keeps text for Ctrl-Y. Kills in a row are kept as one.
func (e *Editor) kill(text string, backwards bool) {
	switch {
	case !slices.Contains(killKeys, e.lastKey.String()):
		e.killed = text
	case backwards:
		e.killed = text + e.killed
	default:
		e.killed += text
	}
}

// cursor returns the number of bytes before the cursor.
func (e *Editor) cursor() int {
	lines := strings.SplitAfter(e.area.Value(), "\n")
	row := e.area.Line()
	return len(strings.Join(lines[:row], "")) + len(string([]rune(lines[row])[:e.area.Column()]))
}

func (e *Editor) set(text string, cursor int) {
	e.area.SetValue(text[cursor:])
	e.area.MoveToBegin()
	e.update(tea.PasteMsg{Content: text[:cursor]})
}
