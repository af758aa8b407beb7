package view

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kumi/lib/answer"
	"kumi/lib/dirs"
	"kumi/lib/styled"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Start is the first lines of a session.
func (w Width) Start(session wire.Session) []styled.Row {
	read := "no instruction files"
	if len(session.Instructions) > 0 {
		var names []string
		for _, path := range session.Instructions {
			if within, err := filepath.Rel(session.Workspace, path); err == nil && filepath.IsLocal(within) {
				path = within
			}
			names = append(names, dirs.Abbreviate(path))
		}
		read = "instructions from " + strings.Join(names, ", ")
	}
	place := "with no workspace"
	if session.Workspace != "" {
		place = "in " + dirs.Abbreviate(session.Workspace)
	}
	return w.Hang(Span(styled.Bold, "kumi "), styled.Dim, session.Mode+" mode "+place+" · "+read)
}

// Status is the last row. Where it is too wide, the model's name gives way, and never the mode.
func (w Width) Status(session wire.Session, status wire.Status, extras ...string) styled.Row {
	var parts []string
	if used := status.ContextUsed; used > 0 && session.Context > 0 {
		parts = append(parts, fmt.Sprintf("context %d%% of %s", max(1, (100*used+session.Context/2)/session.Context), Tokens(session.Context)))
	} else if used > 0 {
		parts = append(parts, "context "+Tokens(used))
	}
	if status.Usage.Cost > 0 {
		parts = append(parts, answer.Dollars(status.Usage.Cost))
	}
	style := map[string]styled.Style{wire.ModeAuto: styled.Green, wire.ModeYolo: styled.Red | styled.Bold}[session.Mode]
	mode, rest := Span(style, session.Mode), Dim(strings.Join(slices.Concat([]string{""}, parts, extras), " · "))
	model := Width(max(int(w)/3, int(w)-3-styled.Row{mode, rest}.Width())).Row(Dim("  " + session.Model))
	return w.Row(append(model, Dim(" · "), mode, rest)...)
}

// Progress returns how many steps of a plan are done.
func Progress(plan []wire.Step) (done int) {
	for _, step := range plan {
		if step.Done {
			done++
		}
	}
	return done
}

// Plan is a checklist in at most so many rows, about the step that is next.
func (w Width) Plan(plan []wire.Step, most int) (rows []styled.Row) {
	if len(plan) == 0 {
		return nil
	}
	next := slices.IndexFunc(plan, func(step wire.Step) bool { return !step.Done })
	rows = append(rows, w.Row(Span(styled.Bold, "Plan"), Dim(fmt.Sprintf(" %d of %d done", Progress(plan), len(plan)))))
	from := max(0, min(next-(most-1)/3, len(plan)-(most-1)))
	for i := from; i < len(plan) && len(rows) < most; i++ {
		switch step := plan[i]; {
		case step.Done:
			rows = append(rows, w.Row(Span(styled.Green, "  ✓ "), Dim(step.Text)))
		case i == next:
			rows = append(rows, w.Row(Span(styled.Magenta, "  → "), Span(0, step.Text)))
		default:
			rows = append(rows, w.Row(Dim("  ○ "), Span(0, step.Text)))
		}
	}
	return rows
}

// Bar stands before each row of what is asked about, so that none can pass for the interface's own.
var Bar = Span(styled.Magenta, "┃ ")

// Barred is a question as it stays in the scrollback.
func (w Width) Barred(question string) []styled.Row {
	rows := w.Hang(Span(Bar.Style, "┠─ "), styled.Dim, question)
	for i := 1; i < len(rows); i++ {
		rows[i][0] = Span(Bar.Style, Bar.Text+" ")
	}
	return rows
}

// Subject is exactly what is asked about. A row with a mark after the bar starts a line, and any other goes on with one.
func (w Width) Subject(about, subject string) (rows []styled.Row) {
	first, later := "$ ", "> "
	switch about {
	case wire.AboutCommand, wire.AboutOutside, wire.AboutMCP, wire.AboutKeep, wire.AboutMedia:
	case wire.AboutInput:
		first, subject = "» ", strconv.Quote(subject)
	default:
		first = "· "
	}
	at, edits := 0, edits(subject)
	for _, line := range Lines(subject) {
		style := styled.Bold // which leaves what will run standing out from the edits that it is given
		if slices.ContainsFunc(edits, func(e edit) bool { return e.from <= at && at < e.to }) {
			style = styled.Dim
		}
		at += len(line) + 1
		rows = append(rows, w.Fold(Span(Bar.Style, Bar.Text+first), Span(Bar.Style, Bar.Text+"  "), styled.Span{Text: term.Exact(line), Style: style})...)
		first = later
	}
	return rows
}

// Item is a line of a list to choose from.
type Item struct {
	Label, Detail string
	// Value is what choosing it stands for.
	Value string
}

// List draws at most so many items, with the one that is selected among them.
func (w Width) List(items []Item, selected, most int) (rows []styled.Row) {
	from := max(0, min(selected-most/2, len(items)-most))
	shown, widest := items[from:min(len(items), from+most)], 0
	for _, item := range shown {
		widest = max(widest, styled.Row{Span(0, item.Label)}.Width())
	}
	for i, item := range shown {
		mark, style := styled.Spaces(2), styled.Style(0)
		if from+i == selected {
			mark, style = Span(styled.Cyan|styled.Bold, "› "), styled.Cyan|styled.Bold
		}
		row := styled.Row{mark, Span(style, item.Label)}
		if item.Detail != "" {
			row = (w * 2 / 3).Row(row...)
			row = append(row, styled.Spaces(min(widest+2, int(w)*2/3)+2-row.Width()), Dim(item.Detail))
		}
		rows = append(rows, w.Row(row...))
	}
	return rows
}

// Table is List with nothing selected and nothing cut.
func (w Width) Table(items []Item) (rows []styled.Row) {
	widest := 0
	for _, item := range items {
		widest = max(widest, styled.Row{Span(0, item.Label)}.Width())
	}
	for _, item := range items {
		label := w.Row(Span(0, "  "+item.Label))
		if widest+4 > int(w)/2 || strings.Contains(item.Label, "\t") || item.Detail == "" {
			rows = append(append(rows, label.Trimmed()), w.Hang(styled.Spaces(4), styled.Dim, item.Detail)...)
			continue
		}
		rows = append(rows, w.Hang(Span(0, "  "+item.Label+styled.Spaces(widest+4-label.Width()).Text), styled.Dim, item.Detail)...)
	}
	return rows
}
