package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"kumi/lib/files"
)

const (
	maxLinks  = 40
	maxTarget = 4096
)

// node is a file, folder or link in a source. Its path has no link in it.
type node struct {
	path string
	mode fs.FileMode
	size int64
	// id is git's name for its content.
	id string
}

func (n node) name() string { return path.Base(n.path) }
func (n node) isLink() bool { return n.mode&fs.ModeSymlink != 0 }

var top = node{path: ".", mode: fs.ModeDir}

type tree interface {
	list(folder string) ([]node, error)
	// read returns a file's content, or a link's target.
	read(file node) ([]byte, error)
	Close() error
}

// Source is an open folder or commit. It must be closed.
type Source struct {
	Address
	tree
	// commit is empty for a folder.
	commit string
	listed map[string][]node
}

// Open fetches what address names, unless it is a folder. A download lies in the temporary folder until Close.
func Open(ctx context.Context, address Address, offline bool) (*Source, error) {
	if err := address.Check(); err != nil {
		return nil, err
	}
	s := &Source{Address: address, listed: map[string][]node{}}
	if address.IsFolder() && address.Ref == "" && !isBare(address.Location) {
		root, err := os.OpenRoot(address.Location)
		s.tree = folderTree{root}
		return s, err
	}
	scratch, err := files.NewScratch("", "kumi-skills-")
	if err != nil {
		return nil, err
	}
	g := git{dir: scratch.Path, settings: []string{"safe.bareRepository=all"}, protocols: strings.Join(transports, ":")}
	if s.commit, err = g.fetch(ctx, &s.Address, offline); err == nil {
		s.tree, err = openCommit(ctx, g, s.commit, scratch)
	}
	if err != nil {
		scratch.Remove()
		return nil, err
	}
	return s, nil
}

var errLeadsOut = errors.New("leads out of the source")

// children returns what is in a folder, in order, but for git's own.
func (s *Source) children(folder string) ([]node, error) {
	if inside, known := s.listed[folder]; known {
		return inside, nil
	}
	inside, err := s.list(folder)
	if err != nil {
		return nil, err
	}
	inside = slices.DeleteFunc(inside, func(child node) bool { return strings.EqualFold(child.name(), ".git") })
	slices.SortFunc(inside, func(a, b node) int { return strings.Compare(a.path, b.path) })
	s.listed[folder] = inside
	return inside, nil
}

// follow returns what a node stands for: itself, or the end of its links.
func (s *Source) follow(n node) (node, error) {
	if !n.isLink() {
		return n, nil
	}
	end, err := s.resolve(n.path)
	if err != nil {
		return node{}, fmt.Errorf("the link %q %w", n.path, err)
	}
	return end, nil
}

// resolve follows a path within the source, and its links.
func (s *Source) resolve(name string) (node, error) {
	at, rest := top, strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		step := rest[0]
		rest = rest[1:]
		if step == ".." && at.path == "." {
			return node{}, errLeadsOut
		}
		if step == "" || step == "." || step == ".." {
			at = node{path: path.Join(at.path, step), mode: fs.ModeDir}
			continue
		}
		inside, _ := s.children(at.path)
		index, found := slices.BinarySearchFunc(inside, step, func(child node, name string) int { return strings.Compare(child.name(), name) })
		if !found {
			return node{}, errors.New("leads to nothing in the source")
		}
		next := inside[index]
		if !next.isLink() {
			at = next
			continue
		}
		if links++; links > maxLinks || next.size > maxTarget {
			return node{}, errors.New("goes in a circle")
		}
		target, err := s.read(next)
		if err != nil || path.IsAbs(string(target)) {
			return node{}, errLeadsOut
		}
		rest = append(strings.Split(string(target), "/"), rest...)
	}
	return at, nil
}
