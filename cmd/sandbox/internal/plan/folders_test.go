package plan

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"
)

func TestRememberedFoldersMissNoChange(t *testing.T) {
	root, file := t.TempDir(), t.TempDir()+"/folders"
	if !hasExactTimes(root) {
		t.Skip("this file system's folders are not remembered")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for i := range worthSaving {
		must(os.MkdirAll(fmt.Sprintf("%s/%d/deep", root, i), 0o700))
	}
	must(os.WriteFile(root+"/0/deep/.env", nil, 0o600))
	time.Sleep(2 * clockTick)
	expect := func(want ...string) (listed int) {
		t.Helper()
		p := Plan{rules: map[string]Rule{root: {Access: Write}}, folders: loadFolders(file)}
		found := p.scan([]string{root})
		if got := slices.Concat(found.suspects, found.repositories); !slices.EqualFunc(got, want, func(a, b string) bool { return a == root+b }) {
			t.Fatalf("found %q, want %q", got, want)
		}
		defer p.folders.save()
		return len(p.folders.listed)
	}
	if first, second := expect("/0/deep/.env"), expect("/0/deep/.env"); first != 2*worthSaving+1 || second != 0 {
		t.Fatalf("listed %d folders, and then %d", first, second)
	}

	before, err := os.Stat(root + "/1/deep")
	must(err)
	must(os.WriteFile(root+"/1/deep/id_rsa", nil, 0o600))
	must(os.Chtimes(root+"/1/deep", before.ModTime(), before.ModTime()))
	must(os.Mkdir(root+"/2/deep/.git", 0o700))
	must(os.RemoveAll(root + "/3"))
	must(os.Rename(root+"/0", root+"/3"))
	want := []string{"/1/deep/id_rsa", "/3/deep/.env", "/2/deep"}
	expect(want...)

	content, err := os.ReadFile(file)
	must(err)
	must(os.WriteFile(file, content[:len(content)-2], 0o600))
	if known := len(loadFolders(file).known); known != 0 {
		t.Errorf("a damaged file gave %d folders", known)
	}
	expect(want...)
}
