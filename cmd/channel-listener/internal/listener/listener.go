// Package listener is the daemon: it takes in messages and files, and works off the queue.
//
// One goroutine has the schedule, and learns of the queue's changes from the
// folders themselves. Each running job has a goroutine that alone writes to its file.
package listener

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"kumi/cmd/channel-listener/internal/agents"
	"kumi/cmd/channel-listener/internal/channel"
	"kumi/cmd/channel-listener/internal/queue"
	"kumi/cmd/channel-listener/internal/schedule"
	"kumi/cmd/channel-listener/internal/spool"
	"kumi/lib/config"
	"kumi/lib/tool"
)

// Options are those of the command line.
type Options struct {
	// Session, if set, is the conversation of every job.
	Session, Mode, Exec string
	// Workspace is always set. Unless it was Chosen, a conversation that a user names keeps its own.
	Workspace string
	Chosen    bool
	Jobs      int
	Spool     *spool.Spool
}

type listener struct {
	Options
	settings *config.Settings
	log      *slog.Logger
	queue    *queue.Queue
	ledger   *queue.Ledger
	hub      *channel.Hub
	agents   *agents.Pool
	room     *room
	// stopping is closed at the signal to stop.
	stopping <-chan struct{}
	added    chan addition
	ended    chan ending
	helpers  sync.WaitGroup

	// These belong to the goroutine that has the schedule.
	schedule    *schedule.Schedule
	running     map[string]context.CancelCauseFunc
	sincePruned int
	pruned      time.Time
}

// Run works until ctx ends, and then until each running job has ended or is parked.
func Run(ctx context.Context, q *queue.Queue, settings *config.Settings, options Options, log *slog.Logger) error {
	if err := q.Own(); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch the queue: %w; raise the system's limit on watches", err)
	}
	defer watcher.Close()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	l := &listener{
		Options: options, settings: settings, log: log, queue: q, ledger: q.Ledger(), stopping: ctx.Done(),
		agents: agents.NewPool(log, options.Jobs, tool.Seconds(settings.Channels.Idle)), room: newRoom(settings.Channels.MaxQueue, log),
		added: make(chan addition), ended: make(chan ending), schedule: schedule.New(options.Jobs), running: map[string]context.CancelCauseFunc{},
	}
	if err := l.recoverRunning(); err != nil {
		return err
	}
	for _, folder := range []string{q.Folder(queue.Waiting), q.Stopping()} {
		if err := watcher.Add(folder); err != nil {
			return fmt.Errorf("cannot watch %s: %w; raise the system's limit on watches", folder, err)
		}
	}
	if err := l.rescan(); err != nil {
		return err
	}
	l.room.set(l.schedule.Len())
	log.Info("started", "queue", q.Dir, "waiting", l.schedule.Len(), "jobs", options.Jobs, "workspace", options.Workspace)

	// The turns that are finishing still need the hub, for replies and verdicts.
	lasting, endHub := context.WithCancel(context.WithoutCancel(ctx))
	l.hub = channel.NewHub(settings, log)
	source := func(ctx context.Context, take func(context.Context) error) {
		l.helpers.Go(func() {
			if err := take(ctx); err != nil && ctx.Err() == nil {
				stop(failure{err})
			}
		})
	}
	source(lasting, l.listen)
	if options.Spool != nil {
		source(ctx, l.watchSpool)
	}
	l.dispatch(ctx, stop, watcher)
	endHub()
	l.helpers.Go(l.agents.Close)
	l.helpers.Wait()
	l.hub.Close()
	log.Info("stopped")
	if cause, failed := context.Cause(ctx).(failure); failed { //nolint:errorlint // it is never wrapped
		return cause.error
	}
	return nil
}

// failure is why the daemon stops, where that is no signal.
type failure struct{ error }

// recoverRunning sends the jobs that the last daemon left running back to wait, at the head of their lines.
func (l *listener) recoverRunning() error {
	names, err := l.queue.List(queue.Running)
	if err != nil {
		return err
	}
	for _, name := range names[queue.Running] {
		job, err := l.read(queue.Running, name)
		if err != nil {
			return err
		}
		if job == nil {
			continue
		}
		l.queue.ForgetUnsent(job)
		job.Started, job.Interruptions = true, job.Interruptions+1
		if err := l.queue.Save(job); err != nil {
			return err
		}
		state, err := l.queue.Leave(job.ID, queue.Waiting)
		if err != nil {
			return err
		}
		l.log.Info("a job was interrupted", "job", job.ID, "times", job.Interruptions, "state", state)
	}
	return nil
}
