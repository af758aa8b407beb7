// Command channel-listener has the agent answer chat messages and do queued jobs.
package main

import (
	"github.com/urfave/cli/v3"

	"kumi/cmd/channel-listener/internal/queue"
	"kumi/lib/config"
	"kumi/lib/tool"
)

const unsure = "a reply may not have reached the chat"

func main() {
	tool.Main(&cli.Command{
		Name: "channel-listener", Usage: "have the agent answer chat messages and do queued jobs",
		Description: tool.Examples("run is the daemon. The other commands work on its queue, whether it is up or not.",
			`channel-listener run --workspace ~/bot`, `id=$(channel-listener submit "sum up today's commits")`, `channel-listener wait "$id"`),
		Commands: []*cli.Command{{
			Name: "run", Usage: "listen to the channels in mcp.json, and work off the queue",
			Description: tool.Examples("It stays in the foreground, and logs to stderr. A sender must be listed in channels.allow.",
				`channel-listener run --workspace ~/bot`, `channel-listener run --mode auto --spool ~/inbox -j 2`, `channel-listener run --exec 'jq -r .text | llm'`),
			Flags: []cli.Flag{
				sessionFlag("run every job in the conversation `NAME`"),
				&cli.StringFlag{Name: "mode", Usage: "work in `MODE`: read, ask, auto or yolo", Validator: config.CheckMode},
				&cli.BoolFlag{Name: "yolo", Usage: "run every command at once, unconfined"},
				&cli.StringFlag{Name: "workspace", Usage: "work in `DIR` (default: the repository, else here)", Validator: tool.NotEmpty},
				&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Value: 4, Usage: "work in up to `N` conversations at once", Validator: tool.Positive[int]},
				&cli.StringFlag{Name: "spool", Usage: "make a job of each file that is dropped into `DIR`, and remove the file", Validator: tool.NotEmpty},
				&cli.StringFlag{Name: "exec", Usage: "hand each job to `COMMAND`, as JSON on its stdin, instead of the agent", Validator: tool.NotEmpty},
			},
			Action: run,
		}, {
			Name: "submit", ArgsUsage: "TEXT…", Usage: "queue a job, and print its id",
			Description: tool.Examples("With - for TEXT, stdin is the job. It has nobody to ask for approval.",
				`channel-listener submit "run the tests"`, `git log -20 | channel-listener submit --session notes -`, `channel-listener submit --at 17:30 "sum up the day"`),
			Flags: []cli.Flag{
				sessionFlag("run it in the conversation `NAME` (default: one of its own)"),
				&cli.StringFlag{Name: "at", Usage: "run it at `TIME`: 90m, 2d, 17:30, a date and time, or RFC 3339"},
			},
			Action: submit,
		}, {
			Name: "status", ArgsUsage: "[ID…]", Usage: "list the jobs that have not ended well, or those that are named",
			Description: tool.Examples("Each line is an id, a state, a conversation, a note and the start of the text, with tabs between them.",
				`channel-listener status`, `channel-listener status --all --json`),
			Flags: []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "list done and cancelled jobs too"}}, Action: status,
		}, {
			Name: "wait", ArgsUsage: "ID", Usage: "wait for a job, and print its result",
			Description: tool.Examples("It exits 0 only if the whole job was done.", `channel-listener wait "$(channel-listener submit "run the tests")"`),
			Flags:       []cli.Flag{tool.TimeoutFlag("give up after `S` seconds, and leave the job as it is")}, Action: wait,
		}, {
			Name: "retry", ArgsUsage: "[ID…]", Usage: "queue again jobs that failed, were cancelled or were set aside",
			Description: tool.Examples("A turn that had begun goes on from where it was.", `channel-listener retry "$id"`, `channel-listener retry --all`),
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "retry every job that has failed"}}, Action: retry,
		}, {
			Name: "cancel", ArgsUsage: "ID…", Usage: "cancel jobs, and stop those that are running",
			Description: tool.Examples("It also clears away one that has failed or was set aside.", `channel-listener cancel "$id"`),
			Action:      cancel,
		}},
	})
}

func sessionFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "session", Usage: usage, Validator: queue.CheckSession}
}
