// Package wav reads and writes 16-bit PCM, the one form in which speech can be joined with no gap and no codec.
package wav

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// MIME is the type of a WAV file.
const MIME = "audio/wav"

// MaxSize is the most bytes of samples that a header can count. In a header it also stands for a length that is not known yet.
const MaxSize = math.MaxUint32 - 36

// Format describes signed 16-bit little-endian samples.
type Format struct{ Rate, Channels int }

// Sound is samples with their format.
type Sound struct {
	Format
	Samples []byte
}

// Seconds returns how long that many bytes of samples play.
func (f Format) Seconds(size int64) float64 { return float64(size) / float64(2*f.Channels*f.Rate) }

var le = binary.LittleEndian

// Header returns what precedes size bytes of samples.
func (f Format) Header(size int64) []byte {
	counted := uint32(size)
	if size == MaxSize {
		counted = math.MaxUint32 // ffmpeg's mark of a stream
	}
	header := append(le.AppendUint32([]byte("RIFF"), uint32(size+36)), "WAVEfmt \x10\x00\x00\x00\x01\x00"...)
	header = le.AppendUint32(le.AppendUint16(header, uint16(f.Channels)), uint32(f.Rate))
	header = le.AppendUint16(le.AppendUint32(header, uint32(2*f.Channels*f.Rate)), uint16(2*f.Channels))
	return le.AppendUint32(append(header, "\x10\x00data"...), counted)
}

// File returns the sound as a WAV file.
func (s Sound) File() []byte { return append(s.Header(int64(len(s.Samples))), s.Samples...) }

// Is reports whether content starts as a WAV file does.
func Is(content []byte) bool {
	return len(content) >= 12 && bytes.HasPrefix(content, []byte("RIFF")) && string(content[8:12]) == "WAVE"
}

// ErrForeign marks audio in another container or encoding.
var ErrForeign = errors.New("the audio is not 16-bit PCM in a WAV file")

var errCut = errors.New("the audio is cut short")

// streamed is the least of the sizes that programs write when they do not know the length yet. Some write 0.
const streamed = 0x7fff0000

// Parse returns the samples of a WAV file.
func Parse(content []byte) (sound Sound, err error) {
	if !Is(content) {
		return sound, ErrForeign
	}
	for rest := content[12:]; len(rest) >= 8; {
		name, size, body := string(rest[:4]), int64(le.Uint32(rest[4:])), rest[8:]
		if name == "data" && (size >= streamed || size == 0) {
			size = int64(len(body))
		}
		if size > int64(len(body)) {
			break
		}
		switch body = body[:size]; {
		case name == "fmt " && isPCM16(body):
			sound.Format = Format{Rate: int(le.Uint32(body[4:])), Channels: int(le.Uint16(body[2:]))}
		case name == "data" && (sound.Rate == 0 || sound.Channels == 0):
			return sound, ErrForeign
		case name == "data" && len(body)%(2*sound.Channels) != 0:
			return sound, errCut // half a sample would turn all that follows into noise
		case name == "data":
			sound.Samples = body
			return sound.followedBy(rest[8+size:])
		}
		rest = rest[min(int64(len(rest)), 8+size+size%2):]
	}
	return sound, errCut
}

// followedBy takes in another file that comes after the samples, as from a service that makes one for each sentence.
func (s Sound) followedBy(rest []byte) (Sound, error) {
	if !Is(rest) {
		return s, nil
	}
	next, err := Parse(rest)
	if err == nil && next.Format != s.Format {
		err = errors.New("the audio changes its format midway")
	}
	s.Samples = slices.Concat(s.Samples, next.Samples)
	return s, err
}

func isPCM16(format []byte) bool {
	const pcm, extensible = 1, 0xfffe
	return len(format) >= 16 && le.Uint16(format[14:]) == 16 && (le.Uint16(format) == pcm || le.Uint16(format) == extensible)
}
