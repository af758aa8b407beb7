package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// TestScripts drives a shell in tmux. $SITE serves the files in $WORK/site, as the catalogues of models and skills.
func TestScripts(t *testing.T) {
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("tmux is not installed")
	}
	params := scripttest.Params(t, "configure", scripttest.Commands{"open": open, "tmux": tmux, "see": see, "press": press, "enter": enter, "paste": paste})
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site"))))
		env.Defer(site.Close)
		env.Vars = append(env.Vars, "SITE="+site.URL, "KUMI_SKILLS_CATALOGUE="+site.URL, "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8")
		err := setup(env)
		env.Setenv("OLLAMA_HOST", site.URL+"/ollama") // so that looking for it takes none of the provider's replies
		return err
	}
	testscript.Run(t, params)
}

func socket(ts *testscript.TestScript) string { return filepath.Join(ts.Getenv("WORK"), "t") }

func tmux(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("tmux", append([]string{"-u", "-S", socket(ts), "-f", "/dev/null"}, args...)...))
}

// open takes columns and rows, and starts the shell.
func open(ts *testscript.TestScript, _ bool, args []string) {
	tmux(ts, false, []string{"new-session", "-d", "-x", args[0], "-y", args[1], "PS1='ready$ ' bash --norc"})
	path := socket(ts)
	ts.Defer(func() { _ = exec.Command("tmux", "-S", path, "kill-server").Run() })
	see(ts, false, []string{`ready\$`})
}

// see waits until the screen matches each pattern, and prints it. Negated, it checks that it now matches none.
func see(ts *testscript.TestScript, negated bool, patterns []string) {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		screen, err := exec.Command("tmux", "-u", "-S", socket(ts), "capture-pane", "-p").Output()
		ts.Check(err)
		right := true
		for _, pattern := range patterns {
			right = right && regexp.MustCompile("(?m)"+pattern).Match(screen) != negated
		}
		if right {
			_, _ = ts.Stdout().Write(screen)
			return
		}
		if negated || time.Now().After(deadline) {
			ts.Fatalf("the screen is:\n%s", screen)
		}
	}
}

// press takes tmux's names of keys.
func press(ts *testscript.TestScript, _ bool, keys []string) {
	tmux(ts, false, append([]string{"send-keys"}, keys...))
}

// enter types a text, and Enter.
func enter(ts *testscript.TestScript, _ bool, args []string) {
	press(ts, false, []string{"-l", "--", strings.Join(args, " ") + "\r"})
}

func paste(ts *testscript.TestScript, _ bool, args []string) {
	tmux(ts, false, []string{"set-buffer", "--", strings.ReplaceAll(args[0], `\n`, "\n"), ";", "paste-buffer", "-p"})
}
