// Package store keeps each memory as a Markdown file, in the folder of its scope.
//
// One index covers all scopes, so a forgotten memory has only one to leave.
// What an asker may reach is decided in scopes, and nowhere else.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/index"
	"kumi/lib/wire"
)

// Store is safe for concurrent use, also by several processes.
type Store struct {
	dir   string
	index *index.Index
}

// Open makes nothing until a memory is added. Close must follow.
func Open(settings *config.Settings, progress bool) (*Store, error) {
	dir, err := dirs.Data("memory")
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir}
	s.index = index.Open(index.Options{
		Dir: dir, Name: "memory", Facts: true, Settings: settings, Accept: isMemory, Progress: progress,
		Read: func(_ context.Context, name string) (index.Document, error) {
			f, err := s.read(name)
			return index.Document{Text: f.Text, Keywords: f.Tags}, err
		},
	})
	return s, nil
}

// Close releases the index.
func (s *Store) Close() error { return s.index.Close() }

// visit is one request at work.
type visit struct {
	*Store
	wire.MemoryRequest
	reach  []string
	result wire.Memories
}

// Do serves a request of one of the kinds in wire.MemoryRequests.
func (s *Store) Do(ctx context.Context, kind string, request wire.MemoryRequest) (_ wire.Memories, err error) {
	v := &visit{Store: s, MemoryRequest: request, result: wire.Memories{Memories: []wire.Memory{}}}
	if v.reach, err = s.scopes(request); err != nil {
		return v.result, err
	}
	if request.Tags != nil {
		if v.Tags, err = checkTags(request.Tags); err != nil {
			return v.result, err
		}
	}
	switch kind {
	case wire.MemorySearch:
		err = v.search(ctx)
	case wire.MemoryList:
		err = v.list()
	case wire.MemoryShow:
		err = v.show()
	case wire.MemoryAdd:
		err = v.change(ctx, v.add)
	case wire.MemoryUpdate:
		err = v.change(ctx, v.update)
	case wire.MemoryForget:
		err = v.change(ctx, v.forget)
	}
	return v.result, err
}

func (v *visit) give(f *file) {
	f.Scope = label(path.Dir(f.name), v.Asker)
	v.result.Memories = append(v.result.Memories, f.Memory)
}

// note passes on lines for stderr, but none that names a file beyond the asker's reach.
func (v *visit) note(notes ...string) {
	for _, note := range notes {
		names := func(folder string) bool { return strings.Contains(note, " "+folder+"/") }
		foreign := slices.ContainsFunc([]string{wire.ScopeUser, projects, people}, names) && !slices.ContainsFunc(v.reach, names)
		if !foreign && !slices.Contains(v.result.Notes, note) {
			v.result.Notes = append(v.result.Notes, note)
		}
	}
}

// hits returns the memories that match, as their files are now.
func (v *visit) hits(ctx context.Context, query index.Query) (found []*file, err error) {
	result, err := v.index.Search(ctx, query)
	v.note(result.Notes...)
	for _, hit := range result.Hits {
		if f, _ := v.read(hit.Path); f.Text != "" { // the index has named any fault
			f.Score, found = hit.Score, append(found, f)
		}
	}
	return found, err
}

func (v *visit) search(ctx context.Context) error {
	if strings.TrimSpace(v.Text) == "" {
		return exit.Errorf(exit.Usage, "the query is empty; give some words, or use memory list")
	}
	found, err := v.hits(ctx, index.Query{Text: v.Text, Limit: cmp.Or(v.Count, 5), Folders: v.reach, Hurry: v.Hurry})
	for _, f := range found {
		v.give(f)
	}
	return err
}

// names returns the files within reach.
func (v *visit) names() (names []string, _ error) {
	for _, scope := range v.reach {
		entries, err := os.ReadDir(filepath.Join(v.dir, scope))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if isMemory(entry.Name()) {
				names = append(names, path.Join(scope, entry.Name()))
			}
		}
	}
	return names, nil
}

func (v *visit) list() error {
	names, err := v.names()
	for _, name := range names {
		f, err := v.read(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			v.result.Incomplete = true
			v.note(fmt.Sprintf("cannot read all of %s: %v", f.Path, err))
		}
		if f.Text != "" && hasTags(f.Tags, v.Tags...) {
			v.give(f)
		}
	}
	slices.SortStableFunc(v.result.Memories, func(a, b wire.Memory) int { return a.Time.Compare(b.Time) })
	if surplus := len(v.result.Memories) - v.Count; v.Count > 0 && surplus > 0 {
		v.result.Memories = v.result.Memories[surplus:]
	}
	return err
}

// find returns the name of the requested memory. It looks among the names that are there, so an id is never a path.
func (v *visit) find() (string, error) {
	names, err := v.names()
	if err != nil {
		return "", err
	}
	switch names = slices.DeleteFunc(names, func(name string) bool { return idOf(name) != v.Memory }); len(names) {
	case 0:
		return "", fmt.Errorf("there is no memory %.40q here; memory list shows the ids", v.Memory)
	case 1:
		return names[0], nil
	}
	return "", exit.Errorf(exit.Usage, "%s and %s have the same id; choose with --scope, or rename one", names[0], names[1])
}

func (v *visit) open() (*file, error) {
	name, err := v.find()
	if err != nil {
		return nil, err
	}
	f, err := v.read(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	return f, nil
}

func (v *visit) show() error {
	f, err := v.open()
	if err == nil {
		v.give(f)
	}
	return err
}
