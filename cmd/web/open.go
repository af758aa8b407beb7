package main

import (
	"os"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/desktop"
	"kumi/lib/tool"
)

// opener returns what shows an address to the user, or nil if nothing is to.
func opener(cmd *cli.Command) (func(address string) error, error) {
	switch {
	case cmd.Bool("app") && cmd.Bool("no-browser"):
		return nil, tool.Usagef(cmd, "--app and --no-browser do not go together")
	case cmd.Bool("app"):
		settings, err := config.Load()
		if err != nil {
			return nil, err
		}
		chromium, err := desktop.Chromium(settings.Browse.Program)
		return func(address string) error { return desktop.Run(chromium, "--app="+address) }, err
	case cmd.Bool("no-browser"), !desktop.HasDisplay() && os.Getenv("BROWSER") == "":
		return nil, nil
	}
	return desktop.Browse, nil
}
