package usage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"kumi/lib/dirs"
)

// Period is the calls from Since on and before Until. A zero Since is the start of the ledger.
type Period struct{ Since, Until time.Time }

// Ledger is the calls of a period, summed by day, model and tool.
type Ledger struct {
	sums sums
	// Damaged counts the lines that are no call, in the months that were read, and Faults names the first of each file, and any file that cannot be read.
	Damaged int
	Faults  []string
}

// block is whole lines of a file, of which the first has that number.
type block struct {
	file string
	line int
	text string
}

const blockSize = 256 << 10

// Read sums the period, with days as in its time zone, on all cores.
func Read(ctx context.Context, period Period) (*Ledger, error) {
	folder, err := dirs.State("usage")
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the ledger: %w", err)
	}
	blocks, tallies := make(chan block, 4), make([]*tally, runtime.GOMAXPROCS(0))
	var summing sync.WaitGroup
	for i := range tallies {
		tallies[i] = newTally(period)
		summing.Go(func() {
			for b := range blocks {
				tallies[i].take(b)
			}
		})
	}
	ledger := &Ledger{sums: sums{}}
	for _, entry := range entries {
		if name, isLedger := strings.CutSuffix(entry.Name(), ".jsonl"); isLedger && period.touches(name) {
			if err := split(ctx, filepath.Join(folder, entry.Name()), blocks); err != nil {
				ledger.Faults = append(ledger.Faults, err.Error())
			}
		}
	}
	close(blocks)
	summing.Wait()
	ledger.gather(tallies)
	return ledger, context.Cause(ctx)
}

// touches reports whether a file is a month's, and may hold calls of the period. A copy such as 2030-01-old is not counted twice.
func (p Period) touches(name string) bool {
	month, err := time.Parse("2006-01", name)
	return err == nil && month.Before(p.Until) && month.AddDate(0, 1, 0).After(p.Since)
}

func split(ctx context.Context, path string, blocks chan<- block) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, buffer := bufio.NewReader(file), make([]byte, blockSize)
	for line := 1; err == nil && ctx.Err() == nil; {
		var size int
		var rest []byte
		if size, err = io.ReadFull(lines, buffer); err == nil {
			rest, err = lines.ReadBytes('\n')
		}
		text := string(buffer[:size]) + string(rest)
		blocks <- block{path, line, text}
		line += strings.Count(text, "\n")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

func (l *Ledger) gather(tallies []*tally) {
	first := map[string]int{}
	for _, t := range tallies {
		for group, sum := range t.sums {
			l.sums.add(Group{group.day.Format(time.DateOnly), group.model, group.tool}, sum)
		}
		l.Damaged += t.damaged
		for file, line := range t.firstDamaged {
			if first[file] == 0 || line < first[file] {
				first[file] = line
			}
		}
	}
	for file, line := range first {
		l.Faults = append(l.Faults, fmt.Sprintf("%s:%d is the first damaged line of that file", file, line))
	}
	slices.Sort(l.Faults)
}
