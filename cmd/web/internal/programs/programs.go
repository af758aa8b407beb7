// Package programs runs kumi's other programs for the browser.
package programs

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/term"
)

// Call is one run of a program.
type Call struct {
	Name string
	Args []string
	// Dir is where it runs, which decides the project's settings. With none, or one that is gone, it has no project.
	Dir   string
	Stdin string
	// Warn, if set, gets each line of stderr.
	Warn func(line string)
}

// grace is how long a program may take to wind up.
const grace = 5 * time.Second

func (c Call) command(ctx context.Context, flag string) (*exec.Cmd, error) {
	path, err := sibling.Path(c.Name)
	if err != nil {
		return nil, err
	}
	args := slices.Clone(c.Args)
	end := slices.Index(args, "--")
	if end < 0 {
		end = len(args)
	}
	cmd := exec.CommandContext(ctx, path, slices.Insert(args, end, flag)...)
	cmd.Dir, cmd.WaitDelay = c.Dir, grace
	if _, err := os.Stat(c.Dir); err != nil {
		cmd.Dir = "/"
	}
	cmd.Env = append(cmd.Environ(), sibling.CallerVariable+"="+term.Program, "KUMI_CHAT=")
	// With no terminal it asks nothing there, and leaves that terminal's current conversation alone.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if cmd.Stderr = os.Stderr; c.Warn != nil {
		cmd.Stderr = &lines{each: c.Warn}
	}
	return cmd, nil
}

// Run decodes the data of the program's envelope, also on failure.
func (c Call) Run(ctx context.Context, data any) error {
	if c.Warn == nil {
		c.Warn = func(string) {} // the envelope has the error
	}
	cmd, err := c.command(ctx, "--json")
	if err != nil {
		return err
	}
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	return sibling.Envelope(ctx, cmd, data)
}

// Start runs the program as a coprocess.
func (c Call) Start() (*sibling.Coprocess, error) {
	cmd, err := c.command(context.Background(), "--rpc")
	if err != nil {
		return nil, err
	}
	return sibling.StartCommand(cmd)
}

// Ask starts the coprocess for one request.
func (c Call) Ask(ctx context.Context, kind string, body, result any, onEvent func(rpc.Line) error) error {
	program, err := c.Start()
	if err != nil {
		return err
	}
	defer program.Close()
	return program.Do(ctx, kind, body, result, onEvent)
}

// Reader is a chat that only reads.
var Reader = Call{Name: "chat", Args: []string{"--peek"}}

type lines struct {
	each func(string)
	held []byte
}

func (l *lines) Write(more []byte) (int, error) {
	l.held = append(l.held, more...)
	for {
		line, rest, whole := bytes.Cut(l.held, []byte("\n"))
		if !whole {
			return len(more), nil
		}
		l.each(string(line))
		l.held = rest
	}
}
