package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/mcp-bridge/internal/keeper"
	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func definitionCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "add", ArgsUsage: "NAME [TARGET…]", Usage: "define a server: TARGET is a URL, or -- and a command",
		Description: tool.Examples("A ${VARIABLE} is stored as it is, and expanded at each use.",
			`mcp-bridge add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes`,
			`mcp-bridge add tracker --env TRACKER_TOKEN -- uvx tracker-mcp`,
			`mcp-bridge add docs https://mcp.example.com/mcp --header 'Authorization: Bearer ${DOCS_TOKEN}'`),
		Flags: append(draftFlags(),
			&cli.StringFlag{Name: "transport", Usage: "use `KIND`: stdio, http or sse; a URL is otherwise tried as http, then sse", Validator: checkTransport},
			&cli.BoolFlag{Name: "replace", Usage: "replace a server of that name"},
		),
		Action: addServer,
	}, editCommand(), {
		Name: "definitions", Usage: "list the servers as their files have them, also those that are disabled",
		Description: tool.Examples("Secrets are hidden. --json has each one's variables and headers too.", `mcp-bridge definitions`),
		Action:      listDefinitions,
	}, {
		Name: "remove", ArgsUsage: "NAME", Usage: "remove a server's definition, and stop it",
		Description: tool.Examples("The file keeps its comments and its layout.", `mcp-bridge remove files`),
		Flags:       []cli.Flag{projectFlag()},
		Action:      removeServer,
	}, {
		Name: "import", ArgsUsage: "[FILE…]", Usage: "copy the servers of Claude, Cursor, VS Code, Codex and hooman",
		Description: tool.Examples("It overwrites nothing. A project's files go only into the project's own, which then needs kumi trust.",
			`mcp-bridge import --dry-run`, `mcp-bridge import --project`),
		Flags:  []cli.Flag{projectFlag(), &cli.BoolFlag{Name: "dry-run", Usage: "say what would be added, and change nothing"}},
		Action: importServers,
	}, previewCommand()}
}

func draftFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "env", Aliases: []string{"e"}, Usage: "give the command `NAME=VALUE`, or with NAME alone the caller's"},
		&cli.StringSliceFlag{Name: "header", Aliases: []string{"H"}, Usage: "send the header `'NAME: VALUE'`"},
		&cli.StringFlag{Name: "cwd", Usage: "run the command in `DIR`"},
		&cli.BoolFlag{Name: "stdin", Usage: "also read the target and options as JSON from stdin, where ps does not show a token"},
		projectFlag(),
	}
}

func projectFlag() cli.Flag {
	return &cli.BoolFlag{Name: "project", Usage: "change the project's .kumi/mcp.json, and not the user's"}
}

func checkTransport(kind string) error {
	if !slices.Contains([]string{servers.Stdio, servers.HTTP, servers.SSE}, kind) {
		return errors.New("it must be stdio, http or sse")
	}
	return nil
}

func addServer(ctx context.Context, cmd *cli.Command) error {
	store, err := servers.StoreOf(cmd.Bool("project"))
	if err != nil {
		return err
	}
	var entry servers.Entry
	asked, err := amendmentOf(ctx, cmd)
	if err == nil && (len(asked.UnsetEnv)+len(asked.UnsetHeaders) > 0 || asked.Disabled != nil) {
		err = errors.New("unset_env, unset_headers and disabled are for edit")
	} else if err == nil {
		entry, err = asked.Entry(store)
	}
	if err != nil {
		return tool.Usagef(cmd, "%v", err)
	}
	var saved *servers.File
	var replaced bool
	inForce, err := store.Change(ctx, true, func(file *servers.File) error {
		if _, replaced = file.Entry(entry.Name); replaced && !cmd.Bool("replace") {
			return exit.Errorf(exit.Usage, "%s has a server %s already; choose another name, or pass --replace", store.Path, entry.Name)
		}
		saved = file
		return file.Put(entry)
	})
	if err != nil {
		return err
	}
	verb := "added %s to %s: %s\n"
	if replaced {
		verb = "replaced %s in %s: %s\n"
	}
	tool.SetData(ctx, "replaced", replaced)
	_, err = fmt.Fprintf(cmd.Writer, verb, entry.Name, store.Path, entry.Target())
	warnOfSecret(store, entry)
	if reportStore(ctx, store, inForce); inForce {
		warnIfUnusable(saved, entry.Name)
	}
	if replaced {
		return errors.Join(err, stopRemoved(ctx, store, entry.Name))
	}
	return err
}

// changeServer edits the file that must have the server which cmd names.
func changeServer(ctx context.Context, cmd *cli.Command, edit func(servers.Store, *servers.File) error) (store servers.Store, inForce bool, err error) {
	if store, err = servers.StoreOf(cmd.Bool("project")); err != nil {
		return store, false, err
	}
	change := func(file *servers.File) error {
		if _, found := file.Entry(cmd.Args().First()); !found {
			return notInStore(store, cmd.Args().First())
		}
		return edit(store, file)
	}
	// A first try leaves no new folder behind a mistake.
	file, err := store.Read()
	if err == nil {
		err = change(file)
	}
	if err == nil {
		inForce, err = store.Change(ctx, true, change)
	}
	return store, inForce, err
}

func removeServer(ctx context.Context, cmd *cli.Command) error {
	name := cmd.Args().First()
	store, inForce, err := changeServer(ctx, cmd, func(_ servers.Store, file *servers.File) error { return file.Remove(name) })
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.Writer, "removed %s from %s\n", name, store.Path)
	reportStore(ctx, store, inForce)
	return errors.Join(err, stopRemoved(ctx, store, name))
}

func notInStore(store servers.Store, name string) error {
	next := "see mcp-bridge servers"
	if other, err := servers.StoreOf(store.Root == ""); err == nil {
		if file, err := other.Read(); err == nil {
			if _, found := file.Entry(name); found && other.Root != "" {
				next = "the project has, so pass --project"
			} else if found {
				next = "your own file has, so leave out --project"
			}
		}
	}
	return exit.Errorf(exit.Usage, "%s has no server %q; %s", store.Path, name, next)
}

func stopRemoved(ctx context.Context, store servers.Store, name string) error {
	if _, err := keeper.StopChosen(ctx, keeper.Choice{Server: name, Source: store.Path}); err != nil {
		return fmt.Errorf("saved, but the old %s may still be running: %w", name, err)
	}
	return nil
}

func reportStore(ctx context.Context, store servers.Store, inForce bool) {
	tool.SetData(ctx, "file", store.Path)
	tool.SetData(ctx, "needs_trust", !inForce)
	if !inForce {
		term.Warn("the project's settings and servers do not count until they are trusted; run kumi trust, which shows what they would do")
	}
}

func warnOfSecret(store servers.Store, entry servers.Entry) {
	if store.Root != "" && entry.HoldsSecret() {
		term.Warn("%s seems to hold a secret; write ${VARIABLE} in its place before you commit the file", entry.Name)
	}
}

func warnIfUnusable(file *servers.File, names ...string) {
	settings, err := config.Load()
	if err != nil {
		term.Warn("saved, but: %v", err)
		return
	}
	project, _ := servers.Parse("", settings.ProjectFiles[config.MCPFile])
	user, _ := servers.UserFile()
	for _, name := range names {
		if _, overridden := project.Entry(name); overridden && file.Path == user {
			term.Warn("saved, but the project's %s overrides it here", name)
		} else if err := file.Check(name, settings); err != nil {
			term.Warn("saved, but: %v", err)
		}
	}
}
