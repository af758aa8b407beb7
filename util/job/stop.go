package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/job/internal/store"
	"kumi/util/job/internal/tree"
)

// stopPatience leaves a busy machine time beyond the supervisor's own.
const stopPatience = 2 * tree.Patience

func stop(ctx context.Context, cmd *cli.Command) error {
	folder, jobs, named, err := choose(cmd)
	if err != nil {
		return err
	}
	runs, err := folder.All()
	if err != nil {
		return err
	}
	// An earlier job of the same name may have left processes too.
	runs = slices.DeleteFunc(runs, func(run store.Job) bool {
		return !slices.ContainsFunc(jobs, sameName(run)) || !run.Supervised() && (run.State().Is != store.Lost || !named && !cmd.Bool("all"))
	})
	if !named {
		jobs = slices.DeleteFunc(jobs, func(job store.Job) bool { return !slices.ContainsFunc(runs, sameName(job)) })
		if len(jobs) > 1 && !cmd.Bool("all") {
			return exit.Errorf(exit.Usage, "several jobs are running; use --all, or name some of: %s", namesOf(jobs))
		}
		if len(jobs) == 0 {
			term.Warn("no job is running")
		}
	}
	stuck, err := endAll(ctx, runs)
	if err != nil {
		return err
	}
	var all []standing
	for _, job := range jobs {
		now := standingOf(job)
		all = append(all, now)
		if _, err := fmt.Fprintln(cmd.Writer, now.headline()); err != nil {
			return err
		}
		if now.Is != store.Running {
			job.Claim()
			tellSeen(ctx, folder, now)
		}
	}
	tool.SetData(ctx, "jobs", all)
	if len(stuck) > 0 {
		return exit.Errorf(exit.Failed, "some processes did not end, of: %s; they may be another user's, so look with ps", namesOf(stuck))
	}
	return nil
}

func sameName(job store.Job) func(store.Job) bool {
	return func(other store.Job) bool { return other.Name == job.Name }
}

// endAll ends the jobs side by side, and returns those that it could not.
func endAll(ctx context.Context, jobs []store.Job) ([]store.Job, error) {
	ended := make(chan string, len(jobs))
	for _, job := range jobs {
		go func() {
			job.AskToStop()
			job.AwaitSupervisor()
			// What a lost job has left is known only by its environment.
			if job.State().Is != store.Lost || tree.End(func() []tree.Process { return tree.Marked(store.Variable + "=" + job.Mark()) }) {
				ended <- job.Dir
			}
		}()
	}
	for overdue := time.After(stopPatience); len(jobs) > 0; {
		select {
		case dir := <-ended:
			jobs = slices.DeleteFunc(jobs, func(job store.Job) bool { return job.Dir == dir })
		case <-overdue:
			return jobs, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return nil, nil
}
