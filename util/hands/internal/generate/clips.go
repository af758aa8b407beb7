package generate

import (
	"cmp"
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/outputs"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func videoCommands() []*cli.Command {
	const (
		takes = " duration resolution aspect seed negative:text no-optimize"
		about = "Asks MiniMax or Google, prints the job's id on stderr, and waits. If that is cut short, hands resume collects the job."
	)
	flags := func(own cli.Flag) []cli.Flag {
		return []cli.Flag{
			own, secondsFlag("make it `SECONDS` long"),
			&cli.StringFlag{Name: "resolution", Usage: "ask for `LINES`, such as 720p, 768p or 1080p"},
			aspectFlag("make it in the shape `W:H`"), seedFlag(), negativeFlag(),
			&cli.BoolFlag{Name: "no-optimize", Usage: "keep the service from rewriting the prompt (Hailuo)"},
		}
	}
	return []*cli.Command{
		paid(wire.Video, "prompt:text! image:source"+takes, genVideo, &cli.Command{
			Name: "gen-video", ArgsUsage: "PROMPT", Usage: "make a video from a description",
			Description: tool.Examples(about, "hands gen-video --duration 6 'waves on a black beach'"),
			Flags:       flags(&cli.StringFlag{Name: "image", Usage: "start from the frame `SOURCE`"}),
		}),
		paid(wire.Video, "image:source prompt:text"+takes, imgToVideo, &cli.Command{
			Name: "img-to-video", ArgsUsage: "IMAGE", Usage: "make a video that starts from an image",
			Description: tool.Examples(about, "hands img-to-video -p 'the camera pulls back' photo.jpg"),
			Flags:       flags(promptFlag("describe the motion in `TEXT`")),
		}),
	}
}

func genVideo(ctx context.Context, c *call) error {
	if err := c.promptOfArguments(ctx); err != nil {
		return err
	}
	if c.cmd.IsSet("image") {
		return c.video(ctx, c.cmd.String("image"))
	}
	return c.video(ctx)
}

func imgToVideo(ctx context.Context, c *call) error {
	if err := c.promptOfFlag(ctx, false); err != nil {
		return err
	}
	return c.video(ctx, c.cmd.Args().First())
}

func (c *call) video(ctx context.Context, firstFrame ...string) error {
	c.pass("duration", "resolution", "aspect", "seed", "no-optimize")
	if _, err := c.attach(ctx, firstFrame...); err != nil {
		return err
	}
	return c.passText(ctx, "negative")
}

func audioCommands() []*cli.Command {
	format := func() cli.Flag {
		return &cli.StringFlag{Name: "format", Usage: "ask for `FORMAT`: mp3 or wav; else as -o ends, or mp3", Validator: tool.OneOf("mp3", "wav")}
	}
	instrumental := func() cli.Flag { return &cli.BoolFlag{Name: "instrumental", Usage: "have no voice in it"} }
	length := func(usual int) cli.Flag {
		return &cli.IntFlag{Name: "length", Value: usual, HideDefault: usual == 0, Usage: "make it `MILLISECONDS` long (ElevenLabs)", Validator: tool.Between(3000, 600_000)}
	}
	return []*cli.Command{
		paid(wire.Music, "lyrics:text prompt:text instrumental length format", genMusic, &cli.Command{
			Name: "gen-music", ArgsUsage: "[LYRICS]", Usage: "make a song from lyrics, a description or both",
			Description: tool.Examples("Asks ElevenLabs or MiniMax. The argument is sung; the kind of music goes in --prompt.",
				"hands gen-music -p 'slow folk, one guitar' @lyrics.txt", "hands gen-music --instrumental -p 'upbeat jazz'"),
			Flags: []cli.Flag{promptFlag("describe the music in `TEXT`"), instrumental(), length(0), format()},
		}),
		paid(wire.Music, "prompt:text! instrumental length", genMusicEleven, &cli.Command{
			Name: "gen-music-el", ArgsUsage: "PROMPT", Usage: "make music from a description, with ElevenLabs",
			Description: tool.Examples("The result is an MP3.", "hands gen-music-el --length 10000 --instrumental 'a bright jingle'"),
			Flags:       []cli.Flag{instrumental(), length(30_000)},
		}),
		paid(wire.Sound, "description:text! duration loop prompt-influence format", genSound, &cli.Command{
			Name: "gen-sfx", ArgsUsage: "DESCRIPTION", Usage: "make a sound effect, with ElevenLabs",
			Description: tool.Examples("Without --duration, the service chooses the length.", "hands gen-sfx --duration 4 --loop 'rain on a tin roof'"),
			Flags: []cli.Flag{
				&cli.FloatFlag{Name: "duration", Usage: "make it `SECONDS` long, from 0.5 to 30", HideDefault: true, Validator: tool.Between(0.5, 30)},
				&cli.BoolFlag{Name: "loop", Usage: "have its end lead into its start"},
				&cli.FloatFlag{Name: "prompt-influence", Usage: "follow the description by `N`, from 0 to 1", HideDefault: true, Validator: tool.Between(0.0, 1)},
				format(),
			},
		}),
	}
}

func genMusic(ctx context.Context, c *call) error {
	if err := c.promptOfFlag(ctx, false); err != nil {
		return err
	}
	switch lyrics, err := c.arguments(ctx); {
	case err != nil:
		return err
	case lyrics == "" && c.request.Text == "":
		return tool.Usagef(c.cmd, "give LYRICS, --prompt or both")
	case lyrics != "" && c.cmd.Bool("instrumental"):
		return tool.Usagef(c.cmd, "--instrumental has no lyrics; describe the music with --prompt")
	case lyrics != "":
		c.options["lyrics"] = lyrics
	}
	c.pass("instrumental", "length")
	return c.passFormat()
}

// genMusicEleven keeps to the model of the settings where that is one of ElevenLabs.
func genMusicEleven(ctx context.Context, c *call) error {
	if err := c.promptOfArguments(ctx); err != nil {
		return err
	}
	if err := c.resolve(ctx); c.request.Model == "" && c.to.Dialect != config.ElevenLabs {
		c.request.Model, c.to = config.ElevenLabs, wire.ResolvedMedia{}
	} else if err != nil {
		return err
	} else if c.to.Dialect != config.ElevenLabs {
		return tool.Usagef(c.cmd, "%s is not one of ElevenLabs' models; use gen-music", c.to.Model)
	}
	c.pass("instrumental")
	c.options["length"] = c.cmd.Int("length")
	return c.passFormat()
}

func genSound(ctx context.Context, c *call) error {
	c.pass("duration", "loop", "prompt-influence")
	if err := c.promptOfArguments(ctx); err != nil {
		return err
	}
	return c.passFormat()
}

func (c *call) passFormat() error {
	given, named := c.cmd.String("format"), ""
	if c.place.MIME != "" {
		named = strings.TrimPrefix(outputs.Extension(c.place.MIME), ".")
	}
	if given != "" && named != "" && given != named {
		return tool.Usagef(c.cmd, "--format says %s and -o says %s; give one", given, named)
	}
	c.options["format"] = cmp.Or(given, named, "mp3")
	return nil
}
