package files

import (
	"cmp"
	"os"
)

// flushSlots bounds the descriptors and threads that a process's flushes hold.
var flushSlots = make(chan struct{}, 16)

// Flusher puts files on disk side by side, where the disk takes many in little more time than one.
// The zero value is ready. It is not safe for concurrent use.
type Flusher struct{ results []chan error }

// Add starts to flush a file, and then closes it. It waits only while many others are under way.
func (f *Flusher) Add(file *os.File) {
	result := make(chan error, 1)
	f.results = append(f.results, result)
	flushSlots <- struct{}{}
	go func() {
		result <- cmp.Or(file.Sync(), file.Close())
		<-flushSlots
	}()
}

// Wait returns once all that was added is on disk and closed, with the first failure since the last Wait.
func (f *Flusher) Wait() (err error) {
	for _, result := range f.results {
		err = cmp.Or(err, <-result)
	}
	f.results = nil
	return err
}
