package store

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Checkpoint is a state that has an ID, and perhaps a later one that ends what began there.
type Checkpoint struct {
	// ID is drawn by lot, so that one of another workspace, or of a store since removed, names nothing.
	ID    string    `json:"-"`
	Time  time.Time `json:"time"`
	Label string    `json:"label"`
	Start Key       `json:"state"`
	End   Key       `json:"-"`
	// Awaited are the paths that it was asked to cover, and that were not there yet.
	Awaited []string `json:"awaited,omitempty"`
}

const (
	idBytes   = 4
	endSuffix = ".end"
)

func isID(text string) bool {
	return len(text) == 2*idBytes && strings.Trim(text, "0123456789abcdef") == ""
}

// Add makes a checkpoint, and returns its ID.
func (s *Store) Add(start Key, label string, awaited []string) (string, error) {
	var id string
	for id == "" || s.has(id) {
		var lot [idBytes]byte
		_, _ = rand.Read(lot[:]) // which never fails
		id = hex.EncodeToString(lot[:])
	}
	record, err := wire.Encode(Checkpoint{Time: time.Now().UTC(), Label: label, Start: start, Awaited: awaited})
	if err != nil {
		return "", err
	}
	temporary := s.path(recordsFolder, "new")
	if err := os.WriteFile(temporary, append(record, '\n'), dirs.FileMode); err != nil {
		return "", cannotWrite(err)
	}
	return id, cannotWrite(os.Rename(temporary, s.path(recordsFolder, id)))
}

// SetEnd gives a checkpoint its end, or moves it.
func (s *Store) SetEnd(id string, end Key) error {
	return cannotWrite(files.Point(s.path(recordsFolder, id+endSuffix), string(end)))
}

func (s *Store) has(id string) bool {
	_, err := os.Lstat(s.path(recordsFolder, id))
	return isID(id) && err == nil
}

// Get returns a checkpoint.
func (s *Store) Get(id string) (Checkpoint, error) {
	found := Checkpoint{ID: id}
	if !s.has(id) {
		return found, Unknown(id, s.workspace())
	}
	record, err := os.ReadFile(s.path(recordsFolder, id))
	if err == nil {
		err = wire.Decode(record, &found)
	}
	if err != nil {
		return found, Unusable(id, err)
	}
	found.End = s.keyAt(recordsFolder, id+endSuffix)
	return found, nil
}

// Unusable is the error for a checkpoint that cannot be read.
func Unusable(id string, cause error) error {
	return fmt.Errorf("cannot read checkpoint %s: %w; choose another from checkpoint list", id, cause)
}

// Unknown is the error for an ID that a workspace lacks.
func Unknown(id, workspace string) error {
	if !isID(id) {
		return exit.Errorf(exit.Usage, "%.60q is not the ID of a checkpoint; see checkpoint list", id)
	}
	home, _ := Home() // which has been checked
	for _, other := range all(home) {
		if other.has(id) {
			return exit.Errorf(exit.Usage, "checkpoint %s is of another workspace; add --workspace %s", id, term.ShellWord(other.workspace()))
		}
	}
	return fmt.Errorf("%s has no checkpoint %s, which may have been pruned; see checkpoint list", workspace, id)
}

func (s *Store) ids() ([]string, error) {
	folder, err := os.Open(s.path(recordsFolder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	names, err := folder.Readdirnames(0)
	return slices.DeleteFunc(names, func(name string) bool { return !isID(name) }), err
}

// List returns the checkpoints, oldest first. One whose record cannot be read has no Start.
func (s *Store) List() ([]Checkpoint, error) {
	ids, err := s.ids()
	list := make([]Checkpoint, len(ids))
	for i, id := range ids {
		list[i], _ = s.Get(id)
	}
	slices.SortFunc(list, ByAge)
	return list, err
}

// ByAge sorts the oldest first.
func ByAge(a, b Checkpoint) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) }
