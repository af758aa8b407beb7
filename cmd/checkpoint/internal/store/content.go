package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"kumi/cmd/checkpoint/internal/state"
	"kumi/lib/dirs"
)

// ErrDamaged means that content is missing, or is not what was stored.
var ErrDamaged = errors.New("the saved copy is damaged or gone")

func (s *Store) pathOf(sum string) string {
	return s.path(contentFolder, hex.EncodeToString([]byte(sum)))
}

// Has reports whether content is there at its full size.
func (s *Store) Has(sum string, size int64) bool {
	var stat unix.Stat_t
	return unix.Stat(s.pathOf(sum), &stat) == nil && stat.Size == size
}

// Put keeps content, and returns its sum. It may be called from several goroutines.
func (s *Store) Put(content []byte) (string, error) {
	digest := sha256.Sum256(content)
	sum := string(digest[:])
	if s.Has(sum, int64(len(content))) {
		return sum, nil
	}
	// No rename is needed: a part is known by its size, and two writers write the same bytes.
	file, err := os.OpenFile(s.pathOf(sum), os.O_WRONLY|os.O_CREATE|unix.O_NONBLOCK, dirs.FileMode)
	if err != nil {
		return "", cannotWrite(err)
	}
	_, err = file.Write(content)
	return sum, cannotWrite(cmp.Or(err, file.Truncate(int64(len(content))), file.Close()))
}

// Hold gives an entry its content, which it stores unless the entry has room for it.
func (s *Store) Hold(e *state.Entry, content []byte) (err error) {
	if e.IsStored() {
		e.Content, err = s.Put(content)
	} else {
		e.Content = string(content)
	}
	return err
}

// stride is how much of a large file is read between looks at the context.
const stride = 64 << 20

func copyAll(ctx context.Context, to io.Writer, from io.Reader, size int64) error {
	for ; size > 0 && ctx.Err() == nil; size -= stride {
		if _, err := io.CopyN(to, from, min(size, stride)); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return context.Cause(ctx)
}

// PutLarge keeps a file without loading it. Link, if not nil, makes a hard link in place of a copy.
// Steady is asked last whether the file stayed as it was; if not, nothing is kept.
func (s *Store) PutLarge(ctx context.Context, file *os.File, size int64, link func(to string) error, steady func() bool) (string, error) {
	hash := sha256.New()
	if err := copyAll(ctx, hash, file, size); err != nil {
		return "", err
	}
	sum := string(hash.Sum(nil))
	if s.Has(sum, size) {
		return sum, nil
	}
	temporary := s.path(contentFolder, rand.Text())
	defer os.Remove(temporary)
	var err error
	if link != nil {
		err = link(temporary)
	} else {
		err = copyTo(ctx, temporary, file, size)
	}
	if err != nil || !steady() {
		return "", err
	}
	return sum, cannotWrite(os.Rename(temporary, s.pathOf(sum)))
}

// copyTo goes from file to file, which shares their blocks on the file systems that can.
func copyTo(ctx context.Context, path string, from *os.File, size int64) error {
	if _, err := from.Seek(0, io.SeekStart); err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, dirs.FileMode)
	if err != nil {
		return cannotWrite(err)
	}
	err = cmp.Or(copyAll(ctx, to, from, size), to.Close())
	return cmp.Or(context.Cause(ctx), cannotWrite(err))
}

// Copy writes the content of an entry, and fails if it is not what was saved.
func (s *Store) Copy(to io.Writer, e *state.Entry) error {
	if !e.IsStored() {
		_, err := io.WriteString(to, e.Content)
		return err
	}
	file, err := os.Open(s.pathOf(e.Content))
	if errors.Is(err, fs.ErrNotExist) {
		return ErrDamaged
	}
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(file, e.Size)); err != nil {
		return err
	}
	if string(hash.Sum(nil)) != e.Content {
		return ErrDamaged
	}
	return nil
}

// Read returns the content of an entry, which is empty if it is not held.
func (s *Store) Read(e *state.Entry) ([]byte, error) {
	if !e.IsHeld() {
		return nil, nil
	}
	content := bytes.NewBuffer(make([]byte, 0, e.Size))
	err := s.Copy(content, e)
	return content.Bytes(), err
}

// get returns content of unknown size. What is damaged it removes, so that the next save writes it anew.
func (s *Store) get(sum string) ([]byte, error) {
	content, err := os.ReadFile(s.pathOf(sum))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if digest := sha256.Sum256(content); string(digest[:]) != sum {
		_ = os.Remove(s.pathOf(sum))
		return nil, ErrDamaged
	}
	return content, nil
}
