package logfile

import (
	"bytes"
	"os"
	"testing"

	"kumi/lib/scripttest"
)

// However output is split into writes, what is read stands where it was written, and holds the head and the tail.
func TestWhatIsKept(t *testing.T) {
	random := scripttest.NewRandom()
	output := make([]byte, 5*partSize+17)
	for i := range output {
		output[i] = byte(i % 251)
	}
	for _, size := range []int{1, partSize, 3 * partSize, 3*partSize + 1, len(output)} {
		log := Writer{Dir: t.TempDir()}
		for rest := output[:size]; len(rest) > 0; {
			n, _ := log.Write(rest[:min(len(rest), 1+random.IntN(2*partSize))])
			rest = rest[n:]
		}
		for _, from := range []int64{0, -100, int64(random.IntN(size))} {
			parts, err := Read(log.Dir, from)
			if err != nil || log.Err != nil || parts[len(parts)-1].End() != int64(size) {
				t.Fatalf("%d bytes from %d: the end is missing: %v, %v", size, from, err, log.Err)
			}
			kept := 0
			for _, part := range parts {
				if kept += len(part.Data); !bytes.Equal(part.Data, output[part.Start:part.End()]) {
					t.Errorf("%d bytes from %d: the part at %d differs", size, from, part.Start)
				}
			}
			if from == 0 && (parts[0].Start != 0 || kept > 3*partSize || kept < min(size, 2*partSize) || size <= 3*partSize && kept != size) {
				t.Errorf("%d bytes: %d are kept, from %d", size, kept, parts[0].Start)
			}
		}
	}
}

func TestFailureDoesNotBlock(t *testing.T) {
	log := Writer{Dir: os.DevNull}
	if n, err := log.Write([]byte("text")); n != 4 || err != nil || log.Err == nil {
		t.Errorf("got %d, %v, and %v on record", n, err, log.Err)
	}
}
