package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

// The test's own program stands in for bench, which make build leaves out.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "bench" {
		main()
		return
	}
	os.Exit(scripttest.Main(m))
}

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "bench", nil)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		self, err := os.Executable()
		if err == nil {
			err = os.Symlink(self, filepath.Join(env.WorkDir, "bench"))
		}
		if err != nil {
			return err
		}
		return setup(env)
	}
	testscript.Run(t, params)
}
