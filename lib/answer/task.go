package answer

import (
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/input"
	"kumi/lib/tool"
)

// TaskFlags returns the flags of a program whose -m is the message, and not the model.
func TaskFlags(message string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "message", Aliases: []string{"m"}, Usage: message + ", as `TEXT` or @FILE; piped stdin is added"},
		input.NoStdinFlag(),
		&cli.StringFlag{Name: "model", Usage: "ask `PROVIDER/MODEL`, or an alias"},
		OptionFlag(),
		ReasoningFlag(),
	}
}

// Task returns where the message of such a program comes from. It refuses a
// model's name, but lets a path such as local/notes.txt pass.
func Task(cmd *cli.Command, settings *config.Settings) (input.Prompt, error) {
	words, err := input.Text(cmd.String("message"))
	if name := strings.TrimSpace(words); err == nil && settings.IsModel(name) {
		if _, missing := os.Stat(name); missing != nil || !strings.Contains(name, "/") {
			err = tool.Usagef(cmd, "-m is the message here, and %q is a model: give that with --model", words)
		}
	}
	return input.Prompt{Words: words, NoStdin: cmd.Bool("no-stdin")}, err
}
