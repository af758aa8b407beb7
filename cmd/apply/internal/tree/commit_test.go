package tree

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The contents of a tree by path; a folder's is "/".
var (
	before = map[string]string{"a": "old a", "b": "old b", "dir": "/", "dir/moved": "moved", "gone": "gone"}
	after  = map[string]string{"a": "new a", "b": "new b", "new": "/", "new/deep": "/", "new/deep/c": "c", "here": "moved"}
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func setUp(t *testing.T) (*Tree, []Change) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	tree, err := Open(t.Context(), t.TempDir())
	check(t, err)
	t.Cleanup(func() { _ = tree.Close() })
	check(t, tree.root.Mkdir("dir", 0o755))
	old := map[string]*File{}
	for path, content := range before {
		if content != "/" {
			check(t, tree.root.WriteFile(path, []byte(content), 0o644))
			old[path], err = tree.Read(path)
			check(t, err)
		}
	}
	edited := func(path string) Change {
		file := *old[path]
		file.Content = after[path]
		return Change{path, old[path], &file}
	}
	return tree, []Change{
		{"gone", old["gone"], nil}, edited("a"), edited("b"), {"dir/moved", old["dir/moved"], nil},
		{"here", nil, old["dir/moved"]}, {"new/deep/c", nil, &File{Content: "c", Mode: 0o666}},
	}
}

func contents(t *testing.T, tree *Tree) map[string]string {
	found := map[string]string{}
	check(t, fs.WalkDir(tree.root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if content, _ := tree.root.ReadFile(path); !entry.IsDir() {
			found[path] = string(content)
		} else if path != "." {
			found[path] = "/"
		}
		return err
	}))
	return found
}

// killAfter runs the first steps of a commit, and reports whether those were all.
func killAfter(t *testing.T, tree *Tree, changes []Change, count int) bool {
	steps := tree.begin(changes).steps(t.Context())
	for _, step := range steps[:count] {
		check(t, step())
	}
	return count == len(steps)
}

func TestAKillAtAnyStepIsPutRight(t *testing.T) {
	for count, last := 0, false; !last; count++ {
		tree, changes := setUp(t)
		last = killAfter(t, tree, changes, count)
		for path, content := range contents(t, tree) {
			if content != before[path] && content != after[path] && !strings.HasPrefix(filepath.Base(path), ".apply-") {
				t.Fatalf("after %d steps %s holds %q", count, path, content)
			}
		}
		want := before
		if strings.HasSuffix(tree.unfinished(), committed) {
			want = after
		}
		check(t, tree.Recover(t.Context()))
		if got := contents(t, tree); !maps.Equal(got, want) || tree.unfinished() != "" || last && !maps.Equal(got, after) {
			t.Fatalf("a kill after %d steps ends in %v", count, got)
		}
	}
}

func TestRecoveryKeepsWhatTheUserWroteSince(t *testing.T) {
	for _, path := range []string{"a", "gone", "here", "dir/moved"} {
		for count, last := 0, false; !last; count++ {
			tree, changes := setUp(t)
			last = killAfter(t, tree, changes, count)
			overwritesMoved := contents(t, tree)[path] == "moved"
			check(t, tree.root.WriteFile(path, []byte("mine"), 0o644))
			check(t, tree.Recover(t.Context()))
			got := contents(t, tree)
			if got[path] != "mine" || !overwritesMoved && got["here"] != "moved" && got["dir/moved"] != "moved" {
				t.Fatalf("a kill after %d steps and a write to %s end in %v", count, path, got)
			}
			for name := range got {
				if strings.Contains(name, ".apply-") {
					t.Fatalf("%s is left", name)
				}
			}
		}
	}
}

func TestAFileThatChangedMeanwhileStopsAll(t *testing.T) {
	for _, path := range []string{"b", "gone", "here"} {
		tree, changes := setUp(t)
		check(t, os.WriteFile(tree.absolute(path), []byte("mine"), 0o644))
		want := contents(t, tree)
		err := tree.Commit(t.Context(), changes)
		if got := contents(t, tree); err == nil || !strings.HasPrefix(err.Error(), path+" changed while") || !maps.Equal(got, want) {
			t.Fatalf("a write to %s gives %v and %v", path, err, got)
		}
	}
}

// Two new names for one file, as where case is ignored, fail only when the second is put in place.
func TestALateFailureIsUndone(t *testing.T) {
	tree, changes := setUp(t)
	err := tree.Commit(t.Context(), append(changes, Change{"./here", nil, &File{Content: "twin", Mode: 0o666}}))
	if got := contents(t, tree); err == nil || !strings.HasSuffix(err.Error(), "nothing was changed") || !maps.Equal(got, before) {
		t.Fatalf("it gives %v and %v", err, got)
	}
}
