// Memory keeps short facts, for a person or an agent to find later.
package main

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
	"kumi/lib/wire"
)

func main() {
	count := func(usage string) cli.Flag {
		return &cli.IntFlag{Name: "count", Aliases: []string{"n"}, Usage: usage, HideDefault: true, Validator: tool.Positive[int]}
	}
	tag := func(usage string) cli.Flag {
		return &cli.StringSliceFlag{Name: "tag", Aliases: []string{"t"}, Usage: usage}
	}
	reads := func(takes string) map[string]any {
		return tool.Offer{Effect: tool.Reads, Private: true, Takes: takes}.Metadata()
	}
	changes := func(takes string) map[string]any { return tool.Offer{Effect: tool.Changes, Takes: takes}.Metadata() }
	tool.Main(&cli.Command{
		Name: "memory", Usage: "keep short facts, and find them again",
		Description: tool.Examples("Each fact is a Markdown file in a scope: the user's, which every project reads, or this project's.",
			`memory add 'I prefer short answers'`, `memory search 'how do I like my answers?'`),
		Flags: []cli.Flag{tool.RPCFlag()},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if !cmd.Bool("rpc") {
				return tool.NoCommand(cmd)
			}
			return serve(ctx)
		},
		Commands: []*cli.Command{{
			Name: "add", ArgsUsage: "TEXT…", Usage: "keep one fact, and print its id",
			Description: tool.Examples("TEXT - is stdin. A fact that is there already, or nearly so, is reported and not stored twice.",
				`memory add 'I prefer short answers'`, `memory add --scope project --tag deploy 'Staging needs the VPN'`),
			Flags: append(scopeFlags("keep it in `SCOPE`: user, or project, which is the default for an agent"), tag("mark it with `TAG`"),
				&cli.BoolFlag{Name: "force", Usage: "keep it even if it is a near-duplicate"}),
			Metadata: changes("text:joined! tag scope force"), Action: command(wire.MemoryAdd, printID),
		}, {
			Name: "search", ArgsUsage: "QUERY…", Usage: "print the facts that match best",
			Description: tool.Examples("Any word may match. With an embedding model set, so may the meaning.", `memory search 'how do we deploy?'`),
			Flags:       readerFlags(count("print up to `N`; else up to 5")),
			Metadata:    reads("query:joined! count scope"), Action: command(wire.MemorySearch, printLines),
		}, {
			Name: "list", Usage: "print the facts, the newest last",
			Description: tool.Examples("A line has the id, scope, date and text, with tabs between.", `memory list --tag deploy`, `memory list --all`),
			Flags:       readerFlags(count("print only the newest `N`"), tag("keep to those with `TAG`")),
			Metadata:    reads("count tag scope"), Action: command(wire.MemoryList, printLines),
		}, {
			Name: "show", ArgsUsage: "ID", Usage: "print one fact, with its time, source and file",
			Description: tool.Examples("", `memory show k3v7q2xa`),
			Flags:       readerFlags(), Metadata: reads("id! scope"), Action: command(wire.MemoryShow, printWhole),
		}, {
			Name: "update", ArgsUsage: "ID [TEXT…]", Usage: "replace a fact's text or tags",
			Description: tool.Examples("TEXT - is stdin. What is not given stays.", `memory update k3v7q2xa 'Staging needs no VPN'`, `memory update k3v7q2xa --tag ''`),
			Flags:       readerFlags(tag("replace its tags with `TAG`")),
			Metadata:    changes("id! text:joined tag scope"), Action: command(wire.MemoryUpdate, printID),
		}, {
			Name: "forget", ArgsUsage: "ID…", Usage: "delete facts, from the index too",
			Description: tool.Examples("It prints each one last time.", `memory forget k3v7q2xa`),
			Flags:       readerFlags(), Metadata: changes("id! scope"), Action: command(wire.MemoryForget, printLines),
		}, checkChromaCommand()},
	})
}

func scopeFlags(usage string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "scope", Usage: usage},
		&cli.StringFlag{Name: "user", Usage: "use the scope of a channel's or an editor's user `ID` instead", Validator: wire.CheckUser},
	}
}

func readerFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, scopeFlags("keep to `SCOPE`: user or project"), []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "look in every project's and person's scope"}})
}
