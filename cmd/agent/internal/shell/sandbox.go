package shell

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"kumi/cmd/agent/internal/policy"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// sandbox is the agent's end of a running one.
type sandbox struct {
	questions net.Conn

	mu sync.Mutex
	// early holds what it says until it is up, since that may be why it failed.
	early *strings.Builder
	mask  func(string) string
}

// Write takes the sandbox's stderr. That is never the user's terminal, which a command inside could then read.
func (b *sandbox) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.early != nil {
		return b.early.Write(text)
	}
	_, _ = fmt.Fprint(term.Stderr, b.mask(string(text)))
	return len(text), nil
}

func (b *sandbox) takeEarly() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer func() { b.early = nil }()
	return b.early.String()
}

func (b *sandbox) close() {
	if b != nil {
		_ = b.questions.Close()
	}
}

func (s *Shell) startConfined(ctx context.Context, shell string) error {
	path, err := sibling.Path("sandbox")
	if err != nil {
		return err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return err
	}
	s.sandbox = &sandbox{questions: ours, early: &strings.Builder{}, mask: s.Secrets.Text}
	cmd := exec.Command(path, slices.Concat(s.Sandbox, []string{"--ask-fd=3", "--", shell, "--rpc"})...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.ExtraFiles, cmd.WaitDelay = s.Dir, s.Env, s.sandbox, []*os.File{theirs}, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from the terminal, and from its Ctrl-C
	s.process, err = sibling.StartCommand(cmd)
	if _ = theirs.Close(); err != nil {
		s.sandbox.close()
		return err
	}
	s.process.Last = syscall.SIGTERM // it kills what is inside by itself, and then disarms what that has left
	go func() {
		_ = rpc.Server{Handlers: map[string]rpc.Handler{wire.HostRequest: s.Host}}.Serve(context.WithoutCancel(ctx), ours, ours)
	}()
	if err := s.readState(ctx); err != nil {
		return whyNot(errors.Join(s.Close(), err), s.sandbox.takeEarly())
	}
	_, _ = fmt.Fprint(term.Stderr, s.sandbox.takeEarly())
	return nil
}

func socketPair() (net.Conn, *os.File, error) {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, err
	}
	ours := os.NewFile(uintptr(pair[0]), "questions")
	defer ours.Close()
	connection, err := net.FileConn(ours)
	return connection, os.NewFile(uintptr(pair[1]), "questions"), err
}

// whyNot makes an error of what a sandbox said before it ended.
func whyNot(err error, said string) error {
	failed, ok := errors.AsType[*exec.ExitError](err)
	if said = strings.TrimSpace(said); !ok || said == "" {
		return err
	}
	return exit.Errorf(max(failed.ExitCode(), exit.Failed), "%s", strings.TrimPrefix(said, "sandbox: "))
}

// TrySandbox returns why there is no sandbox, or nil.
func TrySandbox(dir string, env, flags []string) error {
	path, err := sibling.Path("sandbox")
	if err != nil {
		return err
	}
	cmd := exec.Command(path, append(slices.Clone(flags), "--", "true")...)
	cmd.Dir, cmd.Env = dir, env
	said, err := cmd.CombinedOutput()
	return whyNot(err, string(said))
}

// Confine returns the text that has an unconfined shell run a command in the sandbox that reader starts.
func Confine(verdict policy.Verdict, reader []string) (string, error) {
	if reader == nil {
		return "", exit.Errorf(exit.Missing, "the sandbox has gone; run install.sh again")
	}
	return verdict.Before + ` \builtin command ` + policy.Spell(slices.Concat(reader, []string{"bash", "-c", verdict.Rest})), nil
}
