package source

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"kumi/lib/dirs"
	"kumi/lib/secret"
	"kumi/lib/term"
	"kumi/util/skills/internal/skill"
)

const (
	maxFiles = 5000
	maxSize  = 100 << 20
)

// copier gathers one skill's files before it reads any, so that one past the limits is refused at once.
type copier struct {
	*Source
	offer Offer
	// nodes holds what each file stands for.
	nodes []node
	files []skill.File
	count int
	size  int64
}

// Files returns a skill's files.
// A link becomes a copy of what it leads to, so an installed skill has none.
func (s *Source) Files(offer Offer) ([]skill.File, error) {
	c := &copier{Source: s, offer: offer}
	if err := c.gather("", []string{offer.Path}); err != nil {
		return nil, err
	}
	for i, file := range c.nodes {
		content, err := s.read(file)
		if err != nil {
			return nil, err
		}
		if bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/")) {
			term.Warn("%s: %q is kept in Git LFS, and only its pointer is installed", offer.Name, c.files[i].Path)
		}
		c.files[i].Content = content
	}
	return c.files, nil
}

// Commit returns the one that a skill's files are from, if any. For a folder it runs git.
func (s *Source) Commit(ctx context.Context, offer Offer, files []skill.File) string {
	if s.commit == "" {
		return commitOf(ctx, filepath.Join(s.Location, offer.Path), files)
	}
	return s.commit
}

// gather adds the last folder of trail, under the name as.
func (c *copier) gather(as string, trail []string) error {
	inside, err := c.children(trail[len(trail)-1])
	if err != nil {
		return err
	}
	for _, child := range inside {
		name := path.Join(as, child.name())
		if skill.IsLitter(child.name()) || name == ".kumi" { // a project that is a skill may hold itself there
			continue
		}
		end, err := c.follow(child)
		switch c.count++; {
		case err != nil:
			return err
		case !fs.ValidPath(child.path) || child.name() == ".": // git makes no .., but a repository can be built to hold one
			return fmt.Errorf("the name %q is not UTF-8, or leads out of the skill", child.path)
		case c.count > maxFiles:
			return fmt.Errorf("it has more than the limit of %d files and folders", maxFiles)
		case end.mode.IsDir() && slices.ContainsFunc(trail, func(above string) bool { return dirs.Within(end.path, above) }):
			return fmt.Errorf("the link %q goes in a circle", child.path)
		case end.mode.IsDir():
			if err := c.gather(name, append(trail, end.path)); err != nil {
				return err
			}
		case !end.mode.IsRegular():
			term.Warn("%s: leaving out %q, which is a submodule or a special file", c.offer.Name, name)
		case c.commit == "" && secret.IsFile(filepath.Join(c.Location, end.path)):
			term.Warn("%s: leaving out %q, which looks like a secret", c.offer.Name, name)
		default:
			if c.size += end.size; c.size > maxSize {
				return fmt.Errorf("it is larger than the limit of %d MB", maxSize>>20)
			}
			c.nodes, c.files = append(c.nodes, end), append(c.files, skill.File{Path: name, Executable: end.mode&0o100 != 0})
		}
	}
	return nil
}
