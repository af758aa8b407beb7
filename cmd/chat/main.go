// Command chat keeps conversations as folders of Markdown, and has llm answer them.
package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/attach"
	"kumi/lib/input"
	"kumi/lib/tool"
)

func main() {
	tool.Suggests(suggesters())
	tool.Main(&cli.Command{
		Name:  "chat",
		Usage: "keep conversations as folders of Markdown",
		Description: tool.Examples(
			"With no command, talk on the terminal. For a command, the conversation is -c, else KUMI_CHAT, else the current one of this terminal.",
			`chat -m sonnet`,
			`chat say "what is a pty?"`,
			`export KUMI_CHAT=$(chat new); git log -5 | chat add user; chat generate --write`,
			`grep -l pty "$(chat path)"/*.md`,
		),
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "conversation", Aliases: []string{"c"}, Usage: "use the conversation `NAME|DIR`"},
			tool.RPCFlag(),
			&cli.BoolFlag{Name: "peek", Usage: "with --rpc, only read and watch, and start no llm", Local: true},
		}, interactiveFlags()...),
		Before: refuseStrayFlags,
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if cmd.Bool("rpc") {
				return serve(ctx, cmd.Bool("peek"))
			}
			return interact(ctx, cmd)
		},
		Commands: []*cli.Command{{
			Name: "new", ArgsUsage: "[NAME]", Usage: "start a conversation, make it current, and print its directory",
			Description: tool.Examples("With no NAME, the time is its name.", `chat new release-notes`),
			Action:      newConversation,
		}, {
			Name: "add", ArgsUsage: "ROLE", Usage: "add stdin as a message",
			Description: tool.Examples("ROLE is system, user, assistant or tool.", `echo "Answer in French." | chat add system`),
			Flags:       []cli.Flag{attach.Flag(), input.NoStdinFlag()},
			Action:      add,
		}, {
			Name: "generate", Aliases: []string{"gen"}, Usage: "stream the model's answer to the conversation",
			Description: tool.Examples("An answer that was not finished is stored as -assistant-cut.md.", `chat generate --write`),
			Flags:       append(answer.Flags(), &cli.BoolFlag{Name: "write", Aliases: []string{"w"}, Usage: "store the answer"}),
			Action:      generate,
		}, {
			Name: "say", ArgsUsage: "[TEXT…]", Usage: "add a message from the user, then generate and store the answer",
			Description: tool.Examples("The message is stdin, the arguments, or both. With no conversation, one is started.", `make 2>&1 | chat say "why does this fail?"`),
			Flags:       append(answer.Flags(), systemFlag(), attach.Flag(), input.NoStdinFlag()),
			Action:      say,
		}, {
			Name: "retry", Usage: "ask for the last answer again",
			Description: tool.Examples("The old answer is set aside once the new one is whole; chat redo brings it back.", `chat retry -m opus`),
			Flags:       answer.Flags(),
			Action:      retry,
		}, {
			Name: "undo", Usage: "set aside the last question and all that came of it",
			Description: tool.Examples("The files move to .undone in the conversation's directory.", `chat undo`),
			Action:      undo,
		}, {
			Name: "redo", Usage: "bring back what undo or retry set aside",
			Description: tool.Examples("What has taken its place is set aside in turn.", `chat retry && chat redo`),
			Action:      redo,
		}, {
			Name: "fork", ArgsUsage: "[NAME]", Usage: "copy the conversation, make the copy current, and print its directory",
			Description: tool.Examples("NAME is the copy's.", `chat fork plan-b`, `chat -c release-notes fork`),
			Action:      fork,
		}, {
			Name: "compact", Usage: "have a summary stand in for all but the last messages",
			Description: tool.Examples("No file is deleted. It also happens by itself near the model's limit.", `chat compact --keep 2`),
			Flags:       append(answerFlags("model", "option", "timeout"), &cli.IntFlag{Name: "keep", Usage: "keep `N` messages, in place of compaction.keep", HideDefault: true}),
			Action:      compact,
		}, {
			Name: "title", ArgsUsage: "[TEXT…]", Usage: "print or set the title",
			Description: tool.Examples("With none set, the first question is the title. An empty TEXT removes it.", `chat title About ptys`),
			Action:      title,
		}, {
			Name: "search", ArgsUsage: "TERM…", Usage: "list the conversations that hold every TERM, in any case",
			Description: tool.Examples("Prints what list does, and an excerpt. Exits 1 if there is none.", `chat search "process group" SIGHUP`),
			Action:      search,
			Metadata:    tool.Offer{Effect: tool.Reads, Private: true, Takes: "term"}.Metadata(),
		}, {
			Name: "list", Usage: "list the conversations, the newest first",
			Description: tool.Examples("Prints name, time, number of messages and title, with tabs between.", `chat list | head`, `chat list --meta workspace="$PWD"`),
			Flags: []cli.Flag{
				&cli.StringSliceFlag{Name: "meta", Usage: "list only those with the value `KEY=VALUE`; with no VALUE, those without KEY"},
				&cli.StringSliceFlag{Name: "show", Usage: "add a column with the value of `KEY`"},
			},
			Action:   list,
			Metadata: tool.Offer{Effect: tool.Reads, Private: true}.Metadata(),
		}, {
			Name: "show", ArgsUsage: "[NAME]", Usage: "print the conversation",
			Description: tool.Examples("With --json, data.messages holds the messages.", `chat show | less`),
			Flags:       []cli.Flag{withReasoningFlag(), answer.RawFlag()},
			Action:      show,
			Metadata:    tool.Offer{Effect: tool.Reads, Private: true, Takes: "name:name! show-reasoning"}.Metadata(),
		}, {
			Name: "export", ArgsUsage: "[NAME]", Usage: "print the conversation as one file, with its attachments",
			Description: tool.Examples("chat import and llm --messages read jsonl.", `chat export --format html >ptys.html`),
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "format", Aliases: []string{"f"}, Value: "markdown", Usage: "write `FORMAT`: markdown, jsonl or html"},
				withReasoningFlag(),
			},
			Action: exportConversation,
		}, {
			Name: "import", ArgsUsage: "[SOURCE] [NAME]", Usage: "make a conversation of a file, a directory or stdin, and print its directory",
			Description: tool.Examples("It reads JSON Lines of messages, OpenAI's messages, simonw's llm logs --json, and a conversation's directory.",
				`chat import ptys.jsonl ptys`, `chat import ~/.local/share/hinata/chat/conversations/1751328000000000000`),
			Flags:  []cli.Flag{&cli.StringFlag{Name: "linked", Usage: "`read|skip` the attachments that are given as a path or a URL"}},
			Action: importConversations,
		}, {
			Name: "rm", ArgsUsage: "NAME…", Usage: "delete conversations for good",
			Description: tool.Examples("It refuses one that is busy, and a directory that is no conversation.", `chat rm plan-b`),
			Action:      remove,
		}, {
			Name: "path", ArgsUsage: "[NAME]", Usage: "print the conversation's directory",
			Description: tool.Examples("Its files may be edited, copied and deleted.", `ls "$(chat path)"`),
			Action:      path,
		}, {
			Name: "use", ArgsUsage: "NAME", Usage: "make a conversation the current one",
			Description: tool.Examples("NAME may be a directory.", `chat use release-notes`),
			Action:      use,
		}, {
			Name: "meta", Usage: "keep values with the conversation",
			Description: tool.Examples("The keys title, model and keep are chat's own.", `chat meta set title "About ptys"`),
			Commands: []*cli.Command{{
				Name: "get", ArgsUsage: "KEY", Usage: "print a value",
				Description: tool.Examples("Exits 1 if there is none.", `chat meta get title`),
				Action:      getMeta,
			}, {
				Name: "set", ArgsUsage: "KEY VALUE", Usage: "keep a value",
				Description: tool.Examples("An empty VALUE removes the key.", `chat meta set ticket 4711`),
				Action:      setMeta,
			}},
		}},
	})
}

func systemFlag() cli.Flag {
	return &cli.StringFlag{Name: "system", Aliases: []string{"s"}, Usage: "use `TEXT` or @FILE as the system prompt from here on"}
}

func withReasoningFlag() cli.Flag {
	return &cli.BoolFlag{Name: "show-reasoning", Usage: "print the model's reasoning too"}
}

func answerFlags(names ...string) []cli.Flag {
	return slices.DeleteFunc(answer.Flags(), func(flag cli.Flag) bool { return !slices.Contains(names, flag.Names()[0]) })
}
