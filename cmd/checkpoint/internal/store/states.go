package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"slices"

	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/files"
)

// Key names a stored state. It is the sum of its head: the time, the number
// of pieces, their sums, and the git folder outside.
type Key string

func (k Key) sum() string {
	sum, _ := hex.DecodeString(string(k)) // a bad one names nothing
	return string(sum)
}

type head struct {
	began   int64
	pieces  []string
	outside string
}

const headSize = 12

func (s *Store) head(key Key) (h head, err error) {
	content, err := s.get(key.sum())
	if err != nil {
		return h, err
	}
	if len(content) < headSize {
		return h, ErrDamaged
	}
	h.began = int64(binary.BigEndian.Uint64(content))
	size, rest := sha256.Size*int(binary.BigEndian.Uint32(content[8:])), content[headSize:]
	if size > len(rest) {
		return h, ErrDamaged
	}
	for sum := range slices.Chunk(rest[:size], sha256.Size) {
		h.pieces = append(h.pieces, string(sum))
	}
	h.outside = string(rest[size:])
	return h, nil
}

// Keep stores a state whose content is stored, and makes it the latest.
func (s *Store) Keep(saved *state.State) (Key, error) {
	var sums []byte
	for piece := range saved.Pieces() {
		sum, err := s.Put(piece)
		if err != nil {
			return "", err
		}
		sums = append(sums, sum...)
	}
	content := binary.BigEndian.AppendUint64(nil, uint64(saved.Began))
	content = binary.BigEndian.AppendUint32(content, uint32(len(sums)/sha256.Size))
	sum, err := s.Put(slices.Concat(content, sums, []byte(saved.Outside)))
	if err != nil {
		return "", err
	}
	key := Key(hex.EncodeToString([]byte(sum)))
	s.loaded[key] = saved
	return key, cannotWrite(files.Point(s.path(latestLink), string(key)))
}

// Load returns a stored state.
func (s *Store) Load(key Key) (*state.State, error) {
	if known := s.loaded[key]; known != nil {
		return known, nil
	}
	h, err := s.head(key)
	if err != nil {
		return nil, err
	}
	loaded := &state.State{Began: h.began, Outside: h.outside, Entries: make([]state.Entry, 0, 300*len(h.pieces))}
	for _, sum := range h.pieces {
		if loaded.Entries, err = s.appendPiece(loaded.Entries, sum); err != nil {
			return nil, err
		}
	}
	s.loaded[key] = loaded
	return loaded, nil
}

func (s *Store) appendPiece(entries []state.Entry, sum string) ([]state.Entry, error) {
	piece, err := s.get(sum)
	if err != nil {
		return nil, err
	}
	return state.AppendPiece(entries, piece)
}

// Latest returns the state that was kept last, or else an empty one.
func (s *Store) Latest() *state.State {
	if latest, err := s.Load(s.keyAt(latestLink)); err == nil {
		return latest
	}
	return &state.State{}
}

func (s *Store) keyAt(elem ...string) Key {
	key, _ := os.Readlink(s.path(elem...)) // there may be none
	return Key(key)
}

// Forget makes the next scan read every file, and store again what is missing.
func (s *Store) Forget() { _ = os.Remove(s.path(latestLink)) }
