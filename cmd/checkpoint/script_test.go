package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "checkpoint", scripttest.Commands{"picture": pictureCommand, "unchanged": unchanged})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		env.Setenv("STORES", filepath.Join(env.Getenv("HOME"), ".local/share/kumi/checkpoints"))
		env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
		if err == nil {
			err = os.WriteFile(filepath.Join(env.Getenv("HOME"), ".gitconfig"), []byte(gitSettings), 0o600)
		}
		return err
	}
	testscript.Run(t, params)
}

const gitSettings = `[user]
name = test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[maintenance]
auto = false
`

// picture describes each path below root, but for git's folders.
func picture(root string) (map[string]string, error) {
	seen := map[string]string{}
	return seen, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		if entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			data, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			content = fmt.Sprintf("%.8x", sha256.Sum256(data))
		}
		seen[path[len(root)+1:]] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	})
}

func differences(want, got map[string]string) string {
	both := maps.Clone(want)
	maps.Copy(both, got)
	var text strings.Builder
	for _, path := range slices.Sorted(maps.Keys(both)) {
		if want[path] != got[path] {
			fmt.Fprintf(&text, "%q is %q, and should be %q\n", path, got[path], want[path])
		}
	}
	return text.String()
}

// describe is the picture of the working directory, and all that git says of it.
func describe(ts *testscript.TestScript) string {
	seen, err := picture(ts.MkAbs("."))
	ts.Check(err)
	text := differences(map[string]string{}, seen)
	if _, err := os.Lstat(ts.MkAbs(".git")); err == nil {
		ts.Check(ts.Exec("sh", "-c", `export GIT_OPTIONAL_LOCKS=0 && git fsck --no-dangling >&2 && git status --long && git ls-files --stage &&
			git for-each-ref && git stash list && git submodule status --recursive && cat "$(git rev-parse --git-dir)/HEAD"`))
		text += ts.ReadFile("stdout")
	}
	return text
}

// picture NAME keeps a description of the working directory.
func pictureCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), args[0]+".picture"), []byte(describe(ts)), 0o600))
}

// unchanged NAME checks that the working directory is as in that picture.
func unchanged(ts *testscript.TestScript, negated bool, args []string) {
	was, is := ts.ReadFile(filepath.Join(ts.Getenv("WORK"), args[0]+".picture")), describe(ts)
	if (was == is) == negated {
		ts.Fatalf("it was:\n%s\nand is:\n%s", was, is)
	}
}
