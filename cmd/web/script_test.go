package main

import (
	"bufio"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// TestScripts gives the scripts web, and in browser_test.go, a real browser.
//
//	web [FLAG…]      starts it in the folder app, and sets $URL, $ORIGIN, $PORT, $TOKEN and $WEB_PID; stderr goes to web.log
//	quit term|kill   ends it, and waits until all that it started has ended too
func TestScripts(t *testing.T) { testscript.Run(t, paramsFor(t, "web")) }

// TestReal has a real model, which is downloaded here, since a script has no way to the network.
func TestReal(t *testing.T) {
	if area := os.Getenv("KUMI_TEST_REAL"); area != "all" && area != "web" {
		t.Skip("downloads a runtime and a model; run make test-real")
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	cache = filepath.Join(cache, "kumi-test")
	for _, args := range [][]string{{"setup", "--importer"}, {"pull", "smollm2-360m"}} {
		cmd := exec.Command(filepath.Join(scripttest.Bin(t), "llm-local"), args...)
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+cache)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	testscript.Run(t, paramsFor(t, "real/web", "XDG_CACHE_HOME="+cache))
}

func paramsFor(t *testing.T, area string, variables ...string) testscript.Params {
	commands := browserCommands(t)
	commands["web"], commands["quit"] = startWeb, quit
	params := scripttest.Params(t, area, commands)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Values[sceneKey{}], env.Vars = &scene{}, append(env.Vars, variables...)
		return setup(env)
	}
	return params
}

type sceneKey struct{}

// scene is what one script has running.
type scene struct {
	web *exec.Cmd
	// ended is closed once no process holds web's stderr.
	ended chan struct{}
	tabs
}

func sceneOf(ts *testscript.TestScript) *scene { return ts.Value(sceneKey{}).(*scene) }

func startWeb(ts *testscript.TestScript, _ bool, args []string) {
	s := sceneOf(ts)
	ts.Check(os.MkdirAll(ts.MkAbs("app"), 0o700))
	ts.Check(ts.Exec("env", "-0"))
	cmd := exec.Command(ts.Getenv("BIN")+"/web", append([]string{"--port=0"}, args...)...)
	cmd.Env, cmd.Dir = strings.Split(strings.TrimSuffix(ts.ReadFile("stdout"), "\x00"), "\x00"), ts.MkAbs("app")
	log, err := os.Create(ts.MkAbs("web.log"))
	ts.Check(err)
	stdout, err := cmd.StdoutPipe()
	ts.Check(err)
	stderr, err := cmd.StderrPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer log.Close()
		_, _ = io.Copy(log, stderr)
	}()
	s.web, s.ended = cmd, ended
	ts.Defer(func() { s.end(syscall.SIGTERM) })
	printed, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		<-ended
		ts.Fatalf("web printed no address: %s", ts.ReadFile("web.log"))
	}
	address, err := url.Parse(strings.TrimSpace(printed))
	ts.Check(err)
	for name, value := range map[string]string{
		"URL": address.String(), "ORIGIN": address.Scheme + "://" + address.Host, "PORT": address.Port(), "TOKEN": address.Query().Get("token"),
		"WEB_PID": strconv.Itoa(cmd.Process.Pid),
	} {
		ts.Setenv(name, value)
	}
}

func (s *scene) end(signal syscall.Signal) {
	if s.web != nil {
		_ = s.web.Process.Signal(signal)
		<-s.ended
		_ = s.web.Wait()
		s.web = nil
	}
}

func quit(ts *testscript.TestScript, _ bool, args []string) {
	sceneOf(ts).end(map[string]syscall.Signal{"term": syscall.SIGTERM, "kill": syscall.SIGKILL}[args[0]])
}
