package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"kumi/lib/scripttest"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// trial is a workspace with a store of its own.
type trial struct {
	*testing.T
	scripttest.Random
	root, home, program string
}

func newTrial(t *testing.T, random scripttest.Random) trial {
	return trial{t, random, t.TempDir(), t.TempDir(), filepath.Join(scripttest.Bin(t), "checkpoint")}
}

func (t trial) command(args ...string) *exec.Cmd {
	cmd := exec.Command(t.program, append([]string{"--json", "--workspace", t.root}, args...)...)
	cmd.Env = []string{"HOME=" + t.home, "GORACE=" + os.Getenv("GORACE")}
	return cmd
}

func (t trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t trial) save(args ...string) (saved wire.Saved) {
	t.Helper()
	t.must(sibling.Envelope(t.Context(), t.command(append([]string{"save"}, args...)...), &saved))
	return saved
}

func (t trial) restore(ids ...string) (restored wire.Restored, err error) {
	err = sibling.Envelope(t.Context(), t.command(append([]string{"restore"}, ids...)...), &restored)
	return restored, err
}

func (t trial) picture() map[string]string {
	seen, err := picture(t.root)
	t.must(err)
	return seen
}

func (t trial) expect(when string, want map[string]string) {
	t.Helper()
	if wrong := differences(want, t.picture()); wrong != "" {
		t.Fatalf("%s:\n%s", when, wrong)
	}
}

// Few names, so that changes often meet; some sort between a folder and its files.
var names = []string{"a", "a.b", "a b", "-", "é", "new\nline"}

// change makes some random changes, never through a symlink.
func (t trial) change(count int) {
	for range count {
		seen := t.picture()
		paths, folders := slices.Sorted(maps.Keys(seen)), []string{""}
		for _, path := range paths {
			if seen[path][0] == 'd' {
				folders = append(folders, path)
			}
		}
		target := filepath.Join(t.root, folders[t.IntN(len(folders))], names[t.IntN(len(names))])
		kind := t.IntN(10)
		if kind >= 7 && len(paths) > 0 {
			t.alter(filepath.Join(t.root, paths[t.IntN(len(paths))]), target, kind)
			continue
		}
		t.must(os.RemoveAll(target))
		switch kind {
		case 0, 1, 2:
			t.must(os.Mkdir(target, 0o755))
		case 3:
			t.must(os.Symlink([]string{"a", "..", "../a", t.home}[t.IntN(4)], target))
		default:
			t.must(os.WriteFile(target, []byte(t.Text(3, "x", "y", strings.Repeat("line\n", 30))), 0o644))
		}
	}
}

func (t trial) alter(path, target string, kind int) {
	info, err := os.Lstat(path)
	t.must(err)
	switch {
	case kind == 7:
		t.must(os.RemoveAll(path))
	case kind == 8:
		_ = os.Rename(path, target) // not every move is possible
	case info.Mode().IsRegular() && info.Size() > 0 && t.IntN(2) == 0:
		t.must(os.WriteFile(path, []byte(strings.Repeat("z", int(info.Size()))), 0))
	case info.Mode()&fs.ModeSymlink == 0:
		t.must(os.Chmod(path, 0o700|fs.FileMode(t.IntN(0o100))))
	}
}

func TestRestoreAndItsUndo(t *testing.T) {
	random := scripttest.NewRandom()
	for round := range 40 {
		t := newTrial(t, random)
		t.change(25)
		before := t.picture()
		var ids []string
		for range 1 + t.IntN(3) {
			start, id := t.picture(), t.save().ID
			t.change(t.IntN(12))
			if changed := t.save("--end", id).Changed; changed == maps.Equal(start, t.picture()) {
				t.Fatalf("round %d: changed is %v", round, changed)
			}
			ids = append(ids, id)
		}
		after := t.picture()
		restored, err := t.restore(ids...)
		t.must(err)
		t.expect(fmt.Sprint("restored in round ", round), before)
		if restored.Undo != "" {
			_, err = t.restore(restored.Undo)
			t.must(err)
		}
		t.expect(fmt.Sprint("undone in round ", round), after)
	}
}

