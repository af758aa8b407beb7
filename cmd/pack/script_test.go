package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "pack", scripttest.Commands{"write": write, "packed": packed})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, gitEnvironment...)
		env.Cd = filepath.Join(env.WorkDir, "tree") // the home folder is not part of it
		if err := os.MkdirAll(env.Cd, 0o755); err != nil {
			return err
		}
		return setup(env)
	}
	params.Condition = func(string) (bool, error) { return os.Getuid() == 0, nil } // [superuser]
	testscript.Run(t, params)
}

var gitEnvironment = []string{"GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com"}

// write takes a name and a content, both with Go's escapes, for each file to make.
func write(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(text string) string {
		plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
		return plain
	}
	for ; len(args) > 0; args = args[2:] {
		ts.Check(writeFile(ts.MkAbs(unescape(args[0])), unescape(args[1])))
	}
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// packed checks the list of files on the last stdout.
func packed(ts *testscript.TestScript, _ bool, want []string) {
	_, list, _ := strings.Cut(ts.ReadFile("stdout"), "<file_paths>\n")
	if list, _, _ = strings.Cut(list, "\n</file_paths>\n"); list != strings.Join(want, "\n") {
		ts.Fatalf("packed %q", strings.Split(list, "\n"))
	}
}
