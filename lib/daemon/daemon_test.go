package daemon_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"kumi/lib/daemon"
	"kumi/lib/exit"
	"kumi/lib/version"
)

// TestMain doubles as a daemon that tells each caller its pid. It is busy while the file BUSY exists.
func TestMain(m *testing.M) {
	idle, err := time.ParseDuration(os.Getenv("TEST_DAEMON_IDLE"))
	if err != nil {
		os.Exit(m.Run())
	}
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	server, err := daemon.Inherit()
	if err != nil {
		os.Exit(exit.Status(err))
	}
	busy := func() bool {
		_, err := os.Stat(os.Getenv("BUSY"))
		return err == nil
	}
	_ = server.Serve(ctx, idle, busy, func(_ context.Context, conn net.Conn) { _, _ = fmt.Fprint(conn, os.Getpid()) })
	server.Close()
}

func setup(t *testing.T) (daemon.Daemon, string) {
	t.Helper()
	// The path of t.TempDir can be too long for a socket.
	base, err := os.MkdirTemp("/tmp", "daemon")
	must(t, err)
	t.Setenv("XDG_RUNTIME_DIR", base)
	t.Setenv("BUSY", filepath.Join(base, "busy"))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	d := daemon.Daemon{Kind: "test", Name: "a/" + strings.Repeat("long name ", 30)}
	t.Cleanup(func() {
		_ = d.Stop(context.Background())
		_ = os.RemoveAll(base)
	})
	return d, filepath.Join(base, "kumi")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(idle string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), "TEST_DAEMON_IDLE="+idle)
	return cmd
}

func pidOf(t *testing.T, d daemon.Daemon, idle string) (pid int) {
	t.Helper()
	conn, err := d.Dial(t.Context(), command(idle))
	if err == nil {
		defer conn.Close()
		_, err = fmt.Fscan(conn, &pid)
	}
	if err != nil {
		t.Error(err)
	}
	return pid
}

func awaitExit(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); syscall.Kill(pid, 0) == nil; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d is still there", pid)
		}
	}
}

func wantNoFiles(t *testing.T, dir string) {
	t.Helper()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("files are left: %v", left)
	}
}

func TestCallersAtOnceShareOneDaemon(t *testing.T) {
	d, dir := setup(t)
	if _, err := d.Dial(t.Context(), nil); !errors.Is(err, daemon.ErrNotRunning) {
		t.Fatalf("before the start: %v", err)
	}
	pids := make([]int, 8)
	var callers sync.WaitGroup
	for i := range pids {
		callers.Go(func() { pids[i] = pidOf(t, d, "1m") })
	}
	callers.Wait()
	running, err := daemon.List(t.Context(), d.Kind)
	must(t, err)
	if slices.Min(pids) != slices.Max(pids) || len(running) != 1 || running[0].PID != pids[0] || running[0].Daemon != d {
		t.Fatalf("callers reached %v, and the list is %v", pids, running)
	}
	must(t, d.Stop(t.Context()))
	wantNoFiles(t, dir)
	awaitExit(t, pids[0])
	if err := d.Stop(t.Context()); !errors.Is(err, daemon.ErrNotRunning) {
		t.Errorf("a second stop: %v", err)
	}
}

func TestKilledDaemonIsReplaced(t *testing.T) {
	d, _ := setup(t)
	first := pidOf(t, d, "1m")
	if first == 0 {
		t.FailNow()
	}
	must(t, syscall.Kill(first, syscall.SIGKILL))
	awaitExit(t, first)
	if running, _ := daemon.List(t.Context(), d.Kind); len(running) > 0 {
		t.Errorf("still listed: %v", running)
	}
	if pidOf(t, d, "1m") == first {
		t.Error("no new daemon was started")
	}
}

func TestIdleDaemonLeavesUnlessBusy(t *testing.T) {
	d, dir := setup(t)
	must(t, os.WriteFile(os.Getenv("BUSY"), nil, 0o600))
	pid := pidOf(t, d, "20ms")
	time.Sleep(200 * time.Millisecond)
	if pidOf(t, d, "20ms") != pid {
		t.Error("a busy daemon left")
	}
	must(t, os.Remove(os.Getenv("BUSY")))
	awaitExit(t, pid)
	wantNoFiles(t, dir)
}

func TestNoCallerIsLostToALeavingDaemon(t *testing.T) {
	d, _ := setup(t)
	daemons := map[int]bool{}
	for i := range 120 {
		daemons[pidOf(t, d, "4ms")] = true
		time.Sleep(time.Duration(i) * 100 * time.Microsecond)
	}
	if len(daemons) < 2 {
		t.Error("no daemon ever left")
	}
}

func TestUnreachableDaemonLeavesThoughBusy(t *testing.T) {
	d, dir := setup(t)
	must(t, os.WriteFile(os.Getenv("BUSY"), nil, 0o600))
	pid := pidOf(t, d, "100ms")
	must(t, os.RemoveAll(dir))
	awaitExit(t, pid)
}

func TestOtherVersionIsRefusedButCanBeStopped(t *testing.T) {
	d, _ := setup(t)
	pidOf(t, d, "1m")
	defer func(number string) { version.Number = number }(version.Number)
	version.Number = "next"
	if _, err := d.Dial(t.Context(), command("1m")); !errors.Is(err, daemon.ErrOtherVersion) {
		t.Errorf("got %v", err)
	}
	must(t, d.Stop(t.Context()))
}

func TestDaemonHoldsNoDescriptorOfItsCaller(t *testing.T) {
	d, _ := setup(t)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	inheritable, err := syscall.Dup(int(writer.Fd()))
	must(t, err)
	pidOf(t, d, "1m")
	must(t, errors.Join(writer.Close(), syscall.Close(inheritable), reader.SetReadDeadline(time.Now().Add(10*time.Second))))
	if _, err := reader.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("the pipe is still open: %v", err)
	}
}

func TestFailedStartLeavesNothing(t *testing.T) {
	d, dir := setup(t)
	if _, err := d.Dial(t.Context(), exec.Command(filepath.Join(dir, "missing"))); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	wantNoFiles(t, dir)
}

func TestDaemonStartedByHandRefuses(t *testing.T) {
	cmd := command("1m")
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != exit.Usage {
		t.Errorf("got %v", cmd.ProcessState)
	}
}

func TestRuntimeFolderMustBePrivate(t *testing.T) {
	_, dir := setup(t)
	must(t, errors.Join(os.Mkdir(dir, 0o700), os.Chmod(dir, 0o755)))
	if _, err := daemon.RuntimeDir(); exit.Status(err) != exit.Config {
		t.Errorf("got %v", err)
	}
}

func TestLongRuntimeFolderStillGivesShortPaths(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	path, err := daemon.Daemon{Kind: "test"}.Path(".sock")
	must(t, err)
	must(t, os.Remove(filepath.Dir(path)))
	if len(path) >= 104 {
		t.Errorf("%s is too long for macOS", path)
	}
}
