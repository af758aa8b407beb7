package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/draw"
	"kumi/lib/styled"
)

const (
	helpRows = 2
	// leastItems show before any text or help does.
	leastItems = 5
	// fewItems are taken in at a glance, so a list of more says that it can be filtered.
	fewItems = 12
)

var steps = map[string]int{"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": +1, "ctrl+n": +1, "tab": +1}

// Item is one row of a list.
type Item struct {
	// Mark stands before the label, and Help below the list while the item is selected.
	Mark, Label, Detail, Help string
	// Good draws the eye to the mark and the detail.
	Good bool
	// Do is what choosing it does.
	Do func() error
}

// List is a choice, which typing narrows.
type List struct {
	Page
	Items []Item
	// Heading stands above the details.
	Heading string
	// Selected is the label to start on.
	Selected string
	// Other, if set, makes one more item of what is typed.
	Other func(typed string) Item
	// Toggles lets Space choose too.
	Toggles bool
}

// matching puts the items whose label is or starts with what is typed before those that only hold its words.
func (l List) matching(typed string) []Item {
	if typed == "" {
		return l.Items
	}
	wanted := strings.ToLower(typed)
	holds := func(text string) bool {
		return !slices.ContainsFunc(strings.Fields(wanted), func(word string) bool { return !strings.Contains(strings.ToLower(text), word) })
	}
	var ranks [4][]Item
	for _, item := range l.Items {
		label := strings.ToLower(item.Label)
		if rank := slices.Index([]bool{label == wanted, strings.HasPrefix(label, wanted), holds(label), l.Heading == "" && holds(label+" "+item.Detail)}, true); rank >= 0 {
			ranks[rank] = append(ranks[rank], item)
		}
	}
	if l.Other != nil && len(ranks[0]) == 0 {
		ranks[3] = append(ranks[3], l.Other(typed))
	}
	return slices.Concat(ranks[:]...)
}

type chooser struct {
	List
	filter        *field
	shown         []Item
	selected, top int
}

// Choose returns the item that the user takes.
func (s *Screen) Choose(list List) (Item, error) {
	v := s.view(list.Page, "Ctrl-C quit", "↑↓ move", "Enter choose", "Esc back")
	if list.Toggles {
		v.keys[2] = "Space switch"
	}
	c := &chooser{List: list, filter: newField(""), shown: list.Items}
	c.selected = max(0, slices.IndexFunc(c.shown, func(item Item) bool { return item.Label == list.Selected }))
	for {
		if !s.terminal.HasMore() {
			v.draw(min(len(list.Items), leastItems)+1, c.lay)
		}
		event, err := s.next(nil)
		typed, count := c.filter.value(), len(c.shown)
		jump := map[string]int{"pgup": -10, "pgdown": +10, "home": -count, "end": +count}[event.Key]
		switch {
		case err != nil:
			return Item{}, err
		case (event.Key == "enter" || list.Toggles && event.Key == "space") && count > 0:
			return c.shown[c.selected], nil
		case v.scroll(event):
		case steps[event.Key] != 0 || jump != 0:
			c.selected = max(0, min((c.selected+steps[event.Key]+count)%max(count, 1)+jump, count-1))
		default:
			if c.filter.take(event); c.filter.value() != typed {
				c.shown, c.selected = list.matching(c.filter.value()), 0
			}
		}
	}
}

func (c *chooser) lay(size draw.Size) (b body) {
	if len(c.Items) > fewItems || c.Other != nil || c.filter.value() != "" {
		b = c.filter.lay(draw.Size{Columns: size.Columns, Rows: 1}, "type to filter")
	}
	labels, details, hasHelp := 0, styled.Row{span(0, c.Heading)}.Width(), false
	for _, item := range c.shown {
		labels = max(labels, styled.Row{span(0, item.Mark+item.Label)}.Width())
		details, hasHelp = max(details, styled.Row{span(0, item.Detail)}.Width()), hasHelp || item.Help != ""
	}
	cramped := labels+details+4 > size.Columns
	least := min(labels, size.Columns*3/5)
	labels = min(labels, max(size.Columns-4-details, least))
	if c.Heading != "" && least+details+4 > size.Columns { // half a table says nothing, and the help has its figures
		labels, details = size.Columns-2, 0
	} else if c.Heading != "" {
		b.rows = append(b.rows, styled.Row{styled.Spaces(labels + 4), span(styled.Dim, c.Heading)})
	}
	room := size.Rows - len(b.rows)
	needed := len(c.shown)
	if needed > room { // it scrolls with or without help
		needed = leastItems
	}
	if hasHelp = (hasHelp || cramped) && room >= needed+helpRows+1; hasHelp {
		room -= helpRows + 1
	}
	var position styled.Row
	if len(c.shown) > room && room > 1 {
		position = styled.Row{span(styled.Dim, fmt.Sprintf("  %d of %d", c.selected+1, len(c.shown)))}
		if !hasHelp {
			room--
		}
	}
	room = max(1, min(room, len(c.shown)))
	c.top = max(0, min(max(c.top, c.selected-room+1), c.selected, len(c.shown)-room))
	if len(c.shown) == 0 {
		b.rows = append(b.rows, styled.Row{span(styled.Dim, "  nothing matches")})
		return b
	}
	for i, item := range c.shown[c.top:][:room] {
		if details == 0 {
			item.Detail = ""
		}
		b.rows = append(b.rows, item.row(c.top+i == c.selected, labels))
	}
	if b.rows = append(b.rows, position); hasHelp {
		b.rows = append(b.rows, c.shown[c.selected].help(labels, size.Columns)...)
	}
	return b
}

func (item Item) row(selected bool, labels int) styled.Row {
	pointer, style, mark, detail := "  ", styled.Bold, styled.Style(0), styled.Style(0)
	if selected {
		pointer, style, detail = "› ", styled.Cyan|styled.Bold, styled.Cyan
	}
	if item.Good && item.Mark != "" {
		mark = styled.Green
	} else if item.Good {
		detail = styled.Green
	}
	label := styled.Row{span(mark, item.Mark), span(style, item.Label)}
	if label = cutMiddle(label, labels); item.Detail == "" {
		return append(styled.Row{span(style, pointer)}, label...)
	}
	return slices.Concat(styled.Row{span(style, pointer)}, label, styled.Row{styled.Spaces(labels - label.Width() + 2), span(detail, item.Detail)})
}

// help also gives what the item's row has no room for.
func (item Item) help(labels, width int) []styled.Row {
	text := item.Help
	if item.row(true, labels).Width() > width {
		text = cmp.Or(text, item.Detail)
	}
	if (styled.Row{span(0, item.Mark+item.Label)}).Width() > labels {
		text = item.Label + "\n" + text
	}
	rows := wrap(styled.Dim, text, width)
	if len(rows) > helpRows {
		rows[helpRows-1] = append(rows[helpRows-1], span(styled.Dim, " …"))
	}
	return rows[:min(len(rows), helpRows)]
}

// Confirm returns ErrBack unless the user chooses yes, which is never selected at first.
func (s *Screen) Confirm(page Page, yes string) error {
	const no = "No"
	chosen, err := s.Choose(List{Page: page, Items: []Item{{Label: no}, {Label: "Yes, " + yes}}})
	if err == nil && chosen.Label == no {
		return ErrBack
	}
	return err
}
