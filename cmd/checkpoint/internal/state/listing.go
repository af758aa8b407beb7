package state

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"iter"
)

// pieceLength is the mean number of entries in a piece.
const pieceLength = 256

// Pieces encodes the entries. The paths alone decide where a piece ends, so two
// states share all pieces but those in which something changed.
func (s *State) Pieces() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var piece []byte
		hash := fnv.New32a()
		for i := range s.Entries {
			e := &s.Entries[i]
			piece = appendEntry(piece, e)
			hash.Reset()
			_, _ = hash.Write([]byte(e.Path))
			if hash.Sum32()%pieceLength == 0 || i == len(s.Entries)-1 {
				if !yield(piece) {
					return
				}
				piece = piece[:0]
			}
		}
	}
}

const numbers = 12

func appendEntry(piece []byte, e *Entry) []byte {
	for _, number := range [numbers]uint64{
		uint64(len(e.Path)), uint64(len(e.Content)), uint64(e.Gap), uint64(e.Traits), uint64(e.GitLength),
		uint64(e.Mode), uint64(e.Owner), uint64(e.Group), e.Inode, uint64(e.Size), uint64(e.Modified), uint64(e.Changed),
	} {
		piece = binary.AppendUvarint(piece, number)
	}
	return append(append(piece, e.Path...), e.Content...)
}

var errCut = errors.New("a list of files is cut off")

// AppendPiece decodes one piece.
func AppendPiece(entries []Entry, piece []byte) ([]Entry, error) {
	text := string(piece) // which the entries' strings share
	for at := 0; at < len(piece); {
		var n [numbers]uint64
		for i := range n {
			number, size := binary.Uvarint(piece[at:])
			if size <= 0 {
				return nil, errCut
			}
			n[i], at = number, at+size
		}
		if rest := uint64(len(piece) - at); n[0] > rest || n[1] > rest-n[0] || n[4] > n[0] {
			return nil, errCut
		}
		middle, end := at+int(n[0]), at+int(n[0]+n[1])
		entries = append(entries, Entry{
			Path: text[at:middle], Content: text[middle:end], Gap: Gap(n[2]), Traits: Traits(n[3]), GitLength: int(n[4]),
			Stat: Stat{uint32(n[5]), uint32(n[6]), uint32(n[7]), n[8], int64(n[9]), int64(n[10]), int64(n[11])},
		})
		at = end
	}
	return entries, nil
}
