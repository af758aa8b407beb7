package serve

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"kumi/lib/confine"
	"kumi/lib/described"
	"kumi/lib/sibling"
	"kumi/lib/term"
)

const (
	// maxEnvelope bounds memory. The text in it has a lower limit.
	maxEnvelope = 16 << 20
	maxStderr   = 4 << 10
	// windUp is how long a cancelled program may take to put its files in order.
	windUp = 5 * time.Second
)

// ended is what a program left.
type ended struct {
	stdout bounded
	stderr tail
	// status is nil if it exited with 0.
	status error
}

func run(ctx context.Context, line described.CommandLine, dir string, progress func(string)) (*ended, error) {
	e := &ended{stderr: tail{progress: progress}}
	env := []string{sibling.CallerVariable + "=" + term.Program, confine.ServedVariable + "=1", described.Variable}
	// Detached, it has no terminal to ask on, and is one process group.
	cmd, err := sibling.Call{Dir: dir, Env: env, Stderr: &e.stderr, Detached: true}.Command(ctx, line.Words[0], line.Words[1:]...)
	if err != nil {
		return nil, err
	}
	cmd.Stdout = &e.stdout
	if line.Stdin != "" {
		cmd.Stdin = strings.NewReader(line.Stdin)
	}
	cmd.Cancel, cmd.WaitDelay = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }, windUp
	// If this process is killed, the pipe closes, or else an agent would go on working for nobody. Pdeathsig is Linux only.
	watchdog := exec.Command("/bin/sh", "-c", `read -r group || exit; read -r _; kill -s TERM -- "-$group"`)
	watchdog.Env, watchdog.SysProcAttr = []string{}, &syscall.SysProcAttr{Setsid: true}
	tether, err := watchdog.StdinPipe()
	if err == nil {
		err = watchdog.Start()
	}
	if err == nil {
		defer func() { _, _ = watchdog.Process.Kill(), watchdog.Wait() }()
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("it did not start: %w", err)
	}
	_, _ = fmt.Fprintln(tether, cmd.Process.Pid)
	if e.status = cmd.Wait(); errors.Is(e.status, exec.ErrWaitDelay) { // something that it left running holds its stderr
		e.status = nil
	}
	if ctx.Err() != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		return nil, errors.New("the call was cancelled, and may have done a part of its work")
	}
	return e, nil
}

// bounded fails past maxEnvelope, which closes the pipe.
type bounded struct {
	content []byte
	over    bool
}

func (b *bounded) Write(piece []byte) (int, error) {
	if b.over = len(b.content)+len(piece) > maxEnvelope; b.over {
		return 0, errors.ErrUnsupported
	}
	b.content = append(b.content, piece...)
	return len(piece), nil
}

// tail keeps the end of what is written, and reports the last line of each piece.
type tail struct {
	content  []byte
	dropped  int
	progress func(string)
}

func (t *tail) Write(piece []byte) (int, error) {
	t.content = append(t.content, piece...)
	if extra := len(t.content) - maxStderr; extra > 0 {
		t.content, t.dropped = t.content[extra:], t.dropped+extra
	}
	if end := bytes.LastIndexByte(t.content, '\n'); end > 0 && bytes.Contains(piece, []byte("\n")) {
		t.progress(strings.ToValidUTF8(string(t.content[bytes.LastIndexByte(t.content[:end], '\n')+1:end]), ""))
	}
	return len(piece), nil
}

func (t *tail) String() string {
	text := strings.ToValidUTF8(string(t.content), "\uFFFD")
	if t.dropped > 0 {
		return fmt.Sprintf("[the first %d bytes are left out]\n%s", t.dropped, text)
	}
	return text
}
