// Package socket is the way out of the model's shell: the socket that KUMI_AGENT names, and the work that it does outside.
package socket

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"kumi/lib/daemon"
	"kumi/lib/dirs"
	"kumi/lib/rpc"
)

// Socket is one session's, in a private folder that goes when the session does.
type Socket struct {
	// Path is the socket, Jobs a folder for job's files, and Empty one that stands in for a workspace.
	Path, Jobs, Empty string

	listener    net.Listener
	stop        context.CancelFunc
	connections sync.WaitGroup
}

// Listen makes the socket. Close must follow.
func Listen() (*Socket, error) {
	runtime, err := daemon.RuntimeDir()
	if err != nil {
		return nil, err
	}
	sweep(runtime)
	dir, err := os.MkdirTemp(runtime, fmt.Sprintf("agent.%d.", os.Getpid()))
	if err != nil {
		return nil, err
	}
	s := &Socket{Path: filepath.Join(dir, "s"), Jobs: filepath.Join(dir, "jobs"), Empty: filepath.Join(dir, "empty"), stop: func() {}}
	if err = os.Mkdir(s.Jobs, dirs.DirMode); err == nil {
		s.listener, err = net.Listen("unix", s.Path)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	return s, nil
}

// sweep removes the folders of agents that were killed.
func sweep(runtime string) {
	entries, _ := os.ReadDir(runtime)
	for _, entry := range entries {
		if parts := strings.Split(entry.Name(), "."); len(parts) == 3 && parts[0] == "agent" && entry.IsDir() {
			if pid, err := strconv.Atoi(parts[1]); err == nil && syscall.Kill(pid, 0) == syscall.ESRCH {
				_ = os.RemoveAll(filepath.Join(runtime, entry.Name()))
			}
		}
	}
}

// Serve answers requests in the background. Those of a connection are cancelled when it closes.
func (s *Socket) Serve(ctx context.Context, handlers map[string]rpc.Handler) {
	ctx, s.stop = context.WithCancel(ctx)
	s.connections.Go(func() {
		for {
			connection, err := s.listener.Accept()
			if err != nil {
				return
			}
			s.connections.Go(func() {
				defer connection.Close()
				defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
				_ = rpc.Server{Handlers: handlers}.Serve(ctx, connection, connection)
			})
		}
	})
}

// Close cancels what is under way, waits for it, and removes the folder.
func (s *Socket) Close() {
	s.stop()
	_ = s.listener.Close()
	s.connections.Wait()
	_ = os.RemoveAll(filepath.Dir(s.Path))
}
