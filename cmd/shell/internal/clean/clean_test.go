package clean_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"kumi/cmd/shell/internal/clean"
)

type constructor func(func([]byte)) *clean.Cleaner

func cleaned(create constructor, writes ...string) string {
	var text strings.Builder
	cleaner := create(func(piece []byte) { text.Write(piece) })
	for _, raw := range writes {
		cleaner.Write([]byte(raw))
	}
	cleaner.End()
	return text.String()
}

func TestCleaning(t *testing.T) {
	long := strings.Repeat("é ", 40_000) + "\n"
	for _, test := range []struct{ name, raw, want string }{
		{"plain text", "a\tb  \n\n  c", "a\tb  \n\n  c"},
		{"a long line", long, long},
		{"CRLF", "a \r\nb\r\n", "a \nb\n"},
		{"colour", "\x1b[1;31mred\x1b[0m\x1b(B\n", "red\n"},
		{"title and link", "\x1b]0;title\a\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\\n", "link\n"},
		{"a title with no end", "\x1b]0;title\nnext\n", "\nnext\n"},
		{"a broken sequence", "\x1b[12\nnext\n", "\nnext\n"},
		{"progress", "10%\r55%\r100%\n", "100%\n"},
		{"progress that ends in a return", "10%\r99%\r", "99%"},
		{"progress erased", "downloading\r\x1b[Kdone\n", "done\n"},
		{"progress covered", "downloading\r           \rdone\n", "done\n"},
		{"progress by column", "one\x1b[2K\x1b[1Gtwo\n", "two\n"},
		{"progress by saved cursor", "at \x1b7one\x1b8two\n", "at two\n"},
		{"spinner", "wait |\b/\b-\bok\n", "wait ok\n"},
		{"bold as man writes it", "N\bNA\bA _\bx\n", "NA x\n"},
		{"two bars", "top\na 1%\nb 1%\n\x1b[2Aa 50%\nb 60%\n\x1b[2F\x1b[Ja ok\nb ok\n", "top\na ok\nb ok\n"},
		{"a page", "before\n\x1b[H\x1b[2J\x1b[2;3Hlow   \x1b[1;1Htop", "before\ntop\n  low\n"},
		{"a page redrawn", "\x1b[H\x1b[2Jold\nold\x1b[H\x1b[2Jnew\n", "new\n"},
		{"invalid bytes", "a\xffb\xe2\x82", "a\uFFFDb\uFFFD"},
		{"controls", "a\x00\a\x7f\u009bb\n", "ab\n"},
		{"a huge jump", "\x1b[99999999999Cx", strings.Repeat(" ", 500) + "x"},
	} {
		if got := cleaned(clean.New, test.raw); got != test.want {
			t.Errorf("%s: got %.200q, want %.200q", test.name, got, test.want)
		}
	}
}

func TestEagerCleanerHoldsLinesOnlyOnceRedrawn(t *testing.T) {
	var text strings.Builder
	cleaner := clean.NewEager(func(piece []byte) { text.Write(piece) })
	cleaner.Write([]byte("1%\n\x1b[A50%\n\x1b[A99%\n"))
	before := text.String()
	if cleaner.End(); before != "1%\n" || text.String() != "1%\n99%\n" {
		t.Errorf("got %q, then %q", before, text.String())
	}
}

func TestCharacterSurvivesAFlush(t *testing.T) {
	var text strings.Builder
	cleaner := clean.New(func(piece []byte) { text.Write(piece) })
	cleaner.Write([]byte("a\xe2\x82"))
	cleaner.Flush()
	cleaner.Write([]byte("\xac"))
	if cleaner.End(); text.String() != "a€" {
		t.Errorf("got %q", text.String())
	}
}

func randomOutput(random *rand.Rand) string {
	pieces := []string{
		"word", " ", "\t", "\n", "\n", "line\n", "\r", "\r\n", "\b", "é", "😀", "\xff", "\xe2\x82", "\x00", "\a", "\x1b", "[", "]", ";", "3",
		"\x1b[31m", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[A", "\x1b[40A", "\x1b[3B", "\x1b[5C", "\x1b[2D", "\x1b[J", "\x1b[2J", "\x1b7", "\x1b8",
		"\x1bM", "\x1b]0;", "\x1b\\", strings.Repeat("row\n", 45),
	}
	var raw strings.Builder
	for range random.IntN(80) {
		switch random.IntN(400) {
		case 0:
			raw.WriteString(strings.Repeat("x", 16<<10-2+random.IntN(4)))
		case 1, 2:
			raw.WriteString("\x1b[4;2H")
		default:
			raw.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return raw.String()
}

func TestAnySplitGivesTheSameCleanText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	for range 3000 {
		raw := randomOutput(random)
		var writes []string
		for rest := raw; rest != ""; {
			size := min(len(rest), 1+random.IntN(1<<random.IntN(9)))
			writes, rest = append(writes, rest[:size]), rest[size:]
		}
		for _, create := range []constructor{clean.New, clean.NewEager} {
			whole := cleaned(create, raw)
			if split := cleaned(create, writes...); split != whole {
				t.Fatalf("%q\ngives %q\nbut in one write %q", writes, split, whole)
			}
			if !utf8.ValidString(whole) || strings.ContainsFunc(whole, isControl) {
				t.Fatalf("%q gives %q", raw, whole)
			}
			if again := cleaned(create, whole); again != whole {
				t.Fatalf("clean text %q became %q", whole, again)
			}
		}
	}
}
