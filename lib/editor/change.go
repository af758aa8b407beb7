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
func (f *Field) edit(key tea.KeyPressMsg) {
	before, was := f.area.Value(), f.cursor()
	f.update(key)
	after, cursor := f.area.Value(), f.cursor()
	if after == before {
		if start, end := f.folds.widen(after, cursor, cursor); start < end && cursor > was {
			f.set(after, end)
		} else if start < end {
			f.set(after, start)
		}
		return
	}
	from, to := changed(before, after, min(was, cursor))
	start, end := f.folds.widen(before, from, to)
	cutsLabel := start < from || to < end
	if cutsLabel && len(after) != len(before)-(to-from) {
		f.set(before, was)
		return
	}
	if cutsLabel {
		f.set(before[:start]+before[end:], start)
	}
	if cutsLabel || slices.Contains(killKeys, key.String()) {
		f.kill(f.folds.unfold(before[start:end]), start < was)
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
func (f *Field) kill(text string, backwards bool) {
	switch {
	case !slices.Contains(killKeys, f.lastKey.String()):
		f.killed = text
	case backwards:
		f.killed = text + f.killed
	default:
		f.killed += text
	}
}

// cursor returns the number of bytes before the cursor.
func (f *Field) cursor() int {
	lines := strings.SplitAfter(f.area.Value(), "\n")
	row := f.area.Line()
	return len(strings.Join(lines[:row], "")) + len(string([]rune(lines[row])[:f.area.Column()]))
}

func (f *Field) set(text string, cursor int) {
	f.area.SetValue(text[cursor:])
	f.area.MoveToBegin()
	f.update(tea.PasteMsg{Content: text[:cursor]})
}
