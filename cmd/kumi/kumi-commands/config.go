package main

import (
	"github.com/urfave/cli/v3"

	"kumi/lib/tool"
)

func configCommand() *cli.Command {
	return &cli.Command{
		Name:  "config",
		Usage: "read and change the settings",
		Description: tool.Examples("get and list show what holds here, and the others work on your own file.\n"+
			"With --project, each works on the project's file alone. A change does not trust a project that was not trusted.",
			`kumi config set aliases.fast groq/llama-3.1-8b-instant`, `kumi config add --project agent.allow 'make test'`, `kumi config list`),
		Flags: []cli.Flag{&cli.BoolFlag{Name: "project", Usage: "use the project's .kumi/config.toml"}},
		Commands: []*cli.Command{{
			Name: "get", ArgsUsage: "KEY", Usage: "print a setting's value",
			Description: tool.Examples("Nothing in it is hidden. Exits 1 if it has none.", `kumi config get model`),
			Action:      getSetting,
		}, {
			Name: "set", ArgsUsage: "KEY [VALUE]", Usage: "change a setting",
			Description: tool.Examples("The file keeps its comments and its order.", `kumi config set providers.work.base_url https://llm.example.com/v1`),
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "stdin", Usage: "read the value from stdin, where ps does not show a token"}},
			Action:      changing(setSetting),
		}, {
			Name: "add", ArgsUsage: "KEY VALUE", Usage: "add one item to a list",
			Description: tool.Examples("An item that is there already is not added again.", `kumi config add agent.allow 'go test *'`),
			Action:      changing(addToSetting),
		}, {
			Name: "unset", ArgsUsage: "KEY", Usage: "remove a setting, or a table of them",
			Description: tool.Examples("A misspelt key can be removed too.", `kumi config unset providers.work`),
			Action:      changing(unsetSetting),
		}, {
			Name: "list", Usage: "print every setting, and where it comes from",
			Description: tool.Examples("Credentials are hidden, unless you ask for them.", `kumi config list`),
			Flags:       []cli.Flag{showValuesFlag()},
			Action:      listSettings,
		}, {
			Name: "path", Usage: "print where the file of settings is",
			Description: tool.Examples("It need not exist.", `cat "$(kumi config path)"`),
			Action:      printSettingsPath,
		}, {
			Name: "init", Usage: "start a file of settings, with the usual ones as comments",
			Description: tool.Examples("A file that is there is left as it is.", `kumi config init --project`),
			Action:      changing(initSettings),
		}, {
			Name: "edit", Usage: "open the settings in your editor, and check them before they are saved",
			Description: tool.Examples("VISUAL or EDITOR names the editor. A text that cannot be saved is kept, for --from.", `kumi config edit`),
			Flags:       []cli.Flag{&cli.StringFlag{Name: "from", Usage: "start from the text in `FILE`", TakesFile: true}},
			Action:      changing(editSettings),
		}},
	}
}

func showValuesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "show-values", Usage: "print credentials too"}
}
