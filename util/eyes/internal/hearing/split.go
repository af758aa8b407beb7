package hearing

import (
	"encoding/binary"
	"errors"
	"io"
	"time"

	"kumi/lib/wav"
	"kumi/util/eyes/internal/footage"
)

const (
	// longest keeps a transcript under the 2,000 tokens at which gpt-4o-transcribe stops, without a word, even for fast speech.
	longest = 4 * 60 * footage.BytesPerSecond
	// A cut is made at the quietest pause in the last stretch of a part.
	stretch = 30 * footage.BytesPerSecond
	pause   = footage.BytesPerSecond * 4 / 10
	// shortest is kept for the last part, since services refuse a sliver.
	shortest = 2 * footage.BytesPerSecond
	// silence is the largest sample of a part that is not sent: models make up words for it.
	silence = 4
)

// part is a piece of a recording.
type part struct {
	from, to time.Duration
	samples  []byte
}

func duration(size int) time.Duration {
	return time.Duration(size) * (time.Second / footage.BytesPerSecond)
}

// split passes on all of the samples, in parts of up to most bytes, until each returns false.
func split(samples io.Reader, most int, each func(part) bool) error {
	var held []byte
	for start := 0; ; {
		buffer := make([]byte, most+shortest)
		size, err := io.ReadFull(samples, buffer[copy(buffer, held):])
		isLast := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isLast {
			return err
		}
		cut := len(held) + size
		if !isLast {
			from := max(most-stretch, most/2) &^ 1
			cut = from + quietest(buffer[from:most])
		}
		if cut > 0 && !each(part{duration(start), duration(start + cut), buffer[:cut]}) || isLast {
			return nil
		}
		held, start = buffer[cut:], start+cut
	}
}

func loudness(samples []byte, at int) int {
	sample := int(int16(binary.LittleEndian.Uint16(samples[at:])))
	return max(sample, -sample)
}

// quietest returns the middle of the last pause with the least sound.
func quietest(samples []byte) (middle int) {
	sum, least := 0, -1
	for at := 0; at+1 < len(samples); at += 2 {
		if sum += loudness(samples, at); at < pause {
			continue
		}
		if sum -= loudness(samples, at-pause); least < 0 || sum <= least {
			least, middle = sum, at-pause/2
		}
	}
	return middle
}

func (p part) isSilent() bool {
	for at := 0; at+1 < len(p.samples); at += 2 {
		if loudness(p.samples, at) > silence {
			return false
		}
	}
	return true
}

func (p part) wav() []byte {
	return wav.Sound{Format: wav.Format{Rate: footage.BytesPerSecond / 2, Channels: 1}, Samples: p.samples}.File()
}
