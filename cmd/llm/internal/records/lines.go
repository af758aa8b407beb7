package records

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

type lines struct {
	source *source
	layout Layout
}

func (l *lines) Head() []byte                { return nil }
func (l *lines) Added() []string             { return nil }
func (l *lines) Encoding() encoding.Encoding { return nil }

func (l *lines) Next() (*Record, error) {
	line, err := l.source.next()
	if err != nil {
		return nil, err
	}
	// Files that were joined with cat have a mark at each joint.
	record := &Record{Line: l.source.number, text: strings.TrimPrefix(withoutEnding(line), bom)}
	if record.Blank = isBlank(record.text); !utf8.ValidString(line) {
		record.Fault = errNotUTF8
	}
	return record, nil
}

// Append escapes text so that printf %b undoes it. JSON has done that for itself.
func (l *lines) Append(out []byte, _ *Record, answer string, _ error) []byte {
	if l.layout.IsJSON {
		return append(append(out, answer...), '\n')
	}
	for i := range len(answer) {
		if special := strings.IndexByte("\\\n\r", answer[i]); special >= 0 {
			out = append(out, '\\', `\nr`[special])
		} else {
			out = append(out, answer[i])
		}
	}
	return append(out, '\n')
}
