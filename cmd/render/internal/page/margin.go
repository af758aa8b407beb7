package page

import (
	"slices"
	"strconv"
	"strings"

	"kumi/cmd/render/internal/blocks"
	"kumi/lib/styled"
)

// margin is what quotes and lists put to the left of a row.
type margin struct {
	levels []level
	// shown counts the levels whose markers have been drawn.
	shown int
	// closed is the outermost level that was closed last, which the next item may follow.
	closed level
}

type level struct {
	blocks.Container
	marker styled.Span
	number int
}

var bullets = []string{"• ", "◦ ", "▪ "}

func (m *margin) open(containers []blocks.Container) {
	for _, container := range containers {
		next := level{Container: container, marker: styled.Span{Text: "│ ", Style: styled.Dim}}
		switch {
		case container.Quote:
		case container.Number == "":
			next.marker = styled.Span{Text: bullets[m.bulletDepth()%len(bullets)], Style: styled.Blue}
		default:
			// A number stays as written, since the text may refer to it, unless it only repeats the last.
			if next.number, _ = strconv.Atoi(container.Number); container.Follows && container.Number == m.closed.Number {
				next.number = m.closed.number + 1
			}
			next.marker = styled.Span{Text: strconv.Itoa(next.number) + ". ", Style: styled.Blue}
		}
		m.levels = append(slices.Clip(m.levels), next)
	}
}

func (m *margin) bulletDepth() (depth int) {
	for _, each := range m.levels {
		if !each.Quote && each.Number == "" {
			depth++
		}
	}
	return depth
}

func (m *margin) close(kept int) {
	if kept < len(m.levels) {
		m.closed, m.levels, m.shown = m.levels[kept], m.levels[:kept], min(m.shown, kept)
	}
}

// waiting reports whether a marker has yet to be drawn.
func (m *margin) waiting() bool { return m.shown < len(m.levels) }

var checkboxes = map[string]styled.Span{
	"[ ] ": {Text: "[ ] ", Style: styled.Blue},
	"[x] ": {Text: "[✓] ", Style: styled.Green},
	"[X] ": {Text: "[✓] ", Style: styled.Green},
}

// takeCheckbox moves a task's box from the start of an item's text into the margin.
func (m *margin) takeCheckbox(text string) string {
	box, found := checkboxes[text[:min(len(text), len("[ ] "))]]
	last := len(m.levels) - 1
	if !found || !m.waiting() || m.levels[last].Quote {
		return text
	}
	m.levels = slices.Clone(m.levels)
	if m.levels[last].Number != "" {
		box.Text = m.levels[last].marker.Text + box.Text
	}
	m.levels[last].marker = box
	return strings.TrimLeft(text[len("[ ] "):], " ")
}

// spans returns the margin of the next row. Outer levels give way where they would leave no room for text.
func (m *margin) spans(width int) styled.Row {
	row := make(styled.Row, len(m.levels))
	for i, each := range m.levels {
		if row[i] = each.marker; i < m.shown && !each.Quote {
			row[i] = styled.Spaces(row[i : i+1].Width())
		}
	}
	for spare, i := width*2/3, len(row)-1; i > 0; i-- {
		if spare -= row[i : i+1].Width(); spare < row[i-1:i].Width() {
			return row[i:]
		}
	}
	return row
}

// room returns the width that the margin leaves.
func (p *Page) room() int { return max(p.Width-p.margin.spans(p.Width).Width(), 2) }

func (p *Page) wrapper() styled.Wrapper { return styled.Wrapper{Width: p.room(), Overflow: true} }

// emit makes rows final, behind their margin.
func (p *Page) emit(rows ...styled.Row) {
	for _, row := range rows {
		p.rows = append(p.rows, append(p.margin.spans(p.Width), row...).Trimmed())
		p.margin.shown = len(p.margin.levels)
	}
}