func TestLaterWorkIsKept(t *testing.T) {
	random := scripttest.NewRandom()
	for round := range 60 {
		t := newTrial(t, random)
		t.change(25)
		start, id := t.picture(), t.save().ID
		t.change(8)
		t.save("--end", id)
		end := t.picture()
		t.change(4)
		now := t.picture()
		restored, err := t.restore(id)
		if len(restored.Failed) > 0 || (err == nil) != (len(restored.Left) == 0) {
			t.Fatalf("round %d: %v, with %+v", round, err, restored)
		}
		got := t.picture()
		for path, was := range now {
			if was != end[path] && got[path] != was {
				t.Fatalf("round %d: %q was changed since, to %q, and is %q", round, path, was, got[path])
			}
		}
		for path, was := range start {
			isFolder := was[0] == 'd' && strings.HasPrefix(got[path], "d")
			if was != end[path] && got[path] != was && !isFolder && !slices.Contains(restored.Left, path) {
				t.Fatalf("round %d: %q is neither restored nor named in %+v", round, path, restored)
			}
		}
		if restored.Undo != "" {
			_, err = t.restore(restored.Undo)
			t.must(err)
		}
		t.expect(fmt.Sprint("undone in round ", round), now)
	}
}

func (t trial) fill(word string) {
	for i := range 300 {
		t.must(os.WriteFile(filepath.Join(t.root, fmt.Sprintf("%03d", i)), []byte(strings.Repeat(fmt.Sprint(word, i), 100)), 0o644))
	}
}

// killWhen kills a command as soon as it is seen to have begun, unless it ends first.
func (t trial) killWhen(begun func() bool, args ...string) {
	cmd, ended := t.command(args...), make(chan error, 1)
	t.must(cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 && !begun() {
		runtime.Gosched()
	}
	_ = cmd.Process.Kill()
	<-ended
}

func TestKillLosesNothing(test *testing.T) {
	t := newTrial(test, scripttest.NewRandom())
	t.fill("before")
	before := t.picture()
	t.killWhen(func() bool {
		stored, _ := filepath.Glob(t.home + "/.local/share/kumi/checkpoints/*/content/*")
		return len(stored) > 0
	}, "save")
	id := t.save().ID
	t.fill("after")
	t.save("--end", id)
	after := t.picture()
	isRestored := func() bool {
		content, _ := os.ReadFile(filepath.Join(t.root, "290"))
		return strings.HasPrefix(string(content), "before")
	}

	t.killWhen(isRestored, "restore", id)
	var listed struct {
		Checkpoints []wire.Saved `json:"checkpoints"`
	}
	t.must(sibling.Envelope(t.Context(), t.command("list"), &listed))
	_, err := t.restore(listed.Checkpoints[0].ID)
	t.must(err)
	t.expect("after the killed restore was taken back", after)

	t.killWhen(isRestored, "restore", id)
	_, err = t.restore(id)
	t.must(err)
	t.expect("after the killed restore was run again", before)
}

func TestFileBeingWrittenIsWholeOrNamed(test *testing.T) {
	t := newTrial(test, scripttest.NewRandom())
	path, stop, stopped := filepath.Join(t.root, "log"), make(chan bool), make(chan bool)
	file, err := os.Create(path)
	t.must(err)
	defer file.Close()
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			default:
				_, _ = file.WriteString("a line\n")
			}
		}
	}()
	saved := t.save()
	close(stop)
	<-stopped
	t.must(os.Remove(path))
	_, err = t.restore(saved.ID)
	if len(saved.Uncovered) > 0 {
		if err == nil {
			t.Fatalf("after %q, the restore claims to be whole", saved.Uncovered)
		}
		return
	}
	content, err := os.ReadFile(path)
	t.must(err)
	if !strings.HasPrefix(strings.Repeat("a line\n", len(content)/7+1), string(content)) {
		t.Fatalf("the file came back as %.100q", content)
	}
}
