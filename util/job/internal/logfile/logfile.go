// Package logfile keeps a job's output in bounded space: its head and its tail.
//
// A log is a few files, each named by the offset at which it starts. None is
// ever rewritten, so a reader needs no lock, and a gap shows what was cut.
package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"kumi/lib/dirs"
)

// partSize is the size of the head, and of each of the two parts of the tail.
const partSize = 4 << 20

const partName = "log-%d"

func partPath(dir string, start int64) string {
	return filepath.Join(dir, fmt.Sprintf(partName, start))
}

// Writer writes the log in Dir.
type Writer struct {
	Dir string
	// Err is the first failure, after which output is dropped: a full disk must not block the job.
	Err  error
	part *os.File
	size int64
}

func (w *Writer) Write(output []byte) (int, error) {
	if w.Err == nil {
		w.Err = w.write(output)
	}
	return len(output), nil
}

func (w *Writer) write(output []byte) error {
	for len(output) > 0 {
		if w.size%partSize == 0 {
			if err := w.nextPart(); err != nil {
				return err
			}
		}
		n, err := w.part.Write(output[:min(int64(len(output)), partSize-w.size%partSize)])
		if err != nil {
			return err
		}
		output, w.size = output[n:], w.size+int64(n)
	}
	return nil
}

func (w *Writer) nextPart() (err error) {
	if w.part != nil {
		_ = w.part.Close()
	}
	if old := w.size - 2*partSize; old > 0 {
		_ = os.Remove(partPath(w.Dir, old))
	}
	w.part, err = os.OpenFile(partPath(w.Dir, w.size), os.O_WRONLY|os.O_CREATE|os.O_EXCL, dirs.FileMode)
	return err
}

// Part is a stretch of the output.
type Part struct {
	Start int64
	Data  []byte
}

// End is the offset that follows the part.
func (p Part) End() int64 { return p.Start + int64(len(p.Data)) }

// Read returns what is kept from an offset on, with neighbouring stretches
// joined. A negative offset counts back from the end.
func Read(dir string, from int64) ([]Part, error) {
	for {
		// A part may go between the listing and the reading.
		if parts, err := read(dir, from); !errors.Is(err, errMoved) {
			return parts, err
		}
	}
}

var errMoved = errors.New("the log has moved on")

func read(dir string, from int64) ([]Part, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	type opened struct {
		*os.File
		start, size int64
	}
	var files []opened
	for _, entry := range entries {
		var part opened
		if _, err := fmt.Sscanf(entry.Name(), partName, &part.start); err != nil || !entry.Type().IsRegular() {
			continue
		}
		if part.File, err = os.Open(filepath.Join(dir, entry.Name())); errors.Is(err, fs.ErrNotExist) {
			return nil, errMoved
		} else if err != nil {
			return nil, err
		}
		defer part.Close()
		if part.size, err = part.Seek(0, io.SeekEnd); err != nil {
			return nil, err
		}
		files = append(files, part)
	}
	slices.SortFunc(files, func(a, b opened) int { return cmp.Compare(a.start, b.start) })
	if from < 0 && len(files) > 0 {
		from += files[len(files)-1].start + files[len(files)-1].size
	}
	var parts []Part
	for _, file := range files {
		skip := max(0, from-file.start)
		if skip >= file.size {
			continue
		}
		part := Part{file.start + skip, make([]byte, file.size-skip)}
		if _, err := file.ReadAt(part.Data, skip); err != nil {
			return nil, err
		}
		if last := len(parts) - 1; last >= 0 && parts[last].End() == part.Start {
			parts[last].Data = append(parts[last].Data, part.Data...)
		} else {
			parts = append(parts, part)
		}
	}
	return parts, nil
}
