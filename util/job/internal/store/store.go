// Package store keeps jobs as numbered folders.
//
// No pid is stored: one may have been reused, or belong to another sandbox.
// A supervisor shows that it lives by locks, which the system frees at its
// death, and takes the order to stop from a named pipe. A name that is used
// again gets a new folder, so that nobody reads half of one job and half of another.
package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"kumi/lib/dirs"
	"kumi/lib/exit"
	"kumi/lib/files"
)

// Jobs that are over are removed after keepFor, and sooner if they have been reported and keepCount newer ones exist.
const (
	keepFor   = 7 * 24 * time.Hour
	keepCount = 200
)

// Store is the folder of jobs.
type Store string

// Open returns the agent's folder of jobs, or else the user's.
func Open() (Store, error) {
	if dir := os.Getenv("KUMI_JOBS"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Store(dir), err
	}
	dir, err := dirs.State("jobs")
	return Store(dir), err
}

// All returns every job, the oldest first.
func (s Store) All() ([]Job, error) {
	entries, err := os.ReadDir(string(s))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var jobs []Job
	for _, entry := range entries {
		if job, err := Load(filepath.Join(string(s), entry.Name())); err == nil {
			jobs = append(jobs, job)
		}
	}
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Compare(a.number, b.number) })
	return jobs, nil
}

// Current returns the newest job of each name, the oldest first.
func (s Store) Current() ([]Job, error) {
	jobs, err := s.All()
	return slices.DeleteFunc(jobs, Job.replaced), err
}

// InJob reports whether this process belongs to one of the store's jobs.
func (s Store) InJob() bool {
	number, _, _ := strings.Cut(os.Getenv(Variable), "-")
	job, err := Load(filepath.Join(string(s), number))
	return number != "" && err == nil && job.IsOwn()
}

// Handles are what a supervisor holds: a lock until the command's end has been
// told, a lock until its own end, and the pipe on which it is told to stop.
type Handles struct{ Running, Alive, Stop *os.File }

// Close closes this process's copies.
func (h Handles) Close() { _, _, _ = h.Running.Close(), h.Alive.Close(), h.Stop.Close() }

// Create adds a job, which counts as running while the handles are open. With no name, its number is its name.
func (s Store) Create(ctx context.Context, name, command string) (Job, Handles, error) {
	if err := os.MkdirAll(string(s), dirs.DirMode); err != nil {
		return Job{}, Handles{}, fmt.Errorf("%w; set KUMI_JOBS to a folder that you can write", err)
	}
	lock, err := files.Lock(ctx, string(s))
	if err != nil {
		return Job{}, Handles{}, err
	}
	defer lock.Close()
	jobs, err := s.All()
	if err != nil {
		return Job{}, Handles{}, err
	}
	job := Job{Name: name, Command: command, Started: time.Now()}
	taken := map[string]bool{}
	for _, other := range jobs {
		if other.Name == name {
			if err := other.giveUpName(); err != nil {
				return Job{}, Handles{}, err
			}
		}
		job.number, taken[other.Name] = other.number, true
	}
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); {
		job.number++
		if number := strconv.Itoa(job.number); !taken[number] {
			job.Name, job.Dir = cmp.Or(name, number), filepath.Join(string(s), number)
			err = os.Mkdir(job.Dir, dirs.DirMode)
		}
	}
	if err != nil {
		return Job{}, Handles{}, err
	}
	handles, err := job.furnish()
	if err != nil {
		handles.Close()
		return Job{}, Handles{}, errors.Join(err, os.RemoveAll(job.Dir))
	}
	prune(jobs)
	return job, handles, nil
}

func (j Job) giveUpName() error {
	if j.State().Is == Running {
		return exit.Errorf(exit.Usage, "%s is still running; choose another name, or job stop %[1]s", j.Name)
	}
	return j.write(replacedFile, nil)
}

// furnish writes the record last, since that makes the job visible.
func (j Job) furnish() (h Handles, err error) {
	if err = unix.Mkfifo(j.path(stopFile), dirs.FileMode); err != nil {
		return h, &fs.PathError{Op: "mkfifo", Path: j.path(stopFile), Err: err}
	}
	if h.Stop, err = os.OpenFile(j.path(stopFile), os.O_RDWR, 0); err != nil {
		return h, err
	}
	// The job may fill the disk, and its end must be recorded all the same.
	if err = errors.Join(j.write(runningFile, nil), j.write(endFile, bytes.Repeat([]byte(" "), 1<<10))); err != nil {
		return h, err
	}
	if h.Running, err = files.TryLock(j.path(runningFile)); err != nil {
		return h, err
	}
	if h.Alive, err = files.TryLock(j.Dir); err != nil {
		return h, err
	}
	return h, j.save(recordFile, j)
}

func prune(jobs []Job) {
	for i, job := range jobs {
		crowded := len(jobs)-i > keepCount && (job.replaced() || job.Reported())
		if !crowded && time.Since(job.Started) < keepFor || job.Supervised() {
			continue
		}
		if crowded || time.Since(job.State().Ended) > keepFor {
			_ = os.RemoveAll(job.Dir)
		}
	}
}

// WhileCurrent calls do unless the job's name has passed to a newer one, and keeps it from passing meanwhile.
func (s Store) WhileCurrent(ctx context.Context, job Job, do func()) {
	lock, err := files.Lock(ctx, string(s))
	if err != nil {
		return
	}
	defer lock.Close()
	if !job.replaced() {
		do()
	}
}
