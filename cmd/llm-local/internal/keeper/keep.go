package keeper

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"

	"kumi/cmd/llm-local/internal/tether"
	"kumi/lib/daemon"
	"kumi/lib/dirs"
)

// serverDefaults go by the environment, where the user's own values win and a
// llama-server that lacks an option ignores it.
var serverDefaults = []string{
	// Several slots would share the context, and overflow it for one another.
	"LLAMA_ARG_N_PARALLEL=1",
	// Old prompts would otherwise be kept in up to 8 GB.
	"LLAMA_ARG_CACHE_RAM=1024",
}

// Keep is the daemon called name. It runs program, a llama-server, until it is
// stopped or idle, or the server ends.
func Keep(ctx context.Context, name, program string) error {
	listener, err := daemon.Inherit()
	if err != nil {
		return err
	}
	// Callers read the log when the socket closes, so this comes last.
	defer listener.Close()
	s := named(name)
	logName, err := s.logName()
	if err != nil {
		return err
	}
	log, err := dirs.OpenLog(logName)
	if err != nil {
		return err
	}
	defer log.Close()
	_ = log.Truncate(0)
	if err = s.serve(ctx, listener, program, log); err != nil {
		fmt.Fprintf(log, "llama-server ended: %v\n", err)
	}
	return err
}

func (s Server) serve(ctx context.Context, listener *daemon.Server, program string, log *os.File) error {
	idle, err := idleTime()
	if err != nil {
		return err
	}
	// The pid keeps this apart from a predecessor that is still on its way out.
	private, err := s.daemon().Path(fmt.Sprintf(".%d.sock", os.Getpid()))
	if err != nil {
		return err
	}
	_ = os.Remove(private)
	defer os.Remove(private)
	cmd := exec.Command(program, "--model", s.Weights, "--host", private)
	cmd.Args = append(cmd.Args, s.options()...)
	cmd.Env = slices.Concat(serverDefaults, os.Environ())
	cmd.Stdout, cmd.Stderr = log, log
	server, err := tether.Start(cmd)
	if err != nil {
		return err
	}
	defer server.Stop()
	if err := server.Await(ctx, func() bool { return healthy(ctx, private) }); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-server.Exited
		cancel()
	}()
	return listener.Serve(ctx, idle, nil, func(ctx context.Context, caller net.Conn) { splice(ctx, caller, private) })
}

func (s Server) options() []string {
	if s.Embeds {
		// A text is read in one batch, and one that is longer is refused.
		size := strconv.Itoa(embeddingContext)
		return []string{"--embeddings", "--ctx-size", size, "--batch-size", size, "--ubatch-size", size}
	}
	return []string{"--ctx-size", strconv.Itoa(s.Context), "--jinja", "--no-context-shift"}
}

// splice ends as soon as either side does: a closed connection is how
// llama-server learns to stop writing an answer that nobody reads.
func splice(ctx context.Context, caller net.Conn, socket string) {
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer server.Close()
	defer context.AfterFunc(ctx, func() { _ = caller.Close() })()
	go func() {
		_, _ = io.Copy(server, caller)
		_ = server.Close()
	}()
	_, _ = io.Copy(caller, server)
}
