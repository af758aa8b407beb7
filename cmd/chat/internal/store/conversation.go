package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"kumi/lib/files"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Conversation is an open conversation. It is not safe for concurrent use.
type Conversation struct {
	Dir string

	dir  *os.File
	lock *os.File
	// files holds all, or after refreshLive only those that a request needs.
	files []*file
	notes notes
	// listed is the directory's stamp when it last held no file that is unknown here.
	listed stamp
	// encoded holds each message as it was last sent, by its first file.
	encoded map[*file]*encodedMessage
	syncer  syncer
	warned  map[string]bool
	// withheld names files that requests leave out, and proposed is a summary
	// that they hold: both stay off the disk until an answer has come of them.
	withheld map[string]bool
	proposed *proposal
	tail     tail
}

// Open opens the conversation in dir, for reading. Close must follow.
func Open(dir string) (*Conversation, error) {
	if err := checkVersion(dir); err != nil {
		return nil, err
	}
	handle, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Conversation{Dir: dir, dir: handle, warned: map[string]bool{}}, nil
}

// A watch holds the lock for an instant, to see whether another has it. Lock outlasts that.
const (
	glanceTries = 20
	glancePause = 5 * time.Millisecond
)

// Lock takes the lock that adding needs, until Close. If the conversation is
// busy it waits, or else fails.
func (c *Conversation) Lock(ctx context.Context, wait bool) (err error) {
	c.lock, err = files.TryLock(c.Dir)
	for tries := 0; errors.Is(err, files.ErrBusy) && tries < glanceTries; tries++ {
		time.Sleep(glancePause)
		c.lock, err = files.TryLock(c.Dir)
	}
	if errors.Is(err, files.ErrBusy) {
		if !wait {
			return wire.Failf(wire.KindBusy, "the conversation %s is busy; wait for the program that has it, or use another", filepath.Base(c.Dir))
		}
		term.Warn("waiting for another turn in %s to end", filepath.Base(c.Dir))
		c.lock, err = files.Lock(ctx, c.Dir)
	}
	return err
}

// Close waits until all that was added is on disk, and releases the lock.
func (c *Conversation) Close() error {
	err := c.syncer.flush()
	for _, open := range []*os.File{c.notes.log, c.dir, c.lock} {
		if open != nil {
			_ = open.Close()
		}
	}
	return err
}

func (c *Conversation) fd() int { return int(c.dir.Fd()) }

func (c *Conversation) warnOnce(name, why string) {
	if !c.warned[name] {
		c.warned[name] = true
		term.Warn("leaving out %s: %s", filepath.Join(c.Dir, name), why)
	}
}
