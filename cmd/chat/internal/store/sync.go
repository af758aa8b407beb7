package store

import (
	"cmp"
	"fmt"
	"os"
	"sync"
)

// syncer flushes files to disk beside the next step, which would otherwise
// spend most of its time waiting for the disk.
type syncer struct {
	running sync.WaitGroup

	mu      sync.Mutex
	pending []*os.File
	shared  []*os.File
	busy    bool
	err     error
}

// add flushes and closes written, and then flushes the files that stay open.
func (s *syncer) add(written *os.File, shared ...*os.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending, s.shared = append(s.pending, written), shared
	if !s.busy {
		s.busy = true
		s.running.Go(s.drain)
	}
}

func (s *syncer) drain() {
	var err error
	for {
		s.mu.Lock()
		batch, shared := s.pending, s.shared
		s.pending, s.busy, s.err = nil, len(batch) > 0, cmp.Or(s.err, err)
		s.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, written := range batch {
			err = cmp.Or(err, written.Sync(), written.Close())
		}
		for _, open := range shared {
			_ = open.Sync() // nil before the first note, and some file systems cannot flush a directory
		}
	}
}

func (s *syncer) wait() error {
	s.running.Wait()
	if s.err != nil {
		return fmt.Errorf("a message may not have reached the disk: %w", s.err)
	}
	return nil
}
