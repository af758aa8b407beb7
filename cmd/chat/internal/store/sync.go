package store

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"time"

	"kumi/lib/files"
)

// syncDelay gathers the files of quick steps, so that they share the flushes of the log and the directory.
const syncDelay = 10 * time.Millisecond

// mostPending makes an import wait for the disk before it runs out of descriptors.
const mostPending = 64

// syncer flushes files to disk beside the next step, which would otherwise
// spend most of its time waiting for the disk.
type syncer struct {
	flushing sync.Mutex
	err      error

	mu              sync.Mutex
	pending, shared []*os.File
}

// add flushes and closes written, and then flushes the files that stay open.
func (s *syncer) add(written *os.File, shared ...*os.File) {
	s.mu.Lock()
	s.pending, s.shared = append(s.pending, written), shared
	count := len(s.pending)
	s.mu.Unlock()
	if count == 1 {
		time.AfterFunc(syncDelay, func() { _ = s.flush() })
	} else if count >= mostPending {
		_ = s.flush() // the last one tells of a failure
	}
}

// flush returns once all that was added is on disk, with the first failure so far.
func (s *syncer) flush() error {
	s.flushing.Lock()
	defer s.flushing.Unlock()
	s.mu.Lock()
	batch, shared := s.pending, s.shared
	s.pending, s.shared = nil, nil
	s.mu.Unlock()
	var flusher files.Flusher
	for _, written := range batch {
		flusher.Add(written)
	}
	s.err = cmp.Or(s.err, flusher.Wait())
	for _, open := range shared {
		_ = open.Sync() // nil before the first note, and some file systems cannot flush a directory
	}
	if s.err != nil {
		return fmt.Errorf("a message may not have reached the disk: %w", s.err)
	}
	return nil
}
