package files

import (
	"errors"
	"os"
	"testing"
)

func TestFlusherClosesAllAndTellsOfOneFailure(t *testing.T) {
	var flusher Flusher
	var added []*os.File
	dir := t.TempDir()
	for i := range 3 * cap(flushSlots) {
		added = append(added, must(os.CreateTemp(dir, "")))
		if i == 5 {
			_ = added[i].Close()
		}
		flusher.Add(added[i])
	}
	if err := flusher.Wait(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("Wait gives %v", err)
	}
	for _, file := range added {
		if file.Close() == nil {
			t.Errorf("%s was left open", file.Name())
		}
	}
}
