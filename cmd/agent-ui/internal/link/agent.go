// Package link runs the programs that the interface stands on.
package link

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// What arrives from the agent.
type (
	// Event belongs to the request with the same ID.
	Event struct {
		ID int
		rpc.Line
	}
	// Complaint is a line of its stderr.
	Complaint string
	// WantsTerminal means that it has stopped, because something of its own, such as a key's command, asks the user.
	WantsTerminal struct{}
	// Ended comes last.
	Ended struct{ syscall.WaitStatus }
)

// lastWords is how long the pipes of an agent that has ended are read: a child may hold them open.
const lastWords = 200 * time.Millisecond

// Agent is agent --rpc. It is no rpc.Client, which keeps order only within a
// request: a transcript needs the order in which all events were sent.
type Agent struct {
	// Arrivals must be read up to Ended.
	Arrivals chan any

	pid      int
	requests chan request
	lastID   int
}

type request struct {
	kind string
	id   int
	body any
}

// Start runs the agent in a process group of its own, so that it cannot take the user's keys unnoticed.
func Start(flags []string) (*Agent, error) {
	path, err := sibling.Path("agent")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, append([]string{"--rpc"}, flags...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err = errors.Join(inErr, outErr, errErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, exit.Errorf(exit.Missing, "cannot start %s: %w", path, err)
	}
	a := &Agent{Arrivals: make(chan any, 256), pid: cmd.Process.Pid, requests: make(chan request, 1024)}
	go a.write(stdin)
	var readers sync.WaitGroup
	readers.Go(func() {
		a.read(stdout, func(line []byte) any {
			return Event{int(gjson.GetBytes(line, "id").Int()), rpc.Line{Type: gjson.GetBytes(line, "type").Str, JSON: line}}
		})
	})
	readers.Go(func() {
		a.read(stderr, func(line []byte) any { return Complaint(strings.TrimRight(string(line), "\r\n")) })
	})
	go func() {
		status := a.wait()
		for _, pipe := range []io.Reader{stdout, stderr} {
			_ = pipe.(*os.File).SetReadDeadline(time.Now().Add(lastWords))
		}
		readers.Wait()
		a.Arrivals <- Ended{status}
	}()
	return a, nil
}

func (a *Agent) write(stdin io.WriteCloser) {
	defer stdin.Close()
	emit := rpc.Events(stdin)
	for request := range a.requests {
		object := wire.JSON(fmt.Sprintf(`{"id":%d}`, request.id))
		if body, _ := wire.Encode(request.body); body.Kind() == '{' && len(body) > len("{}") {
			object = slices.Concat(object[:len(object)-1], []byte(","), body[1:])
		}
		_ = emit(request.kind, object) // Ended tells why not
	}
}

func (a *Agent) read(pipe io.Reader, parse func([]byte) any) {
	for lines := bufio.NewReaderSize(pipe, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			a.Arrivals <- parse(line)
		}
		if err != nil {
			return
		}
	}
}

func (a *Agent) wait() (status syscall.WaitStatus) {
	for {
		_, err := syscall.Wait4(a.pid, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil || !status.Stopped():
			return status
		case status.StopSignal() == syscall.SIGTTIN || status.StopSignal() == syscall.SIGTTOU:
			a.Arrivals <- WantsTerminal{}
		}
	}
}

// Send returns the request's ID.
func (a *Agent) Send(kind string, body any) int {
	a.lastID++
	a.requests <- request{kind, a.lastID, body}
	return a.lastID
}

// Cancel asks for a request to end.
func (a *Agent) Cancel(id int) { a.requests <- request{kind: rpc.Cancel, id: id} }

// EndInput tells the agent to exit. Nothing may be sent after it.
func (a *Agent) EndInput() { close(a.requests) }

// Group returns the agent's process group.
func (a *Agent) Group() int { return a.pid }

// Signal signals that group.
func (a *Agent) Signal(signal syscall.Signal) { _ = syscall.Kill(-a.pid, signal) }

// List runs a sibling with --json, away from the terminal, and returns a list from its data.
func List(ctx context.Context, key, program string, args ...string) ([]gjson.Result, error) {
	var data wire.JSON
	err := sibling.Call{Detached: true}.Ask(ctx, &data, program, args...)
	return gjson.GetBytes(data, key).Array(), err
}
