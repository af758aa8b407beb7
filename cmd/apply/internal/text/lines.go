package text

import (
	"iter"
	"strings"
)

// MaxLines is the most lines that a file or a reply may have.
const MaxLines = 2_000_000

// separator is LF, but for text that has only CRs.
func separator(text string) string {
	if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		return "\r"
	}
	return "\n"
}

// Count returns how many lines text has, or one more.
func Count(text string) int { return strings.Count(text, separator(text)) + 1 }

// Lines yields each line and its end, which the last may lack.
func Lines(text string) iter.Seq2[string, string] {
	return func(yield func(line, end string) bool) {
		for rest, mark := text, separator(text)[0]; rest != ""; {
			stop := strings.IndexByte(rest, mark)
			next := stop + 1
			if stop < 0 {
				stop, next = len(rest), len(rest)
			} else if stop > 0 && rest[stop-1] == '\r' {
				stop--
			}
			if !yield(rest[:stop], rest[stop:next]) {
				return
			}
			rest = rest[next:]
		}
	}
}

// TrimEnd returns line without its trailing white space.
func TrimEnd(line string) string {
	end := len(line)
	for end > 0 && (line[end-1] == ' ' || line[end-1] == '\t' || line[end-1] == '\r') {
		end--
	}
	return line[:end]
}

// SplitIndent cuts line after its indentation.
func SplitIndent(line string) (indent, rest string) {
	i := 0
	for i < len(line) && (line[i] == ' ' || line[i] == '\t') {
		i++
	}
	return line[:i], line[i:]
}

// Trim returns line without white space at either end.
func Trim(line string) string {
	_, rest := SplitIndent(TrimEnd(line))
	return rest
}

// IsBlank reports whether line is only white space.
func IsBlank(line string) bool { return TrimEnd(line) == "" }
