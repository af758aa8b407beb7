// Mouth speaks text, through a service or a program on this machine.
package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/media"
	"kumi/lib/outputs"
	"kumi/lib/tool"
	"kumi/util/mouth/internal/engine"
)

var route = &media.Route{Work: engine.Work}

var levels = []string{"beginner", "intermediate", "advanced"}

func main() {
	tool.Main(&cli.Command{
		Name: "mouth", Usage: "speak text",
		Description: tool.Examples("Uses Gemini, OpenAI, ElevenLabs or MiniMax, whichever has a key, and else Piper, say or espeak-ng.\nThe speech goes to a file in outputs/, whose path is printed.",
			`mouth speak 'The build has passed.' --play`, `llm 'why is the sky blue?' | mouth speak - --play`, `mouth narrate README.md -o readme.mp3`),
		Flags: []cli.Flag{tool.RPCFlag()},
		Action: func(ctx context.Context, cmd *cli.Command) error {
			if cmd.Bool("rpc") {
				return route.Serve(ctx)
			}
			return tool.NoCommand(cmd)
		},
		Commands: []*cli.Command{
			{
				Name: "speak", ArgsUsage: "TEXT…", Usage: "say a text",
				Description: tool.Examples("TEXT is Markdown, or @FILE, or - for stdin, which is spoken from its first sentence on while the rest arrives.",
					`mouth speak --voice Kore --style cheerful 'Good morning!'`, `llm 'tell a story' | mouth speak - --play`, `mouth speak -o cold.wav -- '-5 degrees outside'`),
				Flags:    speechFlags(oneVoice(), readingFlags()),
				Metadata: offer("text:joined! voice style plain"),
				Action:   timed(speak),
			},
			{
				Name: "narrate", ArgsUsage: "TEXT|FILE", Usage: "read a long Markdown text aloud, into one file",
				Description: tool.Examples("TEXT is the text, a file's name, @FILE, or - for stdin. It is cut at sentences, and the parts are made side by side.\nIf one fails, no file is written, and the same command later pays only for what is missing.",
					`mouth narrate chapter.md -o chapter.mp3`, `doc report.pdf | mouth narrate - --style 'calm, like a newsreader'`),
				Flags:    speechFlags(oneVoice(), readingFlags()),
				Metadata: offer("text:text! voice style plain code max-chunk"),
				Action:   timed(narrate),
			},
			{
				Name: "explain", ArgsUsage: "CODE|FILE", Usage: "explain code aloud",
				Description: tool.Examples("CODE is the code, a file's name, @FILE, or - for stdin. A text model explains it, and that is spoken.",
					`mouth explain parser.go --level beginner --play`, `git diff | mouth explain - --json | jq -r .data.explanation`),
				Flags: speechFlags(oneVoice(), []cli.Flag{
					&cli.StringFlag{Name: "level", Value: "intermediate", Usage: "explain for a `LEVEL`: " + strings.Join(levels, ", "), Validator: tool.OneOf(levels...)},
					&cli.StringFlag{Name: "programming-lang", Usage: "say that the code is in `NAME`"},
					&cli.StringFlag{Name: "text-model", Usage: "have `MODEL` write the explanation; else the usual one"},
				}),
				Metadata: offer("code:text! voice style level programming-lang"),
				Action:   timed(explain),
			},
			{
				Name: "customize", ArgsUsage: "TEXT…", Usage: "say a text in each of several voices and styles",
				Description: tool.Examples("Makes a clip for each voice in each style, and names the file after both.",
					`mouth customize 'Welcome aboard.' --compare Kore,Puck --variations calm,excited`, `mouth customize 'Welcome aboard.' --style 'slow, warm' --style brisk -o clips/`),
				Flags: speechFlags(readingFlags(), []cli.Flag{
					&cli.StringSliceFlag{Name: "voice", Usage: "try the voice `NAME`; may be repeated"},
					&cli.StringSliceFlag{Name: "compare", Usage: "try the `VOICES`, with commas between them"},
					&cli.StringSliceFlag{Name: "style", Usage: "try the style `WORDS`; may be repeated"},
					&cli.StringSliceFlag{Name: "variations", Usage: "try the `STYLES`, with commas between them"},
				}),
				Metadata: offer("text:joined! voice compare style variations plain"),
				Action:   timed(customize),
			},
			{
				Name: "voices", Usage: "list the voices",
				Description: tool.Examples("Prints each voice's name, language and description, with tabs between them.", `mouth voices --model elevenlabs`, `mouth voices --model local --language de`),
				Flags:       []cli.Flag{modelFlag(), &cli.StringFlag{Name: "language", Usage: "leave out those of another language than `CODE`"}, timeoutFlag()},
				Metadata:    tool.Offer{Effect: tool.Reads, Online: true, Takes: "model language"}.Metadata(),
				Action:      timed(voices),
			},
		},
	})
}

func offer(takes string) map[string]any {
	return tool.Offer{Effect: tool.Generates, Online: true, Takes: takes + " model language speed", Risky: "output:path play"}.Metadata()
}

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: "use `PROVIDER[/MODEL]`: google, openai, elevenlabs, minimax, local, or one of your own"}
}

func timeoutFlag() cli.Flag { return tool.TimeoutFlag("give up after `SECONDS`") }

func oneVoice() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "voice", Usage: "speak with the voice `NAME`, from mouth voices", OnlyOnce: true},
		&cli.StringFlag{Name: "style", Usage: "speak in the manner that `WORDS` describe", OnlyOnce: true},
	}
}

func readingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "plain", Usage: "take the text as it is, not as Markdown"},
		&cli.BoolFlag{Name: "code", Usage: "read fenced code too"},
	}
}

func speechFlags(own ...[]cli.Flag) []cli.Flag {
	return append(slices.Concat(own...),
		&cli.StringFlag{Name: "language", Usage: "speak the language `CODE`, such as de or pt-BR"},
		&cli.FloatFlag{Name: "speed", Usage: "speak `FACTOR` times as fast", HideDefault: true, Validator: tool.Positive[float64]},
		modelFlag(), outputs.Flag(),
		&cli.BoolFlag{Name: "play", Usage: "also play it, as it is made"},
		&cli.IntFlag{Name: "max-chunk", Usage: "put at most `N` characters in one request", Value: 1500, Validator: tool.Positive[int]},
		&cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Usage: "make `N` parts at once (default: 4, and 2 for ElevenLabs and local engines)", HideDefault: true, Validator: tool.Positive[int]},
		&cli.BoolFlag{Name: "dry-run", Usage: "print the requests, and send nothing"},
		timeoutFlag())
}

func timed(action cli.ActionFunc) cli.ActionFunc {
	return func(ctx context.Context, cmd *cli.Command) error {
		ctx, cancel := tool.WithTimeout(ctx, cmd, fmt.Errorf("not done after %g s; raise --timeout", cmd.Float("timeout")))
		defer cancel()
		return action(ctx, cmd)
	}
}
