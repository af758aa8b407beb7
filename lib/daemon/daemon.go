// Package daemon manages the few processes that outlive their caller.
//
// The caller makes the socket and hands it to the new process, so there is no
// waiting for it to be ready: connections queue until it accepts them. Each
// daemon holds a lock on a small record, so a record that can be locked is
// stale, and a pid is never signalled after its process has gone.
package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/process"
	"kumi/lib/version"
	"kumi/lib/wire"
)

// stopGrace is how long a daemon may take to clean up before it is killed.
const stopGrace = 10 * time.Second

// Errors that callers word for their users.
var (
	ErrNotRunning   = errors.New("not running")
	ErrOtherVersion = errors.New("started by another version of kumi")
)

// Daemon names one process.
type Daemon struct {
	// Kind is a short word, such as "shell".
	Kind string `json:"kind"`
	// Name tells apart those of one kind, and may be any text.
	Name string `json:"name"`
	// Dir is its runtime folder, where that may not be the caller's own.
	Dir string `json:"-"`
}

func (d Daemon) dir() (string, error) {
	if d.Dir != "" {
		return private(d.Dir)
	}
	return RuntimeDir()
}

// Record describes a running daemon.
type Record struct {
	Daemon
	PID     int       `json:"pid"`
	Version string    `json:"version"`
	Started time.Time `json:"started"`
}

// Path returns a short path in the runtime folder that belongs to d. The
// suffixes ".sock" and ".json" are taken by its socket and its record.
func (d Daemon) Path(suffix string) (string, error) {
	dir, err := d.dir()
	digest := sha256.Sum256([]byte(d.Name))
	return filepath.Join(dir, fmt.Sprintf("%s-%x%s", d.Kind, digest[:8], suffix)), err
}

// Dial connects to d. If it is not running, Dial starts it with start, whose
// program must call Inherit; with a nil start, it returns ErrNotRunning.
//
// The new process has its own session and none of the caller's descriptors.
// Unless start says otherwise, it runs in / with its streams on /dev/null.
func (d Daemon) Dial(ctx context.Context, start *exec.Cmd) (net.Conn, error) {
	base, err := d.Path("")
	if err != nil {
		return nil, err
	}
	lock, err := files.Lock(ctx, filepath.Dir(base))
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	record, err := readRecord(base + ".json")
	if err == nil && record.Version != version.Number {
		return nil, ErrOtherVersion
	}
	if err == nil {
		// This fails if the daemon has withdrawn its socket and is on its way out.
		if conn, err := net.Dial("unix", base+".sock"); err == nil {
			return conn, nil
		}
	}
	if start == nil {
		return nil, ErrNotRunning
	}
	removeFiles(base)
	conn, err := d.launch(base, start)
	if err != nil {
		removeFiles(base)
	}
	return conn, err
}

// DialAny connects to d if it is running, of whatever version.
func (d Daemon) DialAny() (net.Conn, error) {
	path, err := d.Path(".sock")
	if err != nil {
		return nil, err
	}
	conn, err := net.Dial("unix", path)
	if err != nil {
		return nil, ErrNotRunning
	}
	return conn, nil
}

func removeFiles(base string) {
	_ = os.Remove(base + ".sock")
	_ = os.Remove(base + ".json")
}

func (d Daemon) launch(base string, cmd *exec.Cmd) (net.Conn, error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: base + ".sock", Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	if err := os.WriteFile(base+".json", nil, dirs.FileMode); err != nil {
		return nil, err
	}
	held, err := files.Lock(context.Background(), base+".json")
	if err != nil {
		return nil, err
	}
	defer held.Close()

	process.KeepDescriptors() // the daemon would hold them for hours
	cmd.ExtraFiles = []*os.File{socket, held}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cmd.Dir == "" {
		cmd.Dir = "/"
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() { _ = cmd.Wait() }()
	record, err := wire.Encode(Record{d, cmd.Process.Pid, version.Number, time.Now()})
	if err == nil {
		err = os.WriteFile(base+".json", record, dirs.FileMode)
	}
	if err != nil {
		_ = cmd.Process.Kill()
		return nil, err
	}
	return net.Dial("unix", base+".sock")
}

// readRecord needs the runtime folder's lock, or its own probe could pass for a daemon.
func readRecord(path string) (Record, error) {
	var record Record
	stale, err := files.TryLock(path)
	if err == nil {
		_ = stale.Close()
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return record, ErrNotRunning
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) { // it has just ended
		return record, ErrNotRunning
	} else if err != nil {
		return record, err
	}
	return record, wire.Decode(content, &record)
}

// List returns the running daemons of one kind.
func List(ctx context.Context, kind string) ([]Record, error) {
	dir, err := Daemon{Kind: kind}.dir()
	if err != nil {
		return nil, err
	}
	lock, err := files.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	names, err := lock.Readdirnames(0)
	var running []Record
	for _, name := range names {
		if strings.HasPrefix(name, kind+"-") && strings.HasSuffix(name, ".json") {
			if record, err := readRecord(filepath.Join(dir, name)); err == nil {
				running = append(running, record)
			}
		}
	}
	return running, err
}

func (d Daemon) record(ctx context.Context) (Record, error) {
	path, err := d.Path(".json")
	if err != nil {
		return Record{}, err
	}
	lock, err := files.Lock(ctx, filepath.Dir(path))
	if err != nil {
		return Record{}, err
	}
	defer lock.Close()
	return readRecord(path)
}

// Stop ends d, of whatever version, and waits until it has gone.
func (d Daemon) Stop(ctx context.Context) error {
	running, err := d.record(ctx)
	if err != nil {
		return err
	}
	_ = syscall.Kill(running.PID, syscall.SIGTERM)
	for deadline := time.Now().Add(stopGrace); ; time.Sleep(5 * time.Millisecond) {
		now, err := d.record(ctx)
		switch {
		case errors.Is(err, ErrNotRunning), err == nil && now.PID != running.PID:
			return nil
		case err != nil:
			return err
		case time.Now().After(deadline):
			return syscall.Kill(running.PID, syscall.SIGKILL)
		}
	}
}
