package table

import (
	"slices"

	"kumi/lib/styled"
)

var (
	divider  = styled.Span{Text: " │ ", Style: styled.Dim}
	crossing = styled.Span{Text: "─┼─", Style: styled.Dim}
)

const dividerWidth = 3

// fit returns the widths of the columns, or nil if there is no room for a grid
// that can be read. Words are broken only if they are long.
func (t *Table) fit(width int) []int {
	for _, unbroken := range []int{width, 20, 10} {
		widths, spare := make([]int, len(t.columns)), width-dividerWidth*(len(t.columns)-1)
		for i, each := range t.columns {
			widths[i] = max(min(each.longestWord, unbroken), 1)
			spare -= widths[i]
		}
		if spare >= 0 {
			t.widen(widths, spare)
			return widths
		}
	}
	return nil
}

// widen gives the spare room to the narrowest columns first, so that only long cells wrap.
func (t *Table) widen(widths []int, spare int) {
	for range spare {
		narrowest := -1
		for i, each := range t.columns {
			if widths[i] < each.widest && (narrowest < 0 || widths[i] < widths[narrowest]) {
				narrowest = i
			}
		}
		if narrowest < 0 {
			return
		}
		widths[narrowest]++
	}
}

func (t *Table) grid(widths []int) (rows []styled.Row) {
	var rule styled.Row
	var titles []styled.Row
	wraps := false
	for i, each := range t.columns {
		rule, titles = append(rule, crossing, styled.Line(widths[i])), append(titles, each.title)
	}
	if !t.begun {
		rows = append(t.gridRow(titles, widths), rule[1:])
	}
	var body [][]styled.Row
	for _, cells := range t.held {
		body = append(body, t.gridRow(cells, widths))
		wraps = wraps || len(body[len(body)-1]) > 1
	}
	for i, each := range body {
		if wraps && (i > 0 || t.begun) { // or one could not tell where a row ends
			rows = append(rows, rule[1:])
		}
		rows = append(rows, each...)
	}
	return rows
}

func (t *Table) gridRow(cells []styled.Row, widths []int) (rows []styled.Row) {
	wrapped, height := make([][]styled.Row, len(widths)), 1
	for i, cell := range cells {
		wrapped[i] = styled.Wrapper{Width: widths[i]}.All(cell)
		height = max(height, len(wrapped[i]))
	}
	for y := range height {
		var row styled.Row
		for i, each := range t.columns {
			var text styled.Row
			if y < len(wrapped[i]) {
				text = wrapped[i][y]
			}
			spare, before := widths[i]-text.Width(), 0
			switch {
			case each.left && each.right:
				before = spare / 2
			case each.right:
				before = spare
			}
			row = append(append(append(row, divider, styled.Spaces(before)), text...), styled.Spaces(spare-before))
		}
		rows = append(rows, row[1:].Trimmed())
	}
	return rows
}

// records writes each row as lines of "title: cell".
func (t *Table) records(width int) (rows []styled.Row) {
	wrapper := styled.Wrapper{Width: width, Overflow: true}
	held := t.held
	if len(held) == 0 && !t.begun {
		held = [][]styled.Row{nil}
	}
	for n, cells := range held {
		if n == 0 && !t.begun { // so that every title is shown
			cells = slices.Concat(cells, make([]styled.Row, len(t.columns)-len(cells)))
		} else {
			rows = append(rows, styled.Row{styled.Line(min(width, 20))})
		}
		for i, cell := range cells {
			rows = append(rows, wrapper.All(slices.Concat(t.columns[i].title, styled.Row{{Text: ": ", Style: styled.Dim}}, cell))...)
		}
	}
	return rows
}
