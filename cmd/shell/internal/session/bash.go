package session

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	"kumi/cmd/shell/internal/procs"
	"kumi/cmd/shell/internal/terminal"
	"kumi/lib/exit"
)

// abortSignal makes bash give up a command once its foreground job has ended.
// Other programs ignore it, which matters after exec.
const abortSignal = syscall.SIGURG

// setup is bash's first line. Bash has found its terminal on stderr by then;
// from here on its prompts, and its traces of these lines, go nowhere.
//
// The trap's second SIGINT is for a command that catches the first. It is no
// use alone: older versions of bash die of a SIGINT that follows trap - INT.
const setup = `exec 2>/dev/null; set +H +o history; history -c; unset HISTFILE MAILCHECK PS1 BASH_SILENCE_DEPRECATION_WARNING; PS1="$ "; ` +
	`trap '{ [[ -z ${BASH_SOURCE-} ]] || { \builtin kill -INT $$; \builtin trap - INT; \builtin kill -INT $$; }; } 2>/dev/null' URG`

// FindBash returns the path of bash.
func FindBash() (string, error) {
	path, err := exec.LookPath("bash")
	if err != nil {
		return "", exit.Errorf(exit.Missing, "bash is not on PATH; install it, or add its folder to PATH")
	}
	return path, nil
}

// report is bash's answer to ask.
type report struct {
	number, status int
	dir            string
}

// bash is one process. It reads our lines on stdin and reports on stdout, and
// only the commands that it sources are connected to the terminal.
type bash struct {
	pid      int
	terminal *terminal.Terminal
	lines    *os.File
	reports  chan report
	exited   <-chan int
	// token marks a report among whatever a trap or PROMPT_COMMAND prints.
	token string
	asked int
}

func startBash(family *procs.Family, flow *flow, path, dir string, env []string) (*bash, error) {
	tty, err := terminal.Open(flow)
	if err != nil {
		return nil, err
	}
	b := &bash{terminal: tty, reports: make(chan report, 64), token: rand.Text()}
	stdin, lines, linesErr := os.Pipe()
	reports, stdout, reportsErr := os.Pipe()
	defer stdin.Close()
	defer stdout.Close()
	b.lines = lines
	if err = errors.Join(linesErr, reportsErr); err == nil {
		b.pid, b.exited, err = family.Start(path, []string{"bash", "--norc", "--noprofile", "--noediting", "+o", "history", "-i"}, &syscall.ProcAttr{
			Dir: dir, Env: append(env[:len(env):len(env)], "HISTFILE=", "PS1=", "BASH_SILENCE_DEPRECATION_WARNING=1"),
			Files: []uintptr{stdin.Fd(), stdout.Fd(), tty.Device.Fd()},
			Sys:   &syscall.SysProcAttr{Setctty: true, Ctty: 2},
		})
	}
	go b.readReports(reports, flow)
	if err != nil {
		b.release()
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	return b, nil
}

// send ignores failure, which means that bash has ended: exited tells of that.
func (b *bash) send(lines ...string) { _, _ = b.lines.WriteString(strings.Join(lines, "\n") + "\n") }

// ask returns a line that makes bash report. It must be a line of its own,
// since an interrupted bash drops the rest of the line that it was running.
// One that can no longer redirect, as after set -r or ulimit -n, could run no command, and so exits.
func (b *bash) ask() string {
	b.asked++
	return fmt.Sprintf(`\builtin printf '\0%%s %%s %%s %%s\0' %s %d "$?" "${PWD-}" 0<>/dev/null 2>&0 9>&0 || \builtin exit`, b.token, b.asked)
}

func (b *bash) readReports(from *os.File, flow *flow) {
	defer from.Close()
	for records := bufio.NewReaderSize(from, 16<<10); ; {
		record, err := records.ReadSlice(0)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if err != nil {
			return
		}
		if fields := strings.SplitN(string(record[:len(record)-1]), " ", 4); len(fields) == 4 && fields[0] == b.token {
			number, _ := strconv.Atoi(fields[1])
			status, _ := strconv.Atoi(fields[2])
			flow.answered(number)
			b.reports <- report{number, status, fields[3]}
		}
	}
}

func (b *bash) release() {
	_ = b.lines.Close()
	b.terminal.Release()
}
