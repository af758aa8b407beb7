package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/wire"
)

// refresh brings c.files up to date, and reads only those that changed.
func (c *Conversation) refresh() error {
	listed, err := c.list()
	if err != nil {
		return err
	}
	return c.hold(listed)
}

// refreshLive is refresh less what a summary has replaced, so that a step costs the same however many came before.
func (c *Conversation) refreshLive() (err error) {
	if c.withheld != nil { // the summary may be among them
		return c.refresh()
	}
	listed := c.files
	if !c.isUntouched() {
		if listed, err = c.list(); err != nil {
			return err
		}
	}
	return c.hold(c.live(listed))
}

// isUntouched reports whether the directory need not be listed. Its stamp can miss a file that is made without
// the lock in the same instant as one of ours, so it is trusted only where a summary makes the listing the larger cost.
func (c *Conversation) isUntouched() bool {
	return c.lock != nil && c.lastOf(Summary) != nil && c.listed == c.stampOf(".") &&
		!slices.ContainsFunc(c.files, func(f *file) bool { return f.stamp != c.stampOf(f.name) })
}

func (c *Conversation) stampOf(name string) stamp {
	var stat unix.Stat_t
	_ = unix.Fstatat(c.fd(), name, &stat, 0)
	return stampOf(&stat)
}

// live returns the files after those that the last summary replaces, and of the others the last system prompt and task.
func (c *Conversation) live(listed []*file) (needed []*file) {
	var summary, system, question, task *file
	for _, f := range slices.Backward(listed) {
		if f.kind == Summary && c.load(f) == nil {
			summary = f
			break
		}
	}
	if summary == nil {
		return listed
	}
	through, ok := replacedThrough(summary)
	if !ok {
		return listed
	}
	for i, f := range slices.Backward(listed) {
		switch {
		case f.kind == wire.System && system == nil:
			system = f
		case f.kind == wire.User && task == nil && c.load(f) == nil:
			if !isNotice(f) {
				task = f
			} else if question == nil {
				question = f
			}
		}
		if f.number > through && f.kind != Summary || f == summary || f == system || f == question || f == task || i == len(listed)-1 {
			needed = append(needed, f)
		}
	}
	slices.Reverse(needed)
	return needed
}

// hold reads those of the files that are unread, and forgets all others.
func (c *Conversation) hold(listed []*file) error {
	held, size := make([]*file, 0, len(listed)+8), int64(0)
	for _, f := range listed {
		err := c.load(f)
		if errors.Is(err, errNoFile) {
			c.warnOnce(f.name, err.Error())
			continue
		}
		if size += f.stamp.size; size > 16*wire.MaxPrompt {
			err = c.tooLarge(f)
		}
		if err != nil {
			c.listed = stamp{}
			return err
		}
		held = append(held, f)
	}
	c.files = held
	return c.notes.keepFor(c.Dir, held)
}

var errNoFile = errors.New("it is not a readable file")

func (c *Conversation) tooLarge(f *file) error {
	return exit.Errorf(exit.Usage, "%s makes the conversation too large: a message may hold %d MB; move it away", filepath.Join(c.Dir, f.name), wire.MaxPrompt>>20)
}

// list returns the files that hold messages, in order. Those that are new or have changed are unread.
func (c *Conversation) list() ([]*file, error) {
	c.listed = stamp{}
	before := c.stampOf(".")
	listed, err := c.names()
	if err != nil {
		return nil, fmt.Errorf("cannot read the conversation: %w", err)
	}
	known := make(map[string]*file, len(c.files))
	for _, f := range c.files {
		known[f.name] = f
	}
	for i, f := range listed {
		if old := known[f.name]; old != nil && old.stamp == c.stampOf(f.name) {
			listed[i] = old
		}
	}
	sortFiles(listed)
	c.listed = before
	return listed, nil
}

func (c *Conversation) names() ([]*file, error) {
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

// load reads a file, unless it has been read.
func (c *Conversation) load(f *file) error {
	if f.stamp != (stamp{}) {
		return nil
	}
	var stat unix.Stat_t
	if err := unix.Fstatat(c.fd(), f.name, &stat, 0); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
		return errNoFile
	}
	if stat.Size > wire.MaxPrompt {
		return c.tooLarge(f)
	}
	path := filepath.Join(c.Dir, f.name)
	content, err := readAt(c.fd(), f.name, make([]byte, stat.Size))
	if err != nil {
		return &os.PathError{Op: "read", Path: path, Err: err}
	}
	text, err := input.Decode(path, content)
	if err == nil {
		f.text, f.stamp = withoutNewline(text), stampOf(&stat)
	}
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
