package gitdir

import (
	"crypto/sha1"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// With nothing staged between start and end, there is nothing to take back.
func FuzzIndex(f *testing.F) {
	for _, version := range []string{"2", "4"} {
		dir := f.TempDir()
		script := "git init -q && mkdir d && echo >a && echo >d/b && git add . && git write-tree && git update-index --index-version " + version
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
		if output, err := cmd.CombinedOutput(); err != nil {
			f.Fatalf("%v\n%s", err, output)
		}
		index, _ := os.ReadFile(filepath.Join(dir, ".git/index"))
		f.Add(index[:len(index)-sha1.Size])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		sum := sha1.Sum(body)
		index := slices.Concat(body, sum[:])
		// Git writes its entries in order, and so does TakeBack.
		if read, ok := ReadIndex(index); !ok || !slices.IsSortedFunc(read.Staged, func(a, b Staged) int { return strings.Compare(a.Path, b.Path) }) {
			return
		}
		if after, whole := TakeBack(index, index, index); whole && !StageTheSame(index, after) {
			t.Errorf("it became %q", after)
		}
	})
}
