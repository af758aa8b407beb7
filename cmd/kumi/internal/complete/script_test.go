package complete_test

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

// TestShells runs each script in each real shell, which is $SHELL_NAME.
func TestShells(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			if _, err := exec.LookPath(name); err != nil {
				t.Skip(err)
			}
			params := scripttest.Params(t, "completion", scripttest.Commands{"start": start, "enter": enter, "tab": tab})
			params.Condition = func(string) (bool, error) { // the only one is [bash-completion]
				_, err := os.Stat("/usr/share/bash-completion/bash_completion")
				return err == nil, nil
			}
			setup := params.Setup
			params.Setup = func(env *testscript.Env) error {
				env.Values[shellKey{}] = &shell{}
				env.Setenv("SHELL_NAME", name)
				return setup(env)
			}
			testscript.Run(t, params)
		})
	}
}

type shellKey struct{}

type shell struct{ tty *os.File }

// typed is a program that the shell finds, and that saves its arguments.
const typed = "#!/bin/sh\nprintf '<%s>' \"$@\" >\"$WORK/.typed.new\"; mv \"$WORK/.typed.new\" \"$WORK/.typed\"\n"

// bindings make Ctrl-O save a file, which shows that the line editor is reading, and so that a Tab will reach it.
var bindings = map[string]string{
	"bash": `bind -x '"\C-o": : >"$WORK/.ready"'`,
	"zsh":  `ready() { : >"$WORK/.ready"; }; zle -N ready; bindkey -e '^O' ready`,
	"fish": `bind \co 'true >$WORK/.ready'`,
}

// start runs the shell on a terminal, once it has read the file rc.SHELL.
func start(ts *testscript.TestScript, _ bool, _ []string) {
	name, work := ts.Getenv("SHELL_NAME"), ts.Getenv("WORK")
	rc := work + "/.zshrc"
	ts.Check(os.WriteFile(rc, []byte(ts.ReadFile("rc."+name)+bindings[name]+"\n"), 0o600))
	ts.Check(os.WriteFile(work+"/.t", []byte(typed), 0o700))
	// Without this folder, fish starts a reader of every man page, which outlives the test.
	ts.Check(os.MkdirAll(ts.Getenv("HOME")+"/.local/share/fish/generated_completions", 0o700))
	cmd := exec.Command(name, map[string][]string{"bash": {"--rcfile", rc}, "zsh": {"-d"}, "fish": {"-C", "source " + rc}}[name]...)
	ts.Check(ts.Exec("env"))
	cmd.Dir, cmd.Env = work, append(strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n"), "TERM=xterm", "LANG=C.UTF-8", "ZDOTDIR="+work)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 200, Cols: 200})
	ts.Check(err)
	screen, err := os.Create(work + "/.screen")
	ts.Check(err)
	go func() { _, _ = io.Copy(screen, tty) }()
	ts.Defer(func() { _, _, _, _ = cmd.Process.Kill(), cmd.Wait(), tty.Close(), screen.Close() })
	ts.Value(shellKey{}).(*shell).tty = tty
}

// press types keys until a file appears, or only once, and takes the file.
func press(ts *testscript.TestScript, keys, file string, again bool) string {
	path := ts.Getenv("WORK") + "/" + file
	for round := range 3000 {
		if round == 0 || again && round%10 == 0 {
			_, err := ts.Value(shellKey{}).(*shell).tty.WriteString(keys)
			ts.Check(err)
		}
		time.Sleep(10 * time.Millisecond)
		if content, err := os.ReadFile(path); err == nil {
			ts.Check(os.Remove(path))
			return string(content)
		}
	}
	ts.Fatalf("no answer to %q on this screen:\n%s", keys, ts.ReadFile(ts.Getenv("WORK")+"/.screen"))
	return ""
}

// enter runs a line in the shell.
func enter(ts *testscript.TestScript, _ bool, args []string) {
	press(ts, "\x0f", ".ready", true)
	press(ts, args[0]+"; $WORK/.t\r", ".typed", false)
}

// tab LINE WORDS types the line, a Tab and an X, and checks the words that the shell then makes of it, each as <WORD>.
func tab(ts *testscript.TestScript, _ bool, args []string) {
	press(ts, "\x0f", ".ready", true)
	if got := press(ts, args[0]+"\tX\x01$WORK/.t \r", ".typed", false); got != args[1] {
		ts.Fatalf("got %s", got)
	}
}
