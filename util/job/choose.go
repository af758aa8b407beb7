package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/util/job/internal/store"
)

// tidyName takes bash's %1, and a name of several words.
func tidyName(name string) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(name, "%")), "-")
}

// choose returns the jobs that the command line names, or with named false, all of them.
func choose(cmd *cli.Command) (folder store.Store, jobs []store.Job, named bool, err error) {
	if folder, err = store.Open(); err != nil {
		return "", nil, false, err
	}
	all, err := folder.Current()
	words := append(cmd.StringSlice("name"), cmd.Args().Slice()...)
	if err != nil || len(words) == 0 {
		return folder, all, false, err
	}
	for _, name := range strings.Split(strings.Join(words, ","), ",") {
		isIt := func(job store.Job) bool { return job.Name == tidyName(name) }
		at := slices.IndexFunc(all, isIt)
		switch {
		case at < 0 && len(all) == 0:
			return "", nil, true, exit.Errorf(exit.Usage, "there is no job %.80q, or any other; start one with job start -- COMMAND", name)
		case at < 0:
			return "", nil, true, exit.Errorf(exit.Usage, "there is no job %.80q; use one of: %s", name, namesOf(all))
		case !slices.ContainsFunc(jobs, isIt):
			jobs = append(jobs, all[at])
		}
	}
	return folder, jobs, true, nil
}

// namesOf lists the newest jobs.
func namesOf(jobs []store.Job) string {
	const most = 20
	var names []string
	if len(jobs) > most {
		names, jobs = []string{"…"}, jobs[len(jobs)-most:]
	}
	for _, job := range jobs {
		names = append(names, job.Name)
	}
	return strings.Join(names, " ")
}
