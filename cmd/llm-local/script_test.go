package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"llama-server": fakeLlamaServer, "llama-quantize": fakeQuantize, "ollama": fakeOllama})
}

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "llm-local", nil)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := setup(env)
		env.Setenv("HF_ENDPOINT", env.Getenv("MOCK"))
		env.Setenv("CACHE", filepath.Join(env.Getenv("HOME"), ".cache", "kumi"))
		env.Defer(func() {
			stop := exec.Command(filepath.Join(env.Getenv("BIN"), "llm-local"), "stop")
			stop.Env = env.Vars
			_ = stop.Run()
		})
		return err
	}
	testscript.Run(t, params)
}
