package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/rpc"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

func TestScripts(t *testing.T) { scripttest.Run(t, "job", scripttest.Commands{"listen": listen}) }

// listen is `listen FILE`: it stands in for the agent, and writes a line to the file for each piece of news.
func listen(ts *testscript.TestScript, _ bool, args []string) {
	news, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	ts.Check(err)
	dir, err := os.MkdirTemp("/tmp", "kumi-job-test-") // a script's own folder may be too long for a socket
	ts.Check(err)
	socket, err := net.Listen("unix", filepath.Join(dir, "agent"))
	ts.Check(err)
	ts.Defer(func() { _, _, _ = socket.Close(), news.Close(), os.RemoveAll(dir) })
	ts.Setenv("KUMI_AGENT", socket.Addr().String())
	ts.Setenv("KUMI_JOBS", ts.MkAbs("jobs"))
	server := rpc.Server{Handlers: map[string]rpc.Handler{wire.SocketJob: rpc.Handle(func(_ context.Context, job wire.Job, _ rpc.Emit) (any, error) {
		line := "started"
		if job.Seen {
			line = fmt.Sprint("seen ", *job.Status)
		} else if job.Status != nil {
			line = fmt.Sprint("ended ", *job.Status)
		}
		_, err := fmt.Fprintln(news, job.Name, line)
		return nil, err
	})}}
	go func() {
		for connection, err := socket.Accept(); err == nil; connection, err = socket.Accept() {
			go func() { _, _ = server.Serve(context.Background(), connection, connection), connection.Close() }()
		}
	}()
}
