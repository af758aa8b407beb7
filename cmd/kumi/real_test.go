package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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
	root := filepath.Join(scripttest.Root(), "testdata", "real")
	pattern := area
	if area == "all" {
		pattern = "*"
	}
	scripts, _ := filepath.Glob(filepath.Join(root, pattern, "*.txt"))
	if len(scripts) == 0 {
		t.Fatalf("there is no area %q in %s", area, root)
	}
	params := realParams(t)
	for _, script := range scripts {
		t.Run(filepath.Base(filepath.Dir(script)), func(t *testing.T) {
			params.Files, params.Deadline = []string{script}, time.Now().Add(20*time.Minute)
			testscript.Run(t, params)
		})
	}
}

// installation is what llm-local has installed for the tests, in a cache that lasts between runs.
type installation struct {
	bin, cache          string
	llamaServer, ollama string
}

func realParams(t *testing.T) testscript.Params {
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
	in.llamaServer, in.ollama, _ = strings.Cut(programs, "\n")

	params := scripttest.Params(t, "real", scripttest.Commands{"pull": in.pull, "ollama": in.serveOllama, "llama-server": in.serveLlama})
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

// serveOllama starts an Ollama that has $WEIGHTS under the name that it is given, and sets $OLLAMA_HOST.
func (in *installation) serveOllama(ts *testscript.TestScript, _ bool, args []string) {
	address := freeAddress(ts)
	ts.Setenv("OLLAMA_HOST", address)
	server := exec.Command(in.ollama, "serve")
	server.Env = []string{"OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1", "OLLAMA_CONTEXT_LENGTH=" + ts.Getenv("OLLAMA_CONTEXT_LENGTH")}
	startServer(ts, server, "http://"+address)
	ts.Check(os.WriteFile(ts.MkAbs(".Modelfile"), []byte("FROM "+ts.Getenv("WEIGHTS")+"\n"), 0o600))
	ts.Check(ts.Exec("sh", slices.Concat([]string{"-c", `"$0" create -f .Modelfile "$1" 2> .created || ! cat .created`, in.ollama}, args)...))
}

// serveLlama starts a llama-server for $WEIGHTS on a TCP port, and sets $LLAMA_URL.
func (in *installation) serveLlama(ts *testscript.TestScript, _ bool, args []string) {
	address := freeAddress(ts)
	_, port, _ := net.SplitHostPort(address)
	ts.Setenv("LLAMA_URL", "http://"+address+"/v1")
	server := exec.Command(in.llamaServer, append([]string{"--model", ts.Getenv("WEIGHTS"), "--port", port}, args...)...)
	startServer(ts, server, "http://"+address+"/health")
}

func freeAddress(ts *testscript.TestScript) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	defer listener.Close()
	return listener.Addr().String()
}

// startServer runs server until the script ends, logging to .server.log, and waits until url answers.
func startServer(ts *testscript.TestScript, server *exec.Cmd, url string) {
	log, err := os.Create(ts.MkAbs(".server.log"))
	ts.Check(err)
	defer log.Close()
	server.Env = append(server.Env, "HOME="+ts.Getenv("HOME"), "PATH="+ts.Getenv("PATH"))
	server.Stdout, server.Stderr = log, log
	ts.Check(server.Start())
	ts.Defer(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(10*time.Second, func() { _ = server.Process.Kill() }).Stop()
		_ = server.Wait()
	})
	client := http.Client{Timeout: 5 * time.Second}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := client.Get(url); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
	}
	ts.Fatalf("%s did not start:\n%s", server, ts.ReadFile(".server.log"))
}
