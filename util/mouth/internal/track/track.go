// Package track joins sounds into one file, and plays them.
package track

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"kumi/lib/wav"
)

// Track is a WAV file that is being written. Until Finish, its header says that its length is unknown.
type Track struct {
	wav.Format
	to io.Writer
	// file is set if the header can be written again.
	file *os.File
	size int64
	// known is set if the first sound is the only one.
	known bool
}

// New returns a track in a file with no name, since an hour of speech has 170 MB. It must be closed.
func New() (*Track, error) {
	file, err := os.CreateTemp("", "kumi-mouth-")
	if err != nil {
		return nil, err
	}
	return &Track{to: file, file: file}, os.Remove(file.Name())
}

// Stream returns a track that goes to stdout through to, as its sounds come.
func Stream(to io.Writer, oneSound bool) *Track {
	track := &Track{to: to, known: oneSound}
	mode, _ := unix.FcntlInt(os.Stdout.Fd(), unix.F_GETFL, 0)
	if info, err := os.Stdout.Stat(); err == nil && info.Mode().IsRegular() && info.Size() == 0 && mode&unix.O_APPEND == 0 {
		track.file = os.Stdout
	}
	return track
}

// Add puts a sound at the end.
func (t *Track) Add(sound wav.Sound) error {
	if t.Rate == 0 {
		size := int64(wav.MaxSize)
		if t.Format = sound.Format; t.known {
			size = int64(len(sound.Samples))
		}
		if _, err := t.to.Write(t.Header(size)); err != nil {
			return err
		}
	}
	if sound.Format != t.Format {
		return fmt.Errorf("a part has %d Hz and %d channels, and those before it %d and %d; they cannot be joined", sound.Rate, sound.Channels, t.Rate, t.Channels)
	}
	if t.size += int64(len(sound.Samples)); t.size >= wav.MaxSize {
		return errors.New("the speech is over the 4 GB that a WAV file can hold; divide the text")
	}
	_, err := t.to.Write(sound.Samples)
	return err
}

// Length returns how many seconds the track plays.
func (t *Track) Length() float64 { return t.Seconds(t.size) }

// Finish writes the length into the header, where that can be done.
func (t *Track) Finish() (err error) {
	if t.size == 0 {
		return errors.New("the text made no sound; check that the voice speaks its language")
	}
	if t.file != nil {
		_, err = t.file.WriteAt(t.Header(t.size), 0)
	}
	return err
}

// Abandon empties the file behind stdout, where a part of the speech would pass for all of it.
func (t *Track) Abandon() {
	if t.file != nil && t.Rate != 0 {
		_ = t.file.Truncate(0)
		_, _ = t.file.Seek(0, io.SeekStart)
	}
}

// Close frees a track from New.
func (t *Track) Close() error { return t.file.Close() }

// With lends use the content of a track from New, which is mapped and not read.
func (t *Track) With(use func(content []byte) error) error {
	content, err := unix.Mmap(int(t.file.Fd()), 0, len(t.Header(0))+int(t.size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	defer unix.Munmap(content) //nolint:errcheck // it fails only for what is not mapped
	return use(content)
}
