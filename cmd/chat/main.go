// Command chat keeps conversations as folders of Markdown, and has llm answer them.
package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/input"
	"kumi/lib/tool"
)

func main() {
	tool.Main(&cli.Command{
		Name:  "chat",
		Usage: "keep conversations as folders of Markdown",
		Description: tool.Examples(
			"The conversation is -c, else KUMI_CHAT, else the current one of this terminal.",
			`chat say "what is a pty?"`,
			`export KUMI_CHAT=$(chat new); git log -5 | chat add user; chat generate --write`,
			`grep -l pty "$(chat path)"/*.md`,
		),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "conversation", Aliases: []string{"c"}, Usage: "use the conversation `NAME|DIR`"},
			tool.RPCFlag(),
		},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if cmd.Bool("rpc") {
				return serve(ctx)
			}
			return tool.NoCommand(cmd)
		},
		Commands: []*cli.Command{{
			Name: "new", ArgsUsage: "[NAME]", Usage: "start a conversation, make it current, and print its directory",
			Description: tool.Examples("With no NAME, the time is its name.", `chat new release-notes`),
			Action:      newConversation,
		}, {
			Name: "add", ArgsUsage: "ROLE", Usage: "add stdin as a message",
			Description: tool.Examples("ROLE is system, user, assistant or tool.", `echo "Answer in French." | chat add system`),
			Action:      add,
		}, {
			Name: "generate", Aliases: []string{"gen"}, Usage: "stream the model's answer to the conversation",
			Description: tool.Examples("An answer that was not finished is stored as -assistant-cut.md.", `chat generate --write`),
			Flags:       append(answer.Flags(), &cli.BoolFlag{Name: "write", Aliases: []string{"w"}, Usage: "store the answer"}),
			Action:      generate,
		}, {
			Name: "say", ArgsUsage: "[TEXT…]", Usage: "add a message from the user, then generate and store the answer",
			Description: tool.Examples("The message is stdin, the arguments, or both. With no conversation, one is started.", `make 2>&1 | chat say "why does this fail?"`),
			Flags:       append(answer.Flags(), input.NoStdinFlag()),
			Action:      say,
		}, {
			Name: "list", Usage: "list the conversations, the newest first",
			Description: tool.Examples("Prints name, time, number of messages and title, with tabs between.", `chat list | head`),
			Action:      list,
		}, {
			Name: "show", ArgsUsage: "[NAME]", Usage: "print the conversation",
			Description: tool.Examples("With --json, data.messages holds the messages.", `chat show | less`),
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "show-reasoning", Usage: "print the model's reasoning too"}},
			Action:      show,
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
			Description: tool.Examples("The keys title and model are chat's own.", `chat meta set title "About ptys"`),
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
