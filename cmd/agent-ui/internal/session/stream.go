package session

import (
	"strings"

	"kumi/cmd/agent-ui/internal/link"
	"kumi/cmd/agent-ui/internal/view"
	"kumi/lib/draw"
	"kumi/lib/styled"
	"kumi/lib/wire"
)

// The kinds of event that stream.
const (
	answering = "text"
	reasoning = "reasoning"
)

// stream is the answer or the reasoning that is arriving.
type stream struct {
	render link.Render
	// plain is set once render has failed.
	plain bool

	kind string
	// text is all of it, in case render fails; laidOut is how much of it is in rows, for width.
	text    strings.Builder
	laidOut int
	width   view.Width
	flow    view.Flow
	preview []styled.Row
}

func (s *session) addToStream(kind, text string) {
	if s.stream.kind != kind {
		if text = strings.TrimLeft(text, "\r\n"); strings.TrimSpace(text) == "" {
			return
		}
		s.endStream()
		s.stream.kind, s.stream.flow = kind, view.Flow{}
		if kind == reasoning {
			s.stream.flow = view.Flow{Margin: view.Dim("┆ "), Style: styled.Dim | styled.Italic}
		}
		s.screen.Block()
	}
	s.stream.text.WriteString(text)
}

// layOut is called once a frame, however many events there were.
func (s *session) layOut(end bool) {
	t := &s.stream
	text := t.text.String()[t.laidOut:]
	if t.kind == "" || text == "" && !end && t.width == s.width() {
		return
	}
	t.laidOut, t.width = t.text.Len(), s.width()
	if t.kind == answering && !t.plain {
		rows, err := t.render.Rows(draw.Layout{Request: draw.Request{Text: text, End: end}, Width: int(t.width), Marks: !s.screen.Colour})
		if t.preview = rows.Preview; err == nil {
			s.screen.Print(rows.Final...)
			return
		}
		s.screen.Block(t.width.Note(wire.Cause(err.Error()) + "; here is the text as it is")...)
		t.plain, text = true, t.text.String()
	}
	var final []styled.Row
	final, t.preview = t.flow.Add(t.width, text, end)
	s.screen.Print(final...)
}

func (s *session) endStream() {
	s.layOut(true)
	s.stream.text.Reset()
	s.stream.kind, s.stream.laidOut = "", 0
}

// say writes a block for good. A stream goes on below it, since to end one would cut its code or table in two.
func (s *session) say(rows []styled.Row) {
	if len(rows) == 0 {
		return
	}
	s.layOut(false)
	s.screen.Block(rows...)
	if s.stream.kind != "" {
		s.screen.Block()
	}
}

func (s *session) note(text string) {
	if s.stream.kind != "" {
		s.say(s.width().Note(text))
	} else if text != "" {
		s.screen.Note(s.width().Note(text)...)
	}
}

func (s *session) fail(err error) { s.say(s.width().Failure(err.Error())) }

// complain shows a line of stderr. One that comes before the session has begun may be the cause of an exit.
func (s *session) complain(line string) {
	if !s.ready {
		s.screen.Print(styled.Row{view.Span(0, line)})
		return
	}
	s.note(line)
}
