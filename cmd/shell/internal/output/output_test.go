package output

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"kumi/cmd/shell/internal/scratch"
)

func TestExcerptAccountsForEveryByte(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	marker := regexp.MustCompile(`\n\[(\d+) of \d+ bytes left out; the whole output is in \S+\]\n`)
	kept := log{dir: scratch.Dir(t.TempDir())}
	for range 200 {
		var all strings.Builder
		unit := []string{"€", "a line of text\n", "x"}[random.IntN(3)]
		for size := random.IntN(4 * maxExcerpt); all.Len() < size; {
			piece := strings.Repeat(unit, 1+random.IntN(1<<random.IntN(13)))
			all.WriteString(piece)
			kept.write([]byte(piece))
		}
		got, want := kept.take(), all.String()
		if len(want) <= maxExcerpt {
			if got.Text != want || got.File != "" {
				t.Fatalf("%d bytes were not returned as they are", len(want))
			}
			continue
		}
		at := marker.FindStringSubmatchIndex(got.Text)
		head, tail := got.Text[:at[0]], got.Text[at[1]:]
		if strings.HasSuffix(unit, "\n") {
			head += "\n"
		}
		missing, _ := strconv.Atoi(got.Text[at[2]:at[3]])
		saved, _ := os.ReadFile(got.File)
		if !strings.HasPrefix(want, head) || !strings.HasSuffix(want, tail) || len(head)+missing+len(tail) != len(want) ||
			len(got.Text) > maxExcerpt || !utf8.ValidString(got.Text) || string(saved) != want {
			t.Fatalf("of %d bytes: head %d, left out %d, tail %d, saved %d", len(want), len(head), missing, len(tail), len(saved))
		}
	}
}

func TestFilesStayWithinTheTotal(t *testing.T) {
	const left = 1 << 20
	kept := log{dir: scratch.Dir(t.TempDir()), diskUsed: maxDisk - left}
	var last Excerpt
	for range 100 {
		kept.write([]byte(strings.Repeat("y\n", 100_000)))
		last = kept.take()
	}
	files, _ := filepath.Glob(kept.dir.Path("*"))
	var total int64
	for _, file := range files {
		info, _ := os.Stat(file)
		total += info.Size()
	}
	if total < left/2 || total > left || last.File != "" || !strings.Contains(last.Text, "no room") {
		t.Errorf("%d files hold %d bytes, and the last is %q", len(files), total, last.File)
	}
}

func TestStreamReplaysWhatCameBetweenReaders(t *testing.T) {
	stream := NewStream(scratch.Dir(t.TempDir()))
	var want, got strings.Builder
	for i := range 30_000 {
		fmt.Fprintf(&want, "€€ %d\n", i)
	}
	stream.Write([]byte(want.String()))
	whole := stream.Resume(func(text string) {
		if got.WriteString(text); !utf8.ValidString(text) {
			t.Error("a character was split")
		}
	})
	if !whole || got.String() != want.String() {
		t.Errorf("got %d of %d bytes, whole: %v", got.Len(), want.Len(), whole)
	}
}
