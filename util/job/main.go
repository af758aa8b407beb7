// Job runs commands in the background, each with its own log and status.
package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
	"kumi/util/job/internal/supervise"
)

func main() {
	tool.Main(&cli.Command{
		Name: "job", Usage: "run commands in the background, each with its own log and status",
		Description: tool.Examples("A job has no terminal. One argument is shell text; piped stdin or a heredoc reaches the job.",
			`job start -n tests -- 'go vet ./... && go test ./...'`, `job start -- python3 - <train.py`, `job wait tests`),
		Commands: []*cli.Command{{
			Name: "start", Aliases: []string{"run"}, ArgsUsage: "[COMMAND…]", Usage: "start a job",
			Description: tool.Examples("One argument is text for bash; several are a program and its arguments. Piped stdin reaches the job.",
				`job start -n server -- npm run dev`, `job start -- 'make && make test'`, `job start -- python3 - <train.py`),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "name", Aliases: []string{"n"}, Usage: "call it `NAME`, in place of a number"},
				&cli.BoolFlag{Name: "no-stdin", Usage: "leave stdin alone, as in a while read loop"},
			},
			StopOnNthArg: new(1), Action: start,
		}, {
			Name: "wait", ArgsUsage: "[NAME…]", Usage: "wait for jobs; print each one's status and the end of its log",
			Description: tool.Examples("With no NAME, all that are not yet reported. It exits 0 only if they all did, and else as the first that failed.",
				`job wait`, `job wait --timeout 60 tests`, `job wait --any`),
			Flags: append(choosingFlags(),
				&cli.BoolFlag{Name: "any", Usage: "report the next one to end"},
				&cli.StringFlag{Name: "timeout", Aliases: []string{"t"}, Usage: "give up after `S` seconds, and leave the jobs running"},
			),
			Action: wait,
		}, {
			Name: "list", Aliases: []string{"ls", "status"}, ArgsUsage: "[NAME…]", Usage: "print each job's state",
			Description: tool.Examples("Each line is a name, a state, a time and a command, with tabs between them.", `job list`),
			Flags:       choosingFlags(), Action: list,
		}, {
			Name: "log", Aliases: []string{"logs"}, ArgsUsage: "[NAME]", Usage: "print a job's output so far",
			Description: tool.Examples("Past 12 MB, a log keeps its head and its tail.", `job log --tail 20 server`, `job log tests | grep FAIL`),
			Flags: []cli.Flag{
				&cli.IntFlag{Name: "tail", Aliases: []string{"n"}, Usage: "print only the last `N` lines", HideDefault: true, Validator: tool.Positive[int]},
				&cli.BoolFlag{Name: "follow", Aliases: []string{"f"}, Usage: "go on printing until the job ends"},
			},
			Action: printLog,
		}, {
			Name: "stop", Aliases: []string{"kill"}, ArgsUsage: "[NAME…]", Usage: "end jobs and every process that they started",
			Description: tool.Examples("SIGKILL follows SIGTERM after two seconds.", `job stop server`, `job stop --all`),
			Flags:       []cli.Flag{hiddenName(), &cli.BoolFlag{Name: "all", Usage: "end every job"}}, Action: stop,
		}, {
			Name: supervise.Command, ArgsUsage: "DIR", Hidden: true,
			Action: func(ctx context.Context, cmd *cli.Command) error { return supervise.Run(ctx, cmd.Args().First()) },
		}},
	})
}

// hiddenName takes the -n NAME that start has taught.
func hiddenName() cli.Flag {
	return &cli.StringSliceFlag{Name: "name", Aliases: []string{"n"}, Hidden: true}
}

// choosingFlags also take the --all that stop has taught, where all is the default.
func choosingFlags() []cli.Flag {
	return []cli.Flag{hiddenName(), &cli.BoolFlag{Name: "all", Hidden: true}}
}
