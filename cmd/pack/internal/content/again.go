package content

import (
	"fmt"
	"hash/crc32"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"kumi/cmd/pack/internal/notes"
)

const (
	storeSize = 8 << 20
	// Opening a file costs more than reading a few pages, so among many files the small ones get the room.
	manyFiles = 2000
	smallFile = 4 << 10
)

// store keeps text from the inspection. It lies outside the heap, where the collector would allow as much again for garbage.
type store struct {
	room    []byte
	used    atomic.Int64
	largest int
}

func (s *store) open(files int) (err error) {
	if s.largest = pieceSize; files > manyFiles {
		s.largest = smallFile
	}
	s.room, err = unix.Mmap(-1, 0, storeSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	return err
}

// keep returns a copy of text, or nil.
func (s *store) keep(text []byte) []byte {
	if len(text) > s.largest {
		return nil
	}
	end := s.used.Add(int64(len(text)))
	if end > storeSize {
		return nil
	}
	start := end - int64(len(text))
	return append(s.room[start:start:end], text...)
}

func checksum(sum uint32, piece []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, piece) }

// Text passes on the text that was inspected, in pieces that end with a line.
// Of a file that has changed since, the last piece is held back.
func (r *Reader) Text(file *File, each func(piece []byte) error) error {
	if file.kept != nil {
		return each(file.kept)
	}
	changed := func() error {
		return fmt.Errorf("%s changed while it was packed, so the output is incomplete; run pack again", notes.Name(file.Path))
	}
	descriptor, err := open(file.Path)
	if err != nil {
		return changed()
	}
	defer unix.Close(descriptor)
	r.source = source{descriptor: descriptor, size: file.size}
	var sum uint32
	var passed error
	err = r.pieces(file.Encoding, func(piece []byte, last bool) error {
		if sum = checksum(sum, piece); last && sum != file.sum {
			return changed()
		}
		passed = each(piece)
		return passed
	})
	if err != nil && passed == nil {
		return changed()
	}
	return err
}
