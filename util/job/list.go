package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/job/internal/store"
	"kumi/util/job/internal/supervise"
)

// standing is a job and its state at one moment, and an item of --json's jobs.
type standing struct {
	store.Job
	store.State
	Log string `json:"log,omitzero"`
}

func standingOf(job store.Job) standing { return standing{Job: job, State: job.State()} }

func (s standing) word() string {
	if s.Is == store.Exited {
		return fmt.Sprintf("exit %d", *s.Status)
	}
	return s.Is
}

func (s standing) took() string {
	if s.Is == store.Lost {
		return "-"
	}
	took := cmp.Or(s.Ended, time.Now()).Sub(s.Started)
	if took < 10*time.Second {
		return fmt.Sprintf("%.1fs", max(0, took.Seconds()))
	}
	return took.Round(time.Second).String()
}

func (s standing) headline() string {
	if s.Is == store.Lost {
		return fmt.Sprintf("job %s: lost; its supervisor was killed, so the outcome is unknown", s.Name)
	}
	line := fmt.Sprintf("job %s: %s after %s", s.Name, s.word(), s.took())
	if s.Leftovers {
		line += fmt.Sprintf("; it left processes running, which job stop %s ends", s.Name)
	}
	if s.LogError != "" {
		line += "; the log lacks its end: " + s.LogError
	}
	return line
}

func list(ctx context.Context, cmd *cli.Command) error {
	_, jobs, _, err := choose(cmd)
	if err != nil {
		return err
	}
	if len(jobs) == 0 {
		term.Warn("there are no jobs")
	}
	var all []standing
	for _, job := range jobs {
		now := standingOf(job)
		all = append(all, now)
		word := now.word()
		if now.Leftovers {
			word += ", left processes"
		}
		if _, err := fmt.Fprintf(cmd.Writer, "%s\t%s\t%s\t%s\n", job.Name, word, now.took(), job.Command); err != nil {
			return err
		}
	}
	tool.SetData(ctx, "jobs", all)
	return nil
}

// tellSeen spares the model the news of an end that it has just been shown.
// What is printed inside a job goes to a log, and so has not been shown.
func tellSeen(ctx context.Context, folder store.Store, ended standing) {
	if term.InAgent() && !folder.InJob() {
		folder.WhileCurrent(context.WithoutCancel(ctx), ended.Job, func() {
			supervise.Tell(ended.Job, cmp.Or(ended.Status, new(supervise.LostStatus)), true)
		})
	}
}
