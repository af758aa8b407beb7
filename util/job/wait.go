package main

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/job/internal/store"
)

func wait(ctx context.Context, cmd *cli.Command) error {
	timeout, err := timeoutOf(cmd)
	if err != nil {
		return err
	}
	folder, jobs, named, err := choose(cmd)
	if err != nil {
		return err
	}
	one := cmd.Bool("any")
	if named && slices.ContainsFunc(jobs, store.Job.IsOwn) {
		return exit.Errorf(exit.Usage, "a job cannot wait for itself; name the others")
	}
	jobs = slices.DeleteFunc(jobs, func(job store.Job) bool { return job.IsOwn() || (one || !named) && job.Reported() })
	if len(jobs) == 0 && !one {
		term.Warn("%v", errNoneLeft)
	}
	count := len(jobs)
	if one {
		count = 1
	}
	report := newReport(cmd, folder, count)
	defer func() { tool.SetData(ctx, "jobs", report.jobs) }()
	for ends := endsOf(jobs, one); len(jobs) > 0; {
		var job store.Job
		// A job that has ended goes before a timeout that has passed.
		select {
		case job = <-ends:
		default:
			select {
			case job = <-ends:
			case <-timeout:
				return report.giveUp(jobs)
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		jobs = slices.DeleteFunc(jobs, func(other store.Job) bool { return other.Dir == job.Dir })
		first := job.Claim()
		if one && !first {
			continue
		}
		if err := report.add(ctx, standingOf(job), first); err != nil {
			return err
		}
		if one {
			if len(jobs) > 0 {
				term.Warn("still to be reported: %s", namesOf(jobs))
			}
			return report.verdict()
		}
	}
	if one {
		return errNoneLeft
	}
	return report.verdict()
}

var errNoneLeft = exit.Errorf(exit.Failed, "no job is left to wait for; job list shows those that have ended")

// endsOf yields each job as it ends. Those that have ended come first: as given, or by the time of their end.
func endsOf(jobs []store.Job, byTime bool) <-chan store.Job {
	var over []standing
	var running []store.Job
	for _, job := range jobs {
		if now := standingOf(job); now.Is == store.Running {
			running = append(running, job)
		} else {
			over = append(over, now)
		}
	}
	if byTime {
		slices.SortStableFunc(over, func(a, b standing) int { return a.Ended.Compare(b.Ended) })
	}
	ends := make(chan store.Job, len(jobs))
	for _, ended := range over {
		ends <- ended.Job
	}
	for _, job := range running {
		go func() {
			job.AwaitEnd()
			ends <- job
		}()
	}
	return ends
}

// timeoutOf takes seconds, or a number with its unit.
func timeoutOf(cmd *cli.Command) (<-chan time.Time, error) {
	if !cmd.IsSet("timeout") {
		return nil, nil
	}
	seconds, err := strconv.ParseFloat(cmd.String("timeout"), 64)
	if err != nil {
		var limit time.Duration
		limit, err = time.ParseDuration(cmd.String("timeout"))
		seconds = limit.Seconds()
	}
	if err != nil || cmp.Less(seconds, 0) {
		return nil, exit.Errorf(exit.Usage, "%.40q is not a time; give seconds, as in --timeout 60", cmd.String("timeout"))
	}
	return time.After(tool.Seconds(seconds)), nil
}
