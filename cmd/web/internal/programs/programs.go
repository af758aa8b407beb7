// Package programs runs kumi's other programs for the browser.
package programs

import (
	"bytes"
	"context"
	"io"
	"os"

	"kumi/lib/rpc"
	"kumi/lib/sibling"
)

// In is how a program runs in dir, which decides the project's settings. With none, or one that is gone, it has no project.
func In(dir string, stderr io.Writer) sibling.Call {
	if _, err := os.Stat(dir); err != nil {
		dir = "/"
	}
	// With no terminal it asks nothing there, and leaves that terminal's current conversation alone.
	return sibling.Call{Dir: dir, Env: []string{"KUMI_CHAT="}, Stderr: stderr, Detached: true}
}

// Coprocess is a program that takes requests. With no Stderr it has web's.
type Coprocess struct {
	Name   string
	Flags  []string
	Dir    string
	Stderr io.Writer
}

// Reader is a chat that only reads.
var Reader = Coprocess{Name: "chat", Flags: []string{"--peek"}}

// Start starts it. It outlasts any request, so Close must follow.
func (c Coprocess) Start() (*sibling.Coprocess, error) {
	cmd, err := In(c.Dir, c.Stderr).Command(context.Background(), c.Name, append([]string{"--rpc"}, c.Flags...)...)
	if err != nil {
		return nil, err
	}
	return sibling.StartCommand(cmd)
}

// Once starts it for one request.
func (c Coprocess) Once(ctx context.Context, kind string, body, result any, onEvent func(rpc.Line) error) error {
	program, err := c.Start()
	if err != nil {
		return err
	}
	defer program.Close()
	return program.Do(ctx, kind, body, result, onEvent)
}

// Lines returns a stderr that gives each line to a function.
func Lines(each func(line string)) io.Writer { return &lines{each: each} }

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
