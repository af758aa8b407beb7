package mask

import (
	"cmp"
	"slices"
	"strings"
)

// mostRests is how many unfinished secrets are remembered for the next text.
const mostRests = 64

// Stream masks text that comes in pieces.
type Stream struct {
	secrets *Secrets

	// held is the text that is still needed, though its first covered bytes have been written or masked.
	held     string
	covered  int
	lastMask string
	started  bool
	// afterCut is set while held follows text that was left out, and sampled once all pieces do.
	afterCut, sampled bool
}

// Next is Text for the next piece. It holds back an end that may be the start of a secret.
func (s *Stream) Next(piece string) string {
	s.secrets.Refresh() // the command that prints a .env may have just written it
	return s.next(piece)
}

func (s *Stream) next(piece string) string {
	var out strings.Builder
	for piece != "" {
		text, marker, rest := cutAtMarker(piece)
		if marker == "" && s.sampled {
			text = strings.TrimSuffix(piece, "\n")
			marker = piece[len(text):]
		}
		s.held, piece = s.held+text, rest
		if marker == "" && !s.sampled {
			s.pass(&out, goesOn)
			break
		}
		s.pass(&out, isCut)
		out.WriteString(marker)
		s.afterCut, s.sampled = true, s.sampled || strings.Contains(marker, sampling)
	}
	return out.String()
}

// End returns what was held back.
func (s *Stream) End() string {
	var out strings.Builder
	s.pass(&out, mayGoOn)
	s.started, s.afterCut, s.sampled = false, false, false
	return out.String()
}

// ending says what follows the text so far.
type ending int

const (
	goesOn ending = iota
	isCut
	mayGoOn
)

// pass writes what is decided of the held text.
func (s *Stream) pass(out *strings.Builder, end ending) {
	<-s.secrets.gathered
	known, text := s.secrets.index(), s.held
	var spans []span
	if !s.started && text != "" {
		if spans, s.started = s.continued(end); !s.started {
			return
		}
	}
	if s.afterCut {
		spans, s.afterCut = known.begun(spans, text), false
	}
	needed, decided := len(text), len(text)
	for at, f := range known.unfinished(text) {
		seen := text[at:]
		if end == goesOn {
			needed, decided = min(needed, at), min(decided, at+f.lead) // a prompt that ends in a secret's name must show
			continue
		}
		if f.isPart || f.lead > 0 {
			continue
		}
		if len(seen) >= least && (end == isCut || gives(seen, f)) {
			spans = append(spans, span{start: at, end: len(text), mask: f.mask})
		}
		if end == mayGoOn {
			s.remember(form{text: f.text[len(seen):], mask: f.mask})
		}
	}
	s.write(out, known.whole(spans, text), needed, decided)
	if end != goesOn {
		s.lastMask = ""
	}
}

// gives tells the start of a secret from an ordinary word that a text happens to end with.
func gives(seen string, of form) bool {
	return len(seen) >= 2*least || 2*len(seen) >= len(of.text) || strings.ContainsFunc(seen[1:], func(r rune) bool { return r < 'a' || r > 'z' })
}

func (s *Stream) write(out *strings.Builder, spans []span, needed, decided int) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	at := s.covered
	for _, found := range spans {
		if found.end <= at || found.start >= decided && found.start-found.lead >= needed { // the latter is found again with the next piece
			continue
		}
		if found.start > at || found.mask != s.lastMask {
			out.WriteString(s.held[at:max(at, found.start)])
			out.WriteString(found.mask)
		}
		at, s.lastMask = found.end, found.mask
	}
	if at < decided {
		out.WriteString(s.held[at:decided])
		at, s.lastMask = decided, ""
	}
	s.held, s.covered = s.held[needed:], at-needed
}

// continued finds, at the start of the text, the rest of a secret that an earlier text ended within.
func (s *Stream) continued(end ending) (spans []span, decided bool) {
	s.secrets.mutex.Lock()
	defer s.secrets.mutex.Unlock()
	within := func(rest form) bool { return len(s.held) < len(rest.text) && strings.HasPrefix(rest.text, s.held) }
	if end == goesOn && slices.ContainsFunc(s.secrets.rests, within) {
		return nil, false
	}
	var taken []form
	for i, rest := range s.secrets.rests {
		if (strings.HasPrefix(s.held, rest.text) || within(rest) && len(s.held) >= least) && !slices.Contains(taken, rest) {
			taken = append(taken, rest)
			size := min(len(s.held), len(rest.text))
			spans, s.secrets.rests[i].text = append(spans, span{end: size, mask: rest.mask}), rest.text[size:]
		}
	}
	s.secrets.rests = slices.DeleteFunc(s.secrets.rests, func(rest form) bool { return rest.text == "" })
	return spans, true
}

func (s *Stream) remember(rest form) {
	s.secrets.mutex.Lock()
	defer s.secrets.mutex.Unlock()
	s.secrets.rests = append(s.secrets.rests[max(0, len(s.secrets.rests)+1-mostRests):], rest)
}

// sampling starts the line after which shell shows only a part of a line now and then.
const sampling = "[the output is long: "

// cutAtMarker finds the first line by which shell says that it has left output out, with the line ends around it.
func cutAtMarker(text string) (before, marker, after string) {
	at := 0
	for line := range strings.Lines(text) {
		if line[0] == '[' && (strings.Contains(line, " bytes left out; ") && strings.HasSuffix(line, "]\n") || strings.HasPrefix(line, sampling) || line == "[it ends:]\n") {
			start := max(0, at-1)
			return text[:start], text[start : at+len(line)], text[at+len(line):]
		}
		at += len(line)
	}
	return text, "", ""
}
