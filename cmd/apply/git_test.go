package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"kumi/lib/scripttest"
)

var oddNames = []string{"plain.txt", "a/b/deep.txt", "with space.txt", "b/é 日本.txt", `quo"te.txt`, "-dash", "a b/c d", "x#y.txt"}

var storedForms = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return strings.TrimSuffix(text, "\n") },
	func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	func(text string) string { return strings.Replace(text, "\n", "\r\n", 2) },
	func(text string) string { return "\ufeff" + text },
	func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	func(text string) string { return strings.ReplaceAll(text, "é", "\xe9") },
	func(text string) string {
		var wide []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		return string(wide)
	},
}

type scratch struct {
	*testing.T
	home string
}

func (s scratch) run(dir, stdin string, command ...string) string {
	s.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(stdin), &stderr
	cmd.Env = []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "GORACE=" + os.Getenv("GORACE"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir)}
	stdout, err := cmd.Output()
	if err != nil {
		s.Fatalf("%v: %v\n%s\nstdin:\n%s", command, err, &stderr, stdin)
	}
	return string(stdout)
}

func (s scratch) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s scratch) folder(files map[string]string) string {
	dir := s.TempDir()
	for name, content := range files {
		s.check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		s.check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644|fs.FileMode(len(content)%2*0o111)))
	}
	return dir
}

func (s scratch) contents(dir string) map[string]string {
	found := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		s.check(err)
		info, err := entry.Info()
		content, _ := os.ReadFile(filepath.Join(dir, name))
		found[name] = fmt.Sprintf("%o %q", info.Mode()&0o100, content)
		return err
	}))
	return found
}

func (s scratch) same(dir, model, maker string) {
	s.Helper()
	got, want := s.contents(dir), s.contents(model)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
		if got[name] != want[name] {
			s.Errorf("%s left %s as\n%s, not\n%s", maker, name, got[name], want[name])
		}
	}
}

// randomEdits returns files in the first so many forms, and a reply that does something to each.
func randomEdits(random scripttest.Random, forms int) (files map[string]string, reply string) {
	files = map[string]string{}
	for _, name := range oddNames {
		var lines []string
		for i := range 1 + random.IntN(25) {
			lines = append(lines, fmt.Sprintf("%s%d %s.\n", random.Text(1, "-- ", "++ ", "@@ ", "\t", "\\ "), i, random.Text(2, "é", "x")))
		}
		files[name] = storedForms[random.IntN(forms)](strings.Join(lines, ""))
		switch random.IntN(8) {
		case 0:
			reply += fmt.Sprintf("*** Begin Patch\n*** Delete File: %s\n*** End Patch\n", name)
			continue
		case 1:
			delete(files, name)
			reply += fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n%s*** End Patch\n", name, random.Text(3, "+new\n", "+\n"))
			continue
		case 2, 3:
			reply += fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n*** Move to: to/%[1]s\n*** End Patch\n", name)
			if name = "to/" + name; random.IntN(3) == 0 {
				reply += fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+again\n*** End Patch\n", name[3:])
			}
		case 4:
			reply += fmt.Sprintf("diff --git %q %q\nold mode 100644\nnew mode 100755\n", "a/"+name, "b/"+name)
		}
		for _, i := range random.Perm(len(lines))[:random.IntN(min(4, len(lines)+1))] {
			replacement := strings.ReplaceAll(random.Text(3, "new N\n", "\n", "- N\n"), "N", fmt.Sprint(i))
			reply += fmt.Sprintf("`%s`\n<<<<<<< TARGET\n%s=======\n%s>>>>>>> REPLACE\n", name, lines[i], replacement)
		}
	}
	return files, reply
}

func TestGitAppliesTheDiffToTheSameEnd(t *testing.T) {
	s, apply, random := scratch{t, t.TempDir()}, filepath.Join(scripttest.Bin(t), "apply"), scripttest.NewRandom()
	for round := range 45 {
		// From the other forms, apply keeps the file's line ends and BOM whatever a diff says.
		const plainForms = 2
		forms := []int{plainForms, len(storedForms), len(storedForms)}[round%3]
		files, reply := randomEdits(random, forms)
		ours, gits := s.folder(files), s.folder(files)
		diff := s.run(ours, reply, apply, "--dry-run")
		s.same(ours, gits, "a dry run")
		if inJSON := gjson.Get(s.run(ours, reply, apply, "--json"), "data.diff").String(); inJSON != diff {
			t.Fatalf("the diff of a real run is\n%s\nand that of a dry one\n%s", inJSON, diff)
		}
		s.run(gits, diff, "git", "apply")
		s.same(gits, ours, "git apply")
		if forms == plainForms {
			again := s.folder(files)
			s.run(again, diff, apply)
			s.same(again, ours, "apply, given its own diff,")
		}
	}
}
