package session

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"kumi/cmd/agent-ui/internal/screen"
	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/draw"
	"kumi/lib/editor"
	"kumi/lib/styled"
	"kumi/lib/wire"
)

const (
	planRows   = 6
	queuedRows = 3
	fieldRows  = 12
)

var spinner = strings.Split("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", "")

func (s *session) draw() {
	if s.away || s.ctx.Err() != nil {
		return
	}
	s.size = draw.SizeOf(os.Stdout)
	if s.layOut(false); s.screen.Dumb {
		s.drawPlainly()
		return
	}
	put(s.screen.Next(s.live(), s.size))
}

// drawPlainly writes the finished rows, and a prompt where a line is wanted.
func (s *session) drawPlainly() {
	prompt := ""
	switch q := s.question; {
	case q != nil && q.armed && !q.sent && q.editing:
		prompt = "command> "
	case q != nil && q.armed && !q.sent && q.fault != "":
		prompt = styled.Safe(q.fault) + "\nanswer> "
	case q != nil && q.armed && !q.sent:
		prompt = "answer> "
	case q == nil && s.menu != nil:
		prompt = "number> "
	case q == nil && s.task == nil && s.typesToCommand:
		prompt = "input> "
	case q == nil && s.ready && s.task == nil:
		prompt = "> "
	}
	if s.leavesWith != "" && s.prompted == "" {
		s.note(s.leaveHint())
	}
	if s.screen.Pending() || prompt != s.prompted {
		s.endPrompt()
		put(s.screen.Next(screen.Live{}, s.size) + prompt)
		s.prompted = prompt
	}
}

func (s *session) endPrompt() {
	if s.prompted != "" {
		put("\n")
		s.prompted = ""
	}
}

func (s *session) live() screen.Live {
	switch w := s.width(); {
	case s.question != nil:
		return s.liveQuestion()
	case s.menu != nil:
		matches := s.menu.matches()
		list := w.List(matches, s.menu.selected, min(listRows, max(1, s.size.Rows-5)))
		hint := fmt.Sprintf("  %d of %d · Enter chooses · Esc goes back", min(s.menu.selected+1, len(matches)), len(matches))
		title := append(s.activity(s.size.Rows-len(list)-5), w.Row(view.Span(styled.Bold, s.menu.title)))
		return s.around(title, &s.menu.field, "Type to narrow the list", append(list, w.Row(view.Dim(hint))))
	}
	below := []styled.Row{s.statusRow()}
	if c := s.completion; len(c.items) > 0 {
		below = s.width().List(c.items, c.selected, min(listRows, max(1, s.size.Rows-3)))
	}
	live := s.around(nil, &s.field, s.placeholder(), below)
	above := s.activity(s.size.Rows - 1 - len(live.Rows))
	live.Rows, live.Row, live.Still = append(above, live.Rows...), live.Row+len(above), len(above) <= 1 && s.task == nil
	return live
}

func (s *session) liveQuestion() screen.Live {
	q, w := s.question, s.width()
	above := s.questionRows(max(2, s.size.Rows-4))
	var below []styled.Row
	if !s.field.Empty() {
		below = append(below, w.Row(view.Dim("  your message is kept: "), view.Dim(s.field.Text())))
	}
	if s.leavesWith != "" {
		below = append(below, s.statusRow())
	}
	if !q.armed || q.sent {
		return screen.Live{Rows: slices.Concat(above, []styled.Row{{view.Dim("  …")}}, below), Row: -1}
	}
	if q.About == wire.AboutLimit {
		return s.around(above, &q.field, "Type a letter, then Enter · Esc stops", below)
	}
	return s.around(above, &q.field, "Type a letter or a reason, then Enter · Esc stops", below)
}

// around puts a field between other rows.
func (s *session) around(above []styled.Row, field *editor.Field, placeholder string, below []styled.Row) screen.Live {
	lines, column, row := field.View(draw.Size{Columns: s.size.Columns, Rows: min(fieldRows, s.size.Rows-len(above)-len(below)-1)})
	live := screen.Live{Rows: above, Column: column, Row: len(above) + row}
	mark := view.Span(styled.Cyan|styled.Bold, "> ")
	if field == &s.field && (s.typesToCommand || isShell(field.Shown())) {
		mark.Style = styled.Magenta | styled.Bold
	}
	for i, line := range lines {
		if text, first := strings.CutPrefix(line, mark.Text); !first || i > 0 {
			live.Rows = append(live.Rows, styled.Row{view.Span(0, line)})
		} else if field.Empty() {
			live.Rows = append(live.Rows, s.width().Row(mark, view.Dim(placeholder)))
		} else {
			live.Rows = append(live.Rows, styled.Row{mark, view.Span(0, text)})
		}
	}
	live.Rows = append(live.Rows, below...)
	return live
}

