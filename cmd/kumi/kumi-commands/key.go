package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/providerkey"
	"kumi/lib/exit"
	"kumi/lib/keys"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func keyCommand() *cli.Command {
	return &cli.Command{
		Name:  "key",
		Usage: "keep the keys of providers and search services",
		Description: tool.Examples("A key is kept in the system's keyring, or else in an encrypted file.\nIts variable or a key_command wins over a stored key.",
			`kumi key set anthropic`, `kumi key list`),
		Before: refuseStrayWords,
		Commands: append([]*cli.Command{{
			Name: "set", ArgsUsage: "PROVIDER", Usage: "store a key, read from the terminal or from stdin",
			Description: tool.Examples("Cron and SSH reach the keyring only while it is unlocked; the file works everywhere.",
				`kumi key set openai`, `kumi key set --store file openai < key.txt`),
			Flags:  []cli.Flag{&cli.StringFlag{Name: "store", Usage: "keep it in `STORE`: keyring or file"}},
			Action: setKey,
		}, {
			Name: "list", ArgsUsage: "[PROVIDER]", Usage: "print where each provider's key comes from",
			Description: tool.Examples("No key is shown. Exits 3 if a stored key that is in use cannot be read.", `kumi key list`),
			Action:      listKeys,
		}, {
			Name: "move", ArgsUsage: "PROVIDER STORE", Usage: "move a stored key to the keyring or the file",
			Description: tool.Examples("STORE is keyring or file. Move a key to the file if cron or SSH needs it while you are logged out.", `kumi key move openai file`),
			Action:      moveKey,
		}, {
			Name: "rm", ArgsUsage: "PROVIDER", Usage: "remove a key from every store",
			Description: tool.Examples("The key stays valid until you revoke it with its provider.", `kumi key rm openai`),
			Action:      removeKey,
		}}, hiddenKeyCommands()...),
	}
}

// refuseStrayWords comes before the usual checks, which would quote what may be a key.
func refuseStrayWords(ctx context.Context, group *cli.Command) (context.Context, error) {
	if !group.Args().Present() {
		return ctx, nil
	}
	cmd := group.Command(group.Args().First())
	if cmd == nil {
		return ctx, tool.Usagef(group, "unknown command: use set, list, move or rm")
	}
	if cmd.Name != "help" && cmd.NArg() > len(strings.Fields(cmd.ArgsUsage)) {
		return ctx, exit.Errorf(exit.Usage, "too many arguments, and a key is never one, since ps and the shell's history show it; "+
			"type it when kumi key set PROVIDER asks, or give it on stdin")
	}
	return ctx, nil
}

func setKey(ctx context.Context, cmd *cli.Command) error {
	entry, err := providerkey.Open(cmd.Args().First())
	if err != nil {
		return err
	}
	store, err := entry.Choose(ctx, cmd.String("store"))
	if err != nil {
		return err
	}
	key, err := providerkey.Read(ctx, entry.Provider)
	if err != nil {
		return err
	}
	return saveKey(ctx, cmd, entry, key, store)
}

func moveKey(ctx context.Context, cmd *cli.Command) error {
	entry, err := providerkey.Open(cmd.Args().First())
	if err != nil {
		return err
	}
	store, err := entry.Choose(ctx, cmd.Args().Get(1))
	if err != nil {
		return err
	}
	key, err := entry.Get(ctx)
	if err != nil {
		return err
	}
	return saveKey(ctx, cmd, entry, key, store)
}

func saveKey(ctx context.Context, cmd *cli.Command, entry *providerkey.Entry, key string, store keys.Origin) error {
	if err := entry.Set(ctx, key, store); err != nil {
		return err
	}
	provider := entry.Provider
	tool.SetData(ctx, "store", store)
	_, err := fmt.Fprintf(cmd.Writer, "saved the key for %s in %s\n", provider.Name, keys.Source(provider, store))
	if store == keys.Keyring {
		term.Warn("cron and SSH reach it only while the keyring is unlocked; if they need it at other times, run kumi key move %s file", provider.Name)
	} else if entry.Secret.Listed(keys.KeyringSuffix) {
		term.Warn("the keyring is out of reach, and still holds a key for %s; when it is back, run kumi key move %[1]s file", provider.Name)
	}
	if origin := keys.Locate(provider); origin == keys.Variable || origin == keys.Command {
		term.Warn("saved, but %s overrides it here", keys.Source(provider, origin))
	}
	return err
}

func removeKey(ctx context.Context, cmd *cli.Command) error {
	entry, err := providerkey.Open(cmd.Args().First())
	if err != nil {
		return err
	}
	provider := entry.Provider
	stores, err := entry.Remove(ctx)
	tool.SetData(ctx, "stores", stores)
	for _, store := range stores {
		_, writeErr := fmt.Fprintf(cmd.Writer, "removed the key for %s from %s\n", provider.Name, keys.Source(provider, store))
		err = cmp.Or(err, writeErr)
	}
	if origin := keys.Locate(provider); err == nil && origin != keys.None {
		term.Warn("%s still supplies a key here", keys.Source(provider, origin))
	}
	return err
}

func listKeys(ctx context.Context, cmd *cli.Command) error {
	entries, err := providerkey.List(cmd.Args().Slice()...)
	if err != nil {
		return err
	}
	var listed []providerkey.Status
	var firstFault error
	table := tabwriter.NewWriter(cmd.Writer, 0, 0, 2, ' ', 0)
	for _, entry := range entries {
		status, fault := entry.Status(ctx)
		listed, firstFault = append(listed, status), cmp.Or(firstFault, fault)
		_, _ = fmt.Fprintln(table, status)
	}
	tool.SetData(ctx, "keys", listed)
	return cmp.Or(table.Flush(), firstFault)
}
