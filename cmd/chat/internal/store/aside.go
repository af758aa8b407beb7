package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"kumi/lib/dirs"
	"kumi/lib/wire"
)

// asideDir holds a numbered folder for each set of files that was taken out.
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

// Withhold leaves the last answer out of the requests to come, and returns the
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

// from names the files that go when the messages from a number on do. The
// system prompt stays, and so does a summary that tells only of earlier ones.
func (c *Conversation) from(number int64) (names []string) {
	for _, f := range c.files {
		if f.number < number || f.kind == wire.System {
			continue
		}
		if through, ok := replacedThrough(f); f.kind != Summary || !ok || through >= number {
			names = append(names, f.name)
		}
	}
	return names
}

// SetAside moves files to where Redo finds them next. It needs the lock.
func (c *Conversation) SetAside(names []string) error {
	sets := c.setsAside()
	return c.moveAside(names, slices.Max(append(sets, 0))+1)
}

// Redo brings back the files that were set aside last. What has taken their
// place goes to the end of the line, so that repeating it reaches every answer. It needs the lock.
func (c *Conversation) Redo() (restored, displaced []string, err error) {
	if err := c.refresh(); err != nil {
		return nil, nil, err
	}
	sets := c.setsAside()
	if len(sets) == 0 {
		return nil, nil, fmt.Errorf("nothing is set aside in %s; chat undo and chat retry do that", filepath.Base(c.Dir))
	}
	set, err := Open(c.setPath(slices.Max(sets)))
	if err != nil {
		return nil, nil, err
	}
	defer set.Close()
	listed, err := set.list()
	if err != nil {
		return nil, nil, err
	}
	if sortFiles(listed); len(listed) > 0 {
		displaced = c.from(listed[0].number)
	}
	for _, f := range listed {
		restored = append(restored, f.name)
	}
	if err := c.moveAside(displaced, slices.Min(sets)-1); err != nil {
		return nil, nil, err
	}
	if err := move(restored, set.Dir, c.Dir); err != nil {
		return nil, nil, err
	}
	for _, emptied := range []string{filepath.Join(set.Dir, "reasoning"), set.Dir, filepath.Dir(set.Dir)} {
		_ = os.Remove(emptied)
	}
	return restored, displaced, nil
}

func (c *Conversation) setPath(number int) string {
	return filepath.Join(c.Dir, asideDir, strconv.Itoa(number))
}

func (c *Conversation) setsAside() (numbers []int) {
	entries, _ := os.ReadDir(filepath.Join(c.Dir, asideDir))
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// moveAside takes the last file first, so that a kill leaves the start of the story.
func (c *Conversation) moveAside(names []string, set int) error {
	names = slices.Clone(names)
	slices.Reverse(names)
	c.withheld, c.files = nil, nil
	return move(names, c.Dir, c.setPath(set))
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
