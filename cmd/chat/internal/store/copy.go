package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
)

// Staged is a conversation that is being filled. Nothing lists it, so a failure
// or a kill leaves no half conversation to be taken for a whole one.
type Staged struct {
	*Conversation
	name    string
	scratch *files.Scratch
}

// Stage begins a conversation that will have this name, or with none the time. Discard must follow.
func Stage(name string) (*Staged, error) {
	parent, err := prepare(name)
	if err != nil {
		return nil, err
	}
	if name != "" && isDir(filepath.Join(parent, name)) {
		return nil, existsError(name)
	}
	scratch, err := files.NewScratch(parent, ".new-")
	if err != nil {
		return nil, err
	}
	conversation, err := Open(scratch.Path)
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return &Staged{conversation, name, scratch}, nil
}

// Publish gives the conversation its name, and returns its directory.
func (s *Staged) Publish() (string, error) {
	if err := s.Close(); err != nil {
		return "", err
	}
	dir, err := claim(s.name, func(dir string) error { return os.Rename(s.Dir, dir) })
	if err == nil {
		s.scratch.Remove() // only its lock is left, which is now the conversation's
	}
	return dir, err
}

// Discard removes the conversation, unless it was published.
func (s *Staged) Discard() {
	_ = s.Close()
	s.scratch.Remove()
}

// Exists reports whether an error says that a name is taken.
func Exists(err error) bool {
	_, exists := errors.AsType[existsError](err)
	return exists
}

// Copy makes a new conversation of this one's messages, attachments, title and
// values. Other files stay behind: hinata kept an agent's secrets among them.
func (c *Conversation) Copy(name string, withoutValues ...string) (string, error) {
	if err := c.refresh(); err != nil {
		return "", err
	}
	staged, err := Stage(name)
	if err != nil {
		return "", err
	}
	defer staged.Discard()
	title, err := c.Meta("title")
	if title != nil {
		err = cmp.Or(err, staged.SetMeta("title", *title))
	}
	for _, f := range c.files {
		err = cmp.Or(err, c.copyFile(f.name, staged))
	}
	err = cmp.Or(err, fs.WalkDir(os.DirFS(c.Dir), metaDir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil, entry.IsDir():
			return err
		case !entry.Type().IsRegular(): // a link could bring in any file of the user's as an attachment
			return exit.Errorf(exit.Usage, "%s is not a plain file; remove it", filepath.Join(c.Dir, name))
		}
		return c.copyFile(name, staged)
	}))
	for _, key := range withoutValues {
		err = cmp.Or(err, staged.SetMeta(key, ""))
	}
	if err != nil {
		return "", fmt.Errorf("cannot copy the conversation: %w", err)
	}
	return staged.Publish()
}

// RefuseLinks fails if Copy would read through a symbolic link. In a stranger's
// directory one could name a secret of the user's, which the next turn would send away.
func (c *Conversation) RefuseLinks() error {
	listed, err := c.list()
	names := append([]string{metaDir}, titleFiles...)
	for _, f := range listed {
		names = append(names, f.name)
	}
	for _, name := range names {
		for ; name != "."; name = filepath.Dir(name) {
			path := filepath.Join(c.Dir, name)
			if _, err := os.Readlink(path); err == nil {
				return exit.Errorf(exit.Usage, "%s is a symbolic link, which could lead to any file of yours; remove it, or put a copy in its place", path)
			}
		}
	}
	return err
}

func (c *Conversation) copyFile(name string, to *Staged) error {
	content, err := os.ReadFile(filepath.Join(c.Dir, name))
	if err != nil {
		return err
	}
	target := filepath.Join(to.Dir, name)
	if err := os.MkdirAll(filepath.Dir(target), dirs.DirMode); err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, dirs.FileMode)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	to.syncer.add(out, to.dir) // the user may delete the original next
	return err
}
