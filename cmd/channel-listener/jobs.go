package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/cmd/channel-listener/internal/channel"
	"kumi/cmd/channel-listener/internal/queue"
	"kumi/cmd/channel-listener/internal/when"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func openWithSettings() (*queue.Queue, *config.Settings, error) {
	settings, err := config.Load()
	if err != nil {
		return nil, nil, err
	}
	q, err := queue.Open()
	return q, settings, err
}

func submit(ctx context.Context, cmd *cli.Command) error {
	job := &queue.Job{Source: queue.FromSubmit, Session: cmd.String("session")}
	words, err := tool.Words(cmd)
	if err != nil {
		return err
	}
	if cmd.IsSet("at") {
		if job.At, err = when.Parse(cmd.String("at"), time.Now()); err != nil {
			return tool.Usagef(cmd, "%v", err)
		}
	}
	prompt := input.Prompt{Words: words, NoStdin: true}
	if words == "-" {
		prompt = input.Prompt{}
	} else if args := cmd.Args().Slice(); args[0] == "-" || args[len(args)-1] == "-" {
		return tool.Usagef(cmd, "give the text, or - for stdin, and not both")
	}
	if job.Text, err = prompt.Read(ctx); err != nil {
		return err
	}
	q, settings, err := openWithSettings()
	if err != nil {
		return err
	}
	if err := q.HasRoom(settings.Channels.MaxQueue); err != nil {
		return err
	}
	if err := q.Add(job, queue.Waiting, ""); err != nil {
		return fmt.Errorf("cannot store the job: %w", err)
	}
	if q.Daemon() == 0 && term.Watched(os.Stderr) { // cron would mail it
		term.Warn(noDaemon)
	}
	tool.SetData(ctx, "id", job.ID)
	_, err = fmt.Fprintln(cmd.Writer, job.ID)
	return err
}

const noDaemon = "no daemon is running, so the job waits; start one with channel-listener run"

// poll calls look until it is satisfied. A watch would hold each file of the folder open on macOS.
func poll(ctx context.Context, look func() (bool, error)) error {
	for pause := time.Millisecond; ; pause = min(pause+pause/4, 200*time.Millisecond) {
		if done, err := look(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

func wait(ctx context.Context, cmd *cli.Command) error {
	q, err := queue.Open()
	if err != nil {
		return err
	}
	id := cmd.Args().First()
	ctx, stop := tool.WithTimeout(ctx, cmd, fmt.Errorf("job %s has not ended after %g s; wait again, or cancel it", id, cmd.Float("timeout")))
	defer stop()
	var job *queue.Job
	var state queue.State
	began, warned := time.Now(), false
	err = poll(ctx, func() (_ bool, err error) {
		if state, err = q.State(id); err == nil && !state.Open() {
			job, state, err = q.Find(id)
		} else if !warned && time.Since(began) > time.Second && q.Daemon() == 0 {
			warned = true
			term.Warn(noDaemon)
		}
		return !state.Open(), err
	})
	tool.SetData(ctx, "state", state)
	if err != nil {
		return err
	}
	tool.SetData(ctx, "conversation", job.Conversation)
	if job.Result != "" {
		if _, err := fmt.Fprintln(cmd.Writer, strings.TrimSuffix(job.Result, "\n")); err != nil {
			return err
		}
	}
	switch state {
	case queue.Done:
		if job.Unsure() {
			term.Warn(unsure)
		}
		return nil
	case queue.Failed:
		return fmt.Errorf("job %s has failed: %s", id, job.Error)
	case queue.Cancelled:
		return fmt.Errorf("job %s was cancelled; channel-listener retry queues it again", id)
	}
	return fmt.Errorf("job %s was set aside: %s", id, job.Error)
}

// forEach goes on after a failure, and reports each.
func forEach(ids []string, do func(id string) error) error {
	var last error
	for _, id := range ids {
		if err := do(id); errors.Is(err, context.Canceled) || exit.Status(err) > exit.Missing {
			return err
		} else if err != nil {
			if last != nil {
				term.Warn("%v", last)
			}
			last = err
		}
	}
	return last
}

func retry(_ context.Context, cmd *cli.Command) error {
	ids := cmd.Args().Slice()
	if cmd.Bool("all") == (len(ids) > 0) {
		return tool.Usagef(cmd, "name the jobs, or give --all")
	}
	q, settings, err := openWithSettings()
	if err != nil {
		return err
	}
	if cmd.Bool("all") {
		if ids, err = idsIn(q, queue.Failed); err != nil {
			return err
		}
	}
	hub := channel.NewHub(settings, slog.New(slog.DiscardHandler))
	defer hub.Close()
	return forEach(ids, func(id string) error {
		if err := q.HasRoom(settings.Channels.MaxQueue); err != nil {
			return err
		}
		err := q.Retry(id, func(job *queue.Job) error {
			if job.Message != nil {
				if admission := hub.Admits(job.Message.Origin); admission.Decision != channel.Run {
					return fmt.Errorf("job %s stays where it is: %s", id, admission.Reason)
				}
			}
			return nil
		})
		if err == nil {
			_, err = fmt.Fprintln(cmd.Writer, id)
		}
		return err
	})
}

func idsIn(q *queue.Queue, state queue.State) (ids []string, _ error) {
	names, err := q.List(state)
	for _, name := range names[state] {
		if id := queue.IDOf(name); id != "" {
			ids = append(ids, id)
		}
	}
	return ids, err
}

func cancel(ctx context.Context, cmd *cli.Command) error {
	q, err := queue.Open()
	if err != nil {
		return err
	}
	// All are told first, or stopping one would start the next.
	ids := cmd.Args().Slice()
	for i := range ids {
		_, _ = q.Cancel(ids[len(ids)-1-i])
	}
	return forEach(ids, func(id string) error {
		var state queue.State
		err := poll(ctx, func() (_ bool, err error) {
			state, err = q.Cancel(id)
			return state != queue.Running, err
		})
		if err == nil && state != queue.Cancelled {
			err = fmt.Errorf("job %s is %s, so it cannot be cancelled", id, state)
		}
		return err
	})
}
