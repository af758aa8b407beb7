package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/term"
	"kumi/lib/tool"
)

func configCommand() *cli.Command {
	return &cli.Command{
		Name:  "config",
		Usage: "read and change the settings",
		Description: tool.Examples("get and list show what holds here; set, add and unset change the user's file.",
			`kumi config set aliases.fast groq/llama-3.1-8b-instant`, `kumi config list`),
		Commands: []*cli.Command{{
			Name: "get", ArgsUsage: "KEY", Usage: "print a setting's value",
			Description: tool.Examples("Exits 1 if it has none.", `kumi config get model`),
			Action:      getSetting,
		}, {
			Name: "set", ArgsUsage: "KEY VALUE", Usage: "change a setting",
			Description: tool.Examples("The file keeps its comments and its order.", `kumi config set providers.work.base_url https://llm.example.com/v1`),
			Action:      setSetting,
		}, {
			Name: "add", ArgsUsage: "KEY VALUE", Usage: "add one item to a list",
			Description: tool.Examples("An item that is there already is not added again.", `kumi config add agent.allow 'go test *'`),
			Action: func(ctx context.Context, cmd *cli.Command) error {
				key, err := settings.Add(ctx, cmd.Args().First(), cmd.Args().Get(1))
				if err == nil {
					warnIfVoid(key)
				}
				return err
			},
		}, {
			Name: "unset", ArgsUsage: "KEY", Usage: "remove a setting, or a table of them",
			Description: tool.Examples("A misspelt key can be removed too.", `kumi config unset providers.work`),
			Action: func(ctx context.Context, cmd *cli.Command) error {
				return settings.Unset(ctx, cmd.Args().First())
			},
		}, {
			Name: "list", Usage: "print every setting, and where it comes from",
			Description: tool.Examples("Credentials in headers and addresses are hidden.", `kumi config list`),
			Action:      listSettings,
		}},
	}
}

func getSetting(ctx context.Context, cmd *cli.Command) error {
	key, _, err := settings.ParseKey(cmd.Args().First())
	if err != nil {
		return err
	}
	value, err := valueInForce(key)
	if err != nil {
		return err
	}
	if value == nil {
		return fmt.Errorf("%s is not set; run kumi config set %[1]s VALUE", key)
	}
	tool.SetData(ctx, "value", value.Value)
	text, isText := value.Value.(string)
	if !isText {
		text = settings.Literal(value.Value)
	}
	_, err = fmt.Fprintln(cmd.Writer, text)
	return err
}

func valueInForce(key config.Key) (*config.Value, error) {
	loaded, err := config.Load()
	if err != nil {
		return nil, err
	}
	var found *config.Value
	for _, value := range inForce(loaded.Values) {
		if shared := value.Key.Shared(key); shared == len(value.Key) {
			if found != nil { // only a list is in force twice
				value.Value = slices.Concat(value.Value.([]any), found.Value.([]any))
			}
			if value.Value = settings.At(value.Value, key[shared:]); value.Value != nil {
				found = &value
			}
		}
	}
	return found, nil
}

func setSetting(ctx context.Context, cmd *cli.Command) error {
	key, err := settings.Set(ctx, cmd.Args().First(), cmd.Args().Get(1))
	if err == nil {
		warnIfVoid(key)
	}
	return err
}

func warnIfVoid(key config.Key) {
	path, _ := config.UserFile()
	if value, err := valueInForce(key); err != nil {
		term.Warn("saved, but: %v", err)
	} else if value != nil && value.Source != path {
		term.Warn("saved, but %s overrides it here", value.Source)
	}
}

func listSettings(ctx context.Context, cmd *cli.Command) error {
	loaded, err := config.Load()
	if err != nil {
		return err
	}
	var listing strings.Builder
	listed := []map[string]any{}
	for _, value := range inForce(loaded.Values) {
		value.Value = value.Shown()
		fmt.Fprintf(&listing, "%s = %s  # %s\n", value.Key, settings.Literal(value.Value), value.Source)
		listed = append(listed, map[string]any{"key": value.Key.String(), "value": value.Value, "source": value.Source})
	}
	tool.SetData(ctx, "settings", listed)
	_, err = io.WriteString(cmd.Writer, listing.String())
	return err
}

// inForce keeps the strongest value of each key, in the order of the keys. Lists add up, so each of those is kept.
func inForce(weakestFirst []config.Value) []config.Value {
	values := slices.Clone(weakestFirst)
	slices.Reverse(values)
	slices.SortStableFunc(values, func(a, b config.Value) int { return slices.Compare(a.Key, b.Key) })
	return slices.CompactFunc(values, func(a, b config.Value) bool { return slices.Equal(a.Key, b.Key) && !settings.IsList(a.Key) })
}
