package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/wire"
)

// The files of a job, beside its log.
const (
	recordFile   = "job.json"
	endFile      = "end.json"
	runningFile  = "running"
	stopFile     = "stop"
	reportedFile = "reported"
	replacedFile = "replaced"
)

// Variable is set, to the job's Mark, for all of a job's processes.
const Variable = "KUMI_JOB"

// Job is one run of a command.
type Job struct {
	Name string `json:"name"`
	// Command is one short line, for display.
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Dir     string    `json:"-"`
	number  int
}

// What a job can be.
const (
	Running = "running"
	Exited  = "exited"
	Stopped = "stopped"
	Lost    = "lost"
)

// State is how a job stands.
type State struct {
	Is string `json:"state"`
	// Status is the command's, or 128 and the signal that ended it.
	Status *int      `json:"status,omitzero"`
	Ended  time.Time `json:"ended,omitzero"`
	// Leftovers means that processes which the command started still run.
	Leftovers bool `json:"leftovers,omitzero"`
	// LogError says why the log lacks its end.
	LogError string `json:"log_error,omitzero"`
}

// Load reads the job in a folder.
func Load(dir string) (job Job, err error) {
	job.Dir = dir
	if job.number, err = strconv.Atoi(filepath.Base(dir)); err != nil {
		return job, err
	}
	err = job.load(recordFile, &job)
	return job, err
}

func (j Job) path(name string) string { return filepath.Join(j.Dir, name) }

// save needs no rename: half of a file does not decode, and so counts as none.
func (j Job) save(name string, value any) error {
	content, err := wire.Encode(value)
	if err != nil {
		return err
	}
	return j.write(name, content)
}

// write does not truncate, so that the room which a file has stays its own.
func (j Job) write(name string, content []byte) error {
	file, err := os.OpenFile(j.path(name), os.O_WRONLY|os.O_CREATE, dirs.FileMode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

func (j Job) load(name string, value any) error {
	content, err := os.ReadFile(j.path(name))
	if err != nil {
		return err
	}
	return wire.Decode(content, value)
}

// Mark tells this job from every other.
func (j Job) Mark() string { return fmt.Sprintf("%d-%d", j.number, j.Started.UnixNano()) }

// IsOwn reports whether this process belongs to the job.
func (j Job) IsOwn() bool { return j.Mark() == os.Getenv(Variable) }

// State looks at the lock before the record of the end, which is written while the lock is held.
func (j Job) State() State {
	if locked(j.path(runningFile), unix.LOCK_NB) {
		return State{Is: Running}
	}
	var state State
	if j.load(endFile, &state) != nil || state.Status == nil {
		return State{Is: Lost}
	}
	state.Leftovers = state.Leftovers && j.Supervised()
	return state
}

// End records how the command ended.
func (j Job) End(state State) error { return j.save(endFile, state) }

// Supervised reports whether the supervisor lives, as it does while any of the job's processes do.
func (j Job) Supervised() bool { return locked(j.Dir, unix.LOCK_NB) }

// AwaitEnd blocks, at no cost, until the job is no longer running.
func (j Job) AwaitEnd() { locked(j.path(runningFile), 0) }

// AwaitSupervisor blocks until the supervisor is gone.
func (j Job) AwaitSupervisor() { locked(j.Dir, 0) }

// locked asks for a shared lock, so that one who looks is never taken for a supervisor.
func locked(path string, flags int) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	for {
		if err := unix.Flock(int(file.Fd()), unix.LOCK_SH|flags); !errors.Is(err, unix.EINTR) {
			return errors.Is(err, unix.EWOULDBLOCK)
		}
	}
}

// AskToStop tells the supervisor, if there is one, to end the job's processes.
func (j Job) AskToStop() {
	if pipe, err := unix.Open(j.path(stopFile), unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		_, _ = unix.Write(pipe, []byte{'\n'})
		_ = unix.Close(pipe)
	}
}

// Reported says whether wait or stop has shown the job's end.
func (j Job) Reported() bool { return j.has(reportedFile) }

// replaced says whether a newer job has the name.
func (j Job) replaced() bool { return j.has(replacedFile) }

func (j Job) has(name string) bool {
	_, err := os.Lstat(j.path(name))
	return err == nil
}

// Claim marks the job as reported. Of several callers, one is the first.
func (j Job) Claim() (first bool) {
	file, err := os.OpenFile(j.path(reportedFile), os.O_CREATE|os.O_EXCL, dirs.FileMode)
	_ = file.Close()
	return !errors.Is(err, fs.ErrExist)
}

// Unclaim takes Claim back, where the report could not be printed.
func (j Job) Unclaim() { _ = os.Remove(j.path(reportedFile)) }
