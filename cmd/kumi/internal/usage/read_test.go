package usage

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"kumi/lib/scripttest"
)

// Wherever a block ends, each line is a call or is damaged, once, and the first damaged one has its own number.
func TestEachLineCountsOnce(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	path := filepath.Join(state, "kumi", "usage", "2020-01.jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	random := scripttest.NewRandom()
	for range 5 {
		var text strings.Builder
		calls, tokens, damaged, first := 0, 0, 0, 0
		for number := 1; number <= 10_000; number++ {
			used := random.IntN(1e6)
			line := fmt.Sprintf(`{"time":"2020-01-%02dT00:00:00Z","tool":"llm","model":"p/%d","input_tokens":%d,"output_tokens":0}`, 1+random.IntN(31), random.IntN(3), used)
			if number == 10_000 || random.IntN(3000) == 0 {
				line = line[:1+random.IntN(len(line)-1)] + strings.Repeat("\x00", random.IntN(2)*2*blockSize)
				if damaged++; first == 0 {
					first = number
				}
			} else {
				calls, tokens = calls+1, tokens+used
			}
			text.WriteString(line + []string{"\n", "\r\n"}[random.IntN(2)])
		}
		if err := os.WriteFile(path, []byte(strings.TrimSpace(text.String())), 0o600); err != nil {
			t.Fatal(err)
		}
		ledger, err := Read(t.Context(), Period{Until: time.Now()})
		if err != nil {
			t.Fatal(err)
		}
		total := ledger.Total()
		if total.Calls != calls || total.InputTokens != tokens || ledger.Damaged != damaged || !strings.Contains(ledger.Faults[0], fmt.Sprintf(":%d ", first)) {
			t.Fatalf("got %+v, %d damaged, %v; want %d calls, %d tokens, %d damaged from line %d", total, ledger.Damaged, ledger.Faults, calls, tokens, damaged, first)
		}
	}
}
