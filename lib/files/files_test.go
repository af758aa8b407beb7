package files

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestDraftHasNoNameUntilFull(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has files with no name")
	}
	dir := t.TempDir()
	path := must(draft(filepath.Join(dir, "target"), 0o600, func(file *os.File) error {
		if seen := must(os.ReadDir(dir)); len(seen) > 0 {
			t.Errorf("a kill would leave %v", seen)
		}
		_, err := file.WriteString("tea")
		return err
	}))
	if content := must(os.ReadFile(path)); string(content) != "tea" {
		t.Errorf("it holds %q", content)
	}
}

func TestWriteKeepsMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "target")
	must(0, Write(path, []byte("tea"), 0o600))
	must(0, os.Chmod(path, 0o666))
	must(0, Write(path, []byte("rice"), 0o600))
	if mode := must(os.Stat(path)).Mode(); mode != 0o666 {
		t.Errorf("its mode is %v", mode)
	}
}

func TestSweepTakesOnlyWhatAKillLeft(t *testing.T) {
	parent := t.TempDir()
	held, left := must(MakeScratch(ScratchName(parent, "a-"))), must(MakeScratch(ScratchName(parent, "a-")))
	defer held.Remove()
	must(0, os.WriteFile(filepath.Join(left.Path, "file"), nil, 0o600))
	must(0, left.lock.Close())
	others := []string{filepath.Join(parent, "a-2024"), filepath.Join(parent, "a-my-own-projects"), ScratchName(parent, "b-")}
	for _, other := range others {
		must(0, os.Mkdir(other, 0o700))
	}
	must(NewScratch(parent, "a-")).Remove()
	for _, kept := range append(others, held.Path) {
		must(os.Stat(kept))
	}
	if seen := must(os.ReadDir(parent)); len(seen) != len(others)+1 {
		t.Errorf("there are %v", seen)
	}
}
