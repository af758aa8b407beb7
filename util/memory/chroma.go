package main

import (
	"context"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/index"
)

// checkChromaCommand is for kumi doctor, whose own start-up an HTTP client would slow for every stored key.
func checkChromaCommand() *cli.Command {
	return &cli.Command{
		Name: "check-chroma", ArgsUsage: "STORE", Usage: "try the Chroma server of memory or wiki", Hidden: true,
		Action: func(ctx context.Context, cmd *cli.Command) error {
			settings, err := config.Load()
			if err != nil {
				return err
			}
			return index.CheckChroma(ctx, settings, cmd.Args().First())
		},
	}
}
