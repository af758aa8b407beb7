// Package session keeps one bash in a pty, and runs commands in it.
//
// A command is written to a file that bash sources, so no quote, heredoc or
// long line can reach the lines by which bash is driven. Its status comes back
// on a pipe, so nothing that it prints can pass for its end.
package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"kumi/cmd/shell/internal/procs"
	"kumi/cmd/shell/internal/scratch"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// DefaultTimeout is how long a request waits if it names no time.
const DefaultTimeout = 120 * time.Second

const commandFile = "command"

// ErrNoCommand is the answer to input or a wait that no command is there for.
var ErrNoCommand = errors.New("no command is running")

// Output takes the bytes that commands write to the terminal.
type Output interface{ Write(raw []byte) }

// Session is a lasting shell. Only Dir, Running and HasJobs are safe for concurrent use.
type Session struct {
	family   *procs.Family
	scratch  scratch.Dir
	flow     *flow
	bashPath string
	env      []string

	// bash is nil while a new one cannot be started.
	bash         *bash
	leader       atomic.Int64
	dir          atomic.Pointer[string]
	restore      string
	lateSnapshot *time.Timer
	// latest is the last snapshot that bash was told to write; it has no file while one is put off.
	latest    saving
	snapshots int
	known     *known
	// used is set by the first command.
	used bool

	// command is the one whose end has not yet been returned, if any.
	command *command
	status  int
	notes   []string
}

// Start starts bash with this process's directory and environment. It takes
// over all of the process's children, so a process has one Session.
func Start(dir scratch.Dir, output Output) (*Session, error) {
	path, err := FindBash()
	if err != nil {
		return nil, err
	}
	// A signal that our caller ignored, as under nohup, would stay ignored in every command.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGHUP)
	s := &Session{
		family: procs.Adopt(), scratch: dir, flow: &flow{to: output, wake: make(chan struct{}, 1)},
		bashPath: path, env: environment(dir.Path(editorFile)),
	}
	s.dir.Store(new("/"))
	if here, err := os.Getwd(); err == nil {
		s.setDir(here)
	}
	if err := s.start(""); err != nil {
		dir.Remove()
		return nil, err
	}
	return s, nil
}

// Close ends every process that the shell started, and removes its files. It
// reports whether a command or job was still running.
func (s *Session) Close() (busy bool) {
	defer s.scratch.Remove()
	busy = s.Running()
	return s.family.End(int(s.leader.Load())) || busy
}

// Dir returns the working directory after the last command whose end was returned.
func (s *Session) Dir() string { return *s.dir.Load() }

// Running reports whether a command is under way.
func (s *Session) Running() bool { return s.flow.running() }

// HasCommand reports whether there is a command to wait for, which may have ended meanwhile.
func (s *Session) HasCommand() bool { return s.command != nil }

// HasJobs reports whether any process but bash is alive.
func (s *Session) HasJobs() bool { return len(s.family.Members(int(s.leader.Load()))) > 1 }

// Timeout returns how long a request asks to wait.
func Timeout(request wire.ShellRequest) time.Duration {
	if request.Timeout <= 0 {
		return DefaultTimeout
	}
	return tool.Seconds(request.Timeout)
}

// Clear makes way for a new command: it interrupts one that still runs, and
// leaves a note on how it ended. All its output has been written by then.
func (s *Session) Clear() {
	if s.command != nil {
		if s.hasEnded() {
			s.note("the previous command had ended, with status %d", s.status)
		} else {
			s.interrupt()
			s.note("the previous command was still running, and was interrupted first")
		}
		s.command = nil
	}
	if s.bash != nil {
		select {
		case status := <-s.bash.exited:
			s.replace(status)
		default:
		}
	}
}

// Run starts a command, and waits as Wait does.
func (s *Session) Run(ctx context.Context, text string, timeout time.Duration) (wire.ShellResult, error) {
	if strings.ContainsRune(text, 0) {
		return wire.ShellResult{}, exit.Errorf(exit.Usage, `the command holds a NUL byte, which bash cannot read; write it as printf '\0'`)
	}
	s.Clear()
	s.used = true
	select {
	case <-ctx.Done():
		s.note("the command was cancelled before it started")
		s.status = exit.Interrupted
		return s.result(wire.Exited), nil
	default:
	}
	if s.bash == nil {
		if err := s.restart(); err != nil {
			return wire.ShellResult{}, err
		}
	}
	if err := s.scratch.Write(commandFile, text+"\n"); err != nil {
		return wire.ShellResult{}, err
	}
	if s.lateSnapshot != nil {
		s.lateSnapshot.Stop()
	}
	if s.known != nil && s.latest.file == "" {
		s.requestGlance() // bash cannot be asked while the command runs
	}
	s.noteSurroundings()
	s.bash.terminal.Reset()
	s.flow.begin(s.bash.asked + 1)
	s.bash.send(s.sourceLine(), s.bash.ask())
	s.command = &command{number: s.bash.asked, reportedAt: -1}
	return s.Wait(ctx, timeout)
}

func (s *Session) noteSurroundings() {
	// Moving up instead would aim a command such as rm * at other files.
	if _, err := os.Stat(s.Dir()); errors.Is(err, fs.ErrNotExist) {
		s.note("the working directory %s no longer exists; cd to another", s.Dir())
	}
	if s.flow.flooded() {
		s.note("a background job prints so much that it was slowed down; end it (see jobs), or run it with its output in a file")
	}
}

// sourceLine enters the directory again if it was removed and made anew, sets
// $? to the last command's status, and runs the command on the terminal.
func (s *Session) sourceLine() string {
	line := `[[ . -ef ${PWD-.} ]] || \builtin cd -- "$PWD" || \builtin :; `
	if s.status == 1 {
		line += `! \builtin :; `
	} else if s.status != 0 {
		line += fmt.Sprintf(`(\builtin exit %d) && \builtin :; `, s.status)
	}
	return line + fmt.Sprintf(`\builtin source %s 0<>%s >&0 2>&0`, term.ShellWord(s.scratch.Path(commandFile)), s.bash.terminal.Device.Name())
}

// Input types keys for the running command, and waits as Wait does.
func (s *Session) Input(ctx context.Context, keys string, timeout time.Duration) (wire.ShellResult, error) {
	if s.command == nil {
		return wire.ShellResult{}, ErrNoCommand
	}
	if s.hasEnded() {
		s.note("the command had already ended, so the input was not sent")
	} else if err := s.bash.terminal.Type(keys); err != nil {
		return wire.ShellResult{}, err
	}
	s.command.reportedAt = -1
	return s.Wait(ctx, timeout)
}

// Interrupt ends the running command. With none, it only says so.
func (s *Session) Interrupt() wire.ShellResult {
	if s.command == nil {
		s.note("%v", ErrNoCommand)
	} else if !s.hasEnded() {
		s.interrupt()
		s.note("the command was interrupted")
	}
	return s.result(wire.Exited)
}

// result leaves the output to the caller, who has been given all of it so far.
func (s *Session) result(state string) wire.ShellResult {
	result := wire.ShellResult{State: state, Notes: s.notes, Dir: s.Dir()}
	s.notes = nil
	if state == wire.Exited {
		result.Status, s.command = new(s.status), nil
	}
	return result
}

func (s *Session) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

func (s *Session) setDir(dir string) {
	if filepath.IsAbs(dir) {
		s.dir.Store(&dir)
	}
}
