package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// TestReal runs the scripts of testdata/real against real runtimes and models,
// one at a time, since each wants every core.
func TestReal(t *testing.T) {
	area := os.Getenv("KUMI_TEST_REAL")
	if area == "" {
		t.Skip("downloads runtimes and models; run make test-real")
	}
	elsewhere := []string{installArea, "web"}
	if slices.Contains(elsewhere, area) {
		t.Skip("this area has a test of its own")
	}
	root := filepath.Join(scripttest.Root(), "testdata", "real")
	pattern := area
	if area == "all" {
		pattern = "*"
	}
	scripts, _ := filepath.Glob(filepath.Join(root, pattern, "*.txt"))
	if len(scripts) == 0 {
		t.Fatalf("there is no area %q in %s", area, root)
	}
	in := install(t)
	for _, script := range scripts {
		if folder := filepath.Base(filepath.Dir(script)); folder != dialectsArea && !slices.Contains(elsewhere, folder) {
			runScript(t, folder, in.params(t), script)
		}
	}
	if area == "all" || area == dialectsArea {
		t.Run(dialectsArea, in.testDialects)
	}
}

func runScript(t *testing.T, name string, params testscript.Params, script string) {
	t.Run(name, func(t *testing.T) {
		params.Files, params.Deadline = []string{script}, time.Now().Add(20*time.Minute)
		testscript.Run(t, params)
	})
}

// installation is what llm-local has installed for the tests, in a cache that lasts between runs.
type installation struct {
	bin, cache          string
	llamaServer, ollama string
}

func install(t *testing.T) *installation {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	in := &installation{bin: scripttest.Bin(t), cache: filepath.Join(cache, "kumi-test")}
	t.Setenv("KUMI_TEST_BIN", in.bin)
	programs, err := in.llmLocal("setup", "--importer")
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Split(programs, "\n")
	in.llamaServer, in.ollama = paths[0], paths[1]
	return in
}

func (in *installation) params(t *testing.T) testscript.Params {
	params := scripttest.Params(t, "real", scripttest.Commands{
		"pull": in.pull, "ollama": in.serveOllama, "llama-server": in.serveLlama, "npm": in.npm, "pip": in.pip, "listening": listening,
		"chroma": in.chroma, "weights": in.weights, "hub": in.hub,
	})
	setup := params.Setup
	params.Dir, params.Setup = "", func(env *testscript.Env) error {
		if err := setup(env); err != nil {
			return err
		}
		env.Setenv("XDG_CACHE_HOME", in.cache)
		env.Defer(func() {
			stop := exec.Command(filepath.Join(in.bin, "llm-local"), "stop")
			stop.Env = env.Vars
			_ = stop.Run()
		})
		return os.WriteFile(env.Getenv("CONFIG"), []byte(repeatableSettings), 0o600)
	}
	return params
}

const repeatableSettings = `[providers.local]
params = { temperature = 0 }
[providers.ollama]
params = { temperature = 0 }
[providers."llama.cpp"]
params = { temperature = 0 }
`

// llmLocal runs in the user's own environment, since a script's has no way to the network.
func (in *installation) llmLocal(args ...string) (string, error) {
	cmd := exec.Command(filepath.Join(in.bin, "llm-local"), args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "XDG_CACHE_HOME="+in.cache), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(output)), nil
}

// pull downloads the local model that it is given, and sets $WEIGHTS.
func (in *installation) pull(ts *testscript.TestScript, _ bool, args []string) {
	weights, err := in.llmLocal(append([]string{"pull"}, args...)...)
	ts.Check(err)
	ts.Setenv("WEIGHTS", weights)
}
