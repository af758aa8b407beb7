package main

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"llama-server": fakeLlamaServer, "ollama": fakeOllama})
}

func TestScripts(t *testing.T) {
	params := scripttest.Params(t, "llm-local", scripttest.Commands{"gone": gone})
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

// gone waits until the process whose id is in a file has ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	pid, err := strconv.Atoi(strings.TrimSpace(ts.ReadFile(args[0])))
	ts.Check(err)
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// In a container, nothing may reap an orphan.
		if state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output(); len(state) == 0 || state[0] == 'Z' {
			return
		}
	}
	ts.Fatalf("process %d is still running", pid)
}
