package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

// TestMain makes this program the scripts' probe too: a client and server to run inside.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "probe" {
		os.Exit(probe(os.Args[1], os.Args[2:]))
	}
	os.Exit(scripttest.Main(m))
}

// TestScripts runs each script in $WORK/w, with a home and a folder outside beside it.
func TestScripts(t *testing.T) {
	tools := t.TempDir()
	self, err := os.ReadFile(os.Args[0])
	if err == nil {
		err = os.WriteFile(filepath.Join(tools, "probe"), self, 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	params := scripttest.Params(t, "sandbox", scripttest.Commands{"serve": serve, "goproxy": goproxy, "asking": asking, "freeport": freeport})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		env.Vars = slices.DeleteFunc(env.Vars, func(variable string) bool { return strings.Contains(variable, "_PROXY=") })
		env.Cd = filepath.Join(env.WorkDir, "w")
		env.Setenv("PWD", env.Cd)
		env.Setenv("PATH", tools+":"+env.Getenv("PATH"))
		env.Setenv("RUSTUP_HOME", filepath.Join(os.Getenv("HOME"), ".rustup"))
		env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
		if err == nil {
			err = os.MkdirAll(env.Cd, 0o755)
		}
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(env.Getenv("HOME"), ".gitconfig"), []byte("[user]\nname = Test User\nemail = test@example.com\n[init]\ndefaultBranch = main\n"), 0o600)
	}
	testscript.Run(t, params)
}

func TestUnprivileged(t *testing.T) { scripttest.Unprivileged(t, "^TestScripts$") }
