package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// asideDir holds a folder for each set of files that was taken out.
// Their notes stay in .meta, so a file that is moved back is whole again.
const asideDir = ".undone"

// Undo sets aside the last question and all that came of it, and returns the names of the files. It needs the lock.
func (c *Conversation) Undo() ([]string, error) {
	if err := c.refresh(); err != nil {
		return nil, err
	}
	question := c.lastOf(wire.User)
	if question == nil {
		return nil, fmt.Errorf("%s has no question to undo; see chat show", filepath.Base(c.Dir))
	}
	names := c.from(question.number)
	return names, c.SetAside(names)
}

// Rewind sets aside the message that a file is part of and all after it, and returns the names of the files. It needs the lock.
func (c *Conversation) Rewind(name string) ([]string, error) {
	if err := c.refresh(); err != nil {
		return nil, err
	}
	for _, g := range c.groups(c.files) {
		if g.role != wire.System && g.role != Summary && slices.ContainsFunc(g.files, func(f *file) bool { return f.name == name }) {
			names := c.from(g.files[0].number)
			return names, c.SetAside(names)
		}
	}
	return nil, exit.Errorf(exit.Usage, "%s has no message in %.80q to go back to; name a file that add or read gave", filepath.Base(c.Dir), name)
}

// Withhold leaves the last answer out of the requests until Readmit, and returns the
// names of its files. Calls that have a result stay, since they cannot be unrun.
func (c *Conversation) Withhold() (names []string, whole bool, err error) {
	if err := c.refresh(); err != nil {
		return nil, false, err
	}
	for _, g := range slices.Backward(c.groups(c.files)) {
		if g.role == wire.User || g.role == wire.Tool {
			break
		}
		if g.role == wire.Assistant {
			names, whole = c.from(g.files[0].number), whole || !g.has(kindCut)
		}
	}
	c.withheld = map[string]bool{}
	for _, name := range names {
		c.withheld[name] = true
	}
	return names, whole, nil
}

// Readmit ends what Withhold began.
func (c *Conversation) Readmit() { c.withheld = nil }

// from names the files that go when the messages from a number on do. The
// system prompt stays, and so does a summary that tells only of earlier ones,
// which one that ends in the kept value of a later time does not.
func (c *Conversation) from(number int64) (names []string) {
	for _, f := range c.files {
		if f.number < number || f.kind == wire.System {
			continue
		}
		if through, ok := replacedThrough(f); f.kind != Summary || !ok || through >= number || strings.Contains(f.text, keepHeading()) {
			names = append(names, f.name)
		}
	}
	return names
}

// set is a folder of files that were taken out together.
type set struct {
	// order is highest for the one that is brought back next.
	order int
	// from is one more than the number of the message that they followed, or 0.
	from int64
}

const setFormat = "%d-from-%d"

func (c *Conversation) pathOf(s set) string {
	return filepath.Join(c.Dir, asideDir, fmt.Sprintf(setFormat, s.order, s.from))
}

// sets returns them in the order in which they are brought back.
func (c *Conversation) sets() (sets []set) {
	entries, _ := os.ReadDir(filepath.Join(c.Dir, asideDir))
	for _, entry := range entries {
		var s set
		if _, err := fmt.Sscanf(entry.Name(), setFormat, &s.order, &s.from); err == nil {
			sets = append(sets, s)
		}
	}
	slices.SortFunc(sets, func(a, b set) int { return b.order - a.order })
	return sets
}

// SetAside moves files, given in order, to where Redo finds them next. It needs the lock.
func (c *Conversation) SetAside(names []string) error {
	s := set{order: 1}
	if sets := c.sets(); len(sets) > 0 {
		s.order = sets[0].order + 1
	}
	for _, f := range c.files {
		if len(names) == 0 || f.name == names[0] {
			break
		}
		if f.kind != wire.System && f.kind != Summary {
			s.from = f.number + 1
		}
	}
	return c.moveAside(names, s)
}

// Redo brings back the files that were set aside last. What has taken their
// place goes to the end of the line, so that repeating it reaches every answer. It needs the lock.
func (c *Conversation) Redo() (restored, displaced []string, err error) {
	if err := c.refresh(); err != nil {
		return nil, nil, err
	}
	sets := c.sets()
	if len(sets) == 0 {
		return nil, nil, fmt.Errorf("nothing is set aside in %s; chat undo and chat retry do that", filepath.Base(c.Dir))
	}
	// An answer waits until its question is back.
	next := sets[max(0, slices.IndexFunc(sets, func(s set) bool {
		return s.from == 0 || slices.ContainsFunc(c.files, func(f *file) bool { return f.number == s.from-1 })
	}))]
	folder, err := Open(c.pathOf(next))
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	listed, err := folder.list()
	if err != nil {
		return nil, nil, err
	}
	for _, f := range listed {
		restored = append(restored, f.name)
	}
	displaced = c.from(next.from)
	if err := c.moveAside(displaced, set{sets[len(sets)-1].order - 1, next.from}); err != nil {
		return nil, nil, err
	}
	if err := move(restored, folder.Dir, c.Dir); err != nil {
		return nil, nil, err
	}
	for _, emptied := range []string{filepath.Join(folder.Dir, "reasoning"), folder.Dir, filepath.Dir(folder.Dir)} {
		_ = os.Remove(emptied)
	}
	return restored, displaced, nil
}

// moveAside takes the last file first, so that a kill leaves the start of the story.
func (c *Conversation) moveAside(names []string, s set) error {
	names = slices.Clone(names)
	slices.Reverse(names)
	c.files = nil
	return move(names, c.Dir, c.pathOf(s))
}

func move(names []string, from, to string) error {
	for _, name := range names {
		target := filepath.Join(to, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), dirs.DirMode), os.Rename(filepath.Join(from, name), target)); err != nil {
			return fmt.Errorf("cannot move a message: %w", err)
		}
	}
	return nil
}
