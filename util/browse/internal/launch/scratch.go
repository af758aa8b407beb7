package launch

import (
	"os"
	"runtime"
	"time"

	"kumi/lib/files"
)

// maxTempDir leaves room for the path of the socket that Chromium makes in it on Linux.
const maxTempDir = 31

func makeScratch() (*files.Scratch, error) {
	base := os.TempDir()
	if runtime.GOOS == "linux" && len(base) > maxTempDir {
		base = "/tmp"
	}
	return files.NewScratch(base, "kumi-browse-")
}

func (p *Process) removeScratch() {
	// A process that has been killed may still finish a write.
	for tries := 0; os.RemoveAll(p.Scratch) != nil && tries < 20; tries++ {
		time.Sleep(10 * time.Millisecond)
	}
	p.scratch.Remove()
}