func (s *session) placeholder() string {
	switch {
	case s.typesToCommand && s.task != nil:
		return "Type the command's next line"
	case s.typesToCommand:
		return "Type a line for the command · Esc leaves it waiting"
	case len(s.queue) > 0:
		return "Up takes back the last"
	case s.task != nil || !s.ready:
		return ""
	}
	return "Type a task · @ files · ! shell · / commands"
}

func (s *session) leaveHint() string {
	hint := strings.NewReplacer("ctrl+c", "Ctrl-C", "ctrl+d", "Ctrl-D").Replace(s.leavesWith) + " again leaves"
	if s.task != nil || len(s.jobs) > 0 {
		hint += ", and stops what is running"
	}
	return hint
}

func (s *session) statusRow() styled.Row {
	if s.leavesWith != "" {
		return s.width().Row(view.Span(styled.Magenta, "  "+s.leaveHint()))
	} else if s.info.Mode == "" {
		return nil
	}
	var extras []string
	if done := view.Progress(s.info.Plan); s.task == nil && done < len(s.info.Plan) {
		extras = append(extras, fmt.Sprintf("plan %d/%d", done, len(s.info.Plan)))
	}
	if len(s.jobs) > 0 {
		extras = append(extras, view.Count(len(s.jobs), "job"))
	}
	return s.width().Status(s.info, s.status, extras...)
}

// activity is what stands above the prompt, in at most room rows. What matters least gives way first.
func (s *session) activity(room int) []styled.Row {
	take := func(rows []styled.Row) []styled.Row {
		rows = rows[:max(0, min(len(rows), room))]
		room -= len(rows)
		return rows
	}
	w, blank := s.width(), []styled.Row{nil}
	if s.task == nil && len(s.queue) == 0 {
		return take(blank)
	}
	var working, plan, current []styled.Row
	turning := spinner[time.Now().UnixNano()/int64(spinnerTime)%int64(len(spinner))]
	if t := s.task; t != nil {
		working = take([]styled.Row{w.Row(view.Span(styled.Magenta, turning+" "+s.doing()), view.Dim(" "+view.Since(t.started)+" · Esc interrupts"))})
	}
	queued := take(s.queuedRows())
	if s.running != nil {
		current = take(append(blank, s.running.Running(w, "•")...))
	} else if s.stream.kind != "" {
		current = take(s.previewRows(min(room-1, s.size.Rows/3)))
	}
	var gap []styled.Row
	if len(current) > 0 || s.screen.Gap() {
		gap = take(blank)
	}
	if s.task != nil && room > 2 && (s.planChanged || view.Progress(s.info.Plan) < len(s.info.Plan)) {
		plan = take(w.Plan(s.info.Plan, min(planRows, room-1)))
	}
	return slices.Concat(current, gap, plan, working, queued, take(blank))
}

func (s *session) doing() string {
	if s.task.stopping {
		return "Stopping"
	}
	return cmp.Or(map[string]string{reasoning: "Thinking"}[s.stream.kind], s.task.doing)
}

func (s *session) previewRows(most int) (rows []styled.Row) {
	preview := s.stream.preview
	for _, row := range preview[max(0, len(preview)-max(most, 0)-1):] {
		rows = append(rows, styled.Fold(row, int(s.width()))...)
	}
	if most = max(most, 2); len(rows) > most {
		rows = append([]styled.Row{{view.Dim("⋮")}}, rows[len(rows)-most+1:]...)
	}
	return rows
}

func (s *session) queuedRows() (rows []styled.Row) {
	from := max(0, len(s.queue)-queuedRows)
	if from > 0 {
		rows = append(rows, styled.Row{view.Dim(fmt.Sprintf("  … %d more queued", from))})
	}
	for _, queued := range s.queue[from:] {
		rows = append(rows, s.width().Row(view.Dim("  queued: "), view.Span(styled.Cyan, queued.typed[:min(len(queued.typed), 4*int(s.width()))])))
	}
	return rows
}
