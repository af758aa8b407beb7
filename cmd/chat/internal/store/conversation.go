package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Conversation is an open conversation. It is not safe for concurrent use.
type Conversation struct {
	Dir string

	dir   *os.File
	lock  *os.File
	files []*file
	notes notes
	// encoded holds each message as it was last sent, by its first file.
	encoded map[*file]*encodedMessage
	syncer  syncer
	warned  map[string]bool
	// withheld names files that requests leave out, and proposed is a summary
	// that they hold: both stay off the disk until an answer has come of them.
	withheld map[string]bool
	proposed *proposal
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

// Lock takes the lock that adding needs, until Close. If the conversation is
// busy it waits, or else fails.
func (c *Conversation) Lock(ctx context.Context, wait bool) (err error) {
	c.lock, err = files.TryLock(c.Dir)
	if errors.Is(err, files.ErrBusy) {
		if !wait {
			return fmt.Errorf("the conversation %s is busy; wait for the program that has it, or use another", filepath.Base(c.Dir))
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

// refresh brings c.files up to date, and reads only those that changed.
func (c *Conversation) refresh() error {
	listed, err := c.list()
	if err != nil {
		return fmt.Errorf("cannot read the conversation: %w", err)
	}
	known := make(map[string]*file, len(c.files))
	for _, f := range c.files {
		known[f.name] = f
	}
	c.files = c.files[:0]
	changed, size := false, int64(0)
	for _, f := range listed {
		var stat unix.Stat_t
		if err := unix.Fstatat(c.fd(), f.name, &stat, 0); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
			c.warnOnce(f.name, "it is not a readable file")
			continue
		}
		if size += stat.Size; stat.Size > wire.MaxPrompt || size > 16*wire.MaxPrompt {
			return exit.Errorf(exit.Usage, "%s makes the conversation too large: a message may hold %d MB; move it away", filepath.Join(c.Dir, f.name), wire.MaxPrompt>>20)
		}
		if f.stamp = stampOf(&stat); known[f.name] != nil && known[f.name].stamp == f.stamp {
			c.files = append(c.files, known[f.name])
			continue
		}
		if err := c.read(f); err != nil {
			return err
		}
		c.files, changed = append(c.files, f), true
	}
	sortFiles(c.files)
	if changed {
		return c.notes.load(c.Dir)
	}
	return nil
}

// list returns the files that hold messages, unread.
func (c *Conversation) list() ([]*file, error) {
	if _, err := c.dir.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	names, err := c.dir.Readdirnames(0)
	listed := make([]*file, 0, len(names))
	for _, name := range names {
		number, kind, ok := parseName(name)
		switch {
		case ok && slices.Contains(kinds, kind):
			listed = append(listed, &file{name: name, number: number, kind: kind})
		case ok && !strings.HasPrefix(kind, "archived-"): // hinata's deleted messages
			c.warnOnce(name, "the name must end in one of: "+strings.Join(kinds, ", "))
		case name == "reasoning": // hinata's later layout
			entries, _ := os.ReadDir(filepath.Join(c.Dir, name))
			for _, entry := range entries {
				if number, _, ok := parseName(strings.Replace(entry.Name(), ".", "-.", 1)); ok {
					listed = append(listed, &file{name: name + "/" + entry.Name(), number: number, kind: kindReasoning})
				}
			}
		}
	}
	return listed, err
}

func (c *Conversation) read(f *file) error {
	path := filepath.Join(c.Dir, f.name)
	content, err := readAt(c.fd(), f.name, make([]byte, f.stamp.size))
	if err != nil {
		return &os.PathError{Op: "read", Path: path, Err: err}
	}
	text, err := input.Decode(path, content)
	f.text = withoutNewline(text)
	return err
}

// readAt fills buffer from the start of a file. It takes three system calls
// where os.ReadFile takes nine, and a conversation may be thousands of files.
func readAt(dir int, name string, buffer []byte) ([]byte, error) {
	fd, err := unix.Openat(dir, name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	filled := 0
	for filled < len(buffer) {
		n, err := unix.Read(fd, buffer[filled:])
		if err != nil || n == 0 {
			return buffer[:filled], err
		}
		filled += n
	}
	return buffer, nil
}
