package named

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"kumi/cmd/shell/internal/session"
	"kumi/lib/daemon"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// DefaultName is the shell that a caller gets who names none.
const DefaultName = "default"

// statusPatience keeps one shell that does not answer from holding up a list.
const statusPatience = 2 * time.Second

// Shell is a shell's name.
type Shell string

// CheckName refuses what could not be shown in a list, or pasted from a hint.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:@+/-]*$`).MatchString(name) {
		return errors.New("a name is letters, digits and _ . : @ + / -, and starts with a letter or digit")
	}
	return nil
}

// Command returns the command line of one of shell's commands for this shell.
func (s Shell) Command(name string) string {
	if s == DefaultName {
		return "shell " + name
	}
	return fmt.Sprintf("shell %s -n %s", name, s)
}

func (s Shell) daemon() daemon.Daemon { return daemon.Daemon{Kind: kind, Name: string(s)} }

// Do sends a request, and copies the command's output to stdout and whatever
// came before it to stderr. Only a run request starts a shell.
func (s Shell) Do(ctx context.Context, request string, body wire.ShellRequest, stdout, stderr io.Writer) (Result, error) {
	conn, err := s.daemon().Dial(ctx, nil)
	if errors.Is(err, daemon.ErrNotRunning) && request == wire.ShellRun {
		conn, err = s.start(ctx)
	}
	if err != nil {
		return Result{}, s.explain(err)
	}
	defer conn.Close()
	var result Result
	err = rpc.NewClient("the shell", conn, conn).Do(ctx, request, body, &result, func(event rpc.Line) error {
		var text wire.Text
		err := event.Decode(&text)
		switch {
		case err != nil:
		case event.Type == wire.ShellOutput:
			_, err = io.WriteString(stdout, text.Text)
		case event.Type == earlierEvent:
			_, err = io.WriteString(stderr, text.Text)
		}
		return err
	})
	return result, err
}

func (s Shell) start(ctx context.Context) (net.Conn, error) {
	if _, err := session.FindBash(); err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self, DaemonCommand, string(s))
	cmd.Dir = "."
	cmd.Env = os.Environ()
	return s.daemon().Dial(ctx, cmd)
}

// Stop ends the shell and all that it started.
func (s Shell) Stop(ctx context.Context) error { return s.explain(s.daemon().Stop(ctx)) }

func (s Shell) explain(err error) error {
	switch {
	case errors.Is(err, daemon.ErrNotRunning):
		return fmt.Errorf("there is no shell called %s; shell list shows those that run, and %s starts one", s, s.Command("run"))
	case errors.Is(err, daemon.ErrOtherVersion):
		return exit.Errorf(exit.Failed, "the shell called %s was %w; end it with %s", s, err, s.Command("stop"))
	}
	return err
}

// Status describes a running shell.
type Status struct {
	Name Shell `json:"name"`
	// State is idle, busy, or unknown for a shell that does not answer.
	State   string    `json:"state"`
	Dir     string    `json:"dir"`
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`
}

// List returns the running shells, by name.
func List(ctx context.Context) ([]Status, error) {
	records, err := daemon.List(ctx, kind)
	shells := []Status{}
	for _, record := range records {
		status := Status{State: "unknown"}
		if conn, err := record.Dial(ctx, nil); err == nil {
			_ = conn.SetDeadline(time.Now().Add(statusPatience))
			_ = rpc.NewClient("the shell", conn, conn).Do(ctx, statusRequest, nil, &status, nil)
			_ = conn.Close()
		}
		status.Name, status.PID, status.Started = Shell(record.Name), record.PID, record.Started
		shells = append(shells, status)
	}
	slices.SortFunc(shells, func(a, b Status) int { return cmp.Compare(a.Name, b.Name) })
	return shells, err
}
