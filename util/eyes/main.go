// Eyes has a model look at images and videos, read documents and listen to recordings.
package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/answer"
	"kumi/lib/convert"
	"kumi/lib/media"
	"kumi/lib/tool"
	"kumi/util/eyes/internal/hearing"
)

const sourceHelp = " SOURCE is a path, a URL, a data URI, or - for stdin."

func main() {
	tool.Main(&cli.Command{
		Name: "eyes", Usage: "have a model look at images and videos, read documents and listen to recordings",
		Description: tool.Examples("The model is the setting media.vision, else model. For listen it is media.transcription.",
			`eyes analyze screenshot.png --focus "why does the layout break?"`, `eyes compare before.png after.png`,
			`eyes read scan.pdf --pages 1-3`, `eyes summarize book.epub --length brief`, `eyes listen meeting.m4a`),
		Flags:    []cli.Flag{&cli.BoolFlag{Name: "rpc", Usage: "serve requests for transcripts as JSON Lines, until stdin ends", Local: true}},
		Action:   serve,
		Commands: []*cli.Command{analyzeCommand(), compareCommand(), readCommand(), summarizeCommand(), listenCommand()},
	})
}

func serve(ctx context.Context, cmd *cli.Command) error {
	if !cmd.Bool("rpc") {
		return tool.NoCommand(cmd)
	}
	return (&media.Route{Work: hearing.Work}).Serve(ctx)
}

func analyzeCommand() *cli.Command {
	return &cli.Command{
		Name: "analyze", ArgsUsage: "SOURCE", Usage: "describe an image, a GIF or a video, or answer a question about it",
		Description: tool.Examples("A large image is scaled. A model that takes no video gets timed frames."+sourceHelp,
			`eyes analyze photo.heic --detail quick`, `eyes analyze bug.mp4 --focus "when does the dialog flicker?"`),
		Flags: modelFlags(
			&cli.StringFlag{Name: "focus", Usage: "attend to `TEXT` or @FILE: a topic or a question"},
			choice("detail", "detailed", "answer at `LEVEL`", "quick", "detailed"), framesFlag(16), answer.RawFlag()),
		Metadata: tool.Offer{Effect: tool.Generates, Online: true, Takes: "source:source focus:text detail frames"}.Metadata(),
		Action:   withSession(analyze),
	}
}

func compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", ArgsUsage: "FIRST SECOND", Usage: "compare two images or videos",
		Description: tool.Examples("Each is a path, a URL, a data URI, or - for stdin.",
			`eyes compare before.png after.png`, `eyes compare design.png page.png --focus layout`),
		Flags: modelFlags(
			&cli.StringFlag{Name: "focus", Value: comparisons[0], Usage: "attend to `WHAT`: " + strings.Join(comparisons, ", ") + "; or your own TEXT or @FILE"},
			framesFlag(8), answer.RawFlag()),
		Metadata: tool.Offer{Effect: tool.Generates, Online: true, Takes: "first:source second:source focus:text frames"}.Metadata(),
		Action:   withSession(compare),
	}
}

func readCommand() *cli.Command {
	return &cli.Command{
		Name: "read", ArgsUsage: "SOURCE", Usage: "print a document, a scan or a photo of a page as Markdown",
		Description: tool.Examples("Reads all that doc does, and asks a model only for the pages that have no text."+sourceHelp,
			`eyes read contract.pdf --pages 1-3`, `eyes read receipt.jpg --extract tables`),
		Flags:    modelFlags(pagesFlag(), choice("extract", "both", "print `WHAT`", "text", "tables", "both"), charsetFlag(), jobsFlag()),
		Metadata: tool.Offer{Name: "eyes_read_document", Effect: tool.Generates, Online: true, Takes: "source:source pages extract charset"}.Metadata(),
		Action:   withSession(read),
	}
}

func summarizeCommand() *cli.Command {
	return &cli.Command{
		Name: "summarize", ArgsUsage: "SOURCE", Usage: "summarize all of a document, however long",
		Description: tool.Examples("Takes what eyes read does. One that does not fit the model is read in parts."+sourceHelp,
			`eyes summarize report.pdf --focus "risks and costs"`, `eyes listen meeting.m4a | eyes summarize - --length brief`),
		Flags: modelFlags(choice("length", "medium", "write at `LENGTH`", "brief", "medium", "detailed"),
			&cli.StringFlag{Name: "focus", Usage: "attend to `TEXT` or @FILE"}, pagesFlag(), charsetFlag(), jobsFlag(), answer.RawFlag()),
		Metadata: tool.Offer{Name: "eyes_summarize_document", Effect: tool.Generates, Online: true, Takes: "source:source length focus:text pages charset"}.Metadata(),
		Action:   withSession(summarize),
	}
}

func listenCommand() *cli.Command {
	return &cli.Command{
		Name: "listen", ArgsUsage: "SOURCE", Usage: "transcribe the speech in audio or a video",
		Description: tool.Examples("A long recording is cut at pauses, and sent in parts."+sourceHelp,
			`eyes listen meeting.m4a`, `eyes listen talk.mp4 --language de --terms "Kubernetes, etcd"`),
		Flags: append(requestFlags("have `PROVIDER[/MODEL]` transcribe it"),
			&cli.StringFlag{Name: "language", Usage: "expect the language with `CODE`, such as en or de"},
			&cli.StringFlag{Name: "terms", Usage: "spell the names and terms in `TEXT` or @FILE so"}, jobsFlag()),
		Metadata: tool.Offer{Effect: tool.Generates, Online: true, Takes: "source:source language terms:text"}.Metadata(),
		Action:   withSession(listen),
	}
}

func requestFlags(model string) []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Aliases: []string{"m"}, Usage: model},
		tool.TimeoutFlag("give up after `S` seconds"),
		&cli.BoolFlag{Name: "dry-run", Usage: "print the requests as JSON Lines, and send none"},
	}
}

func modelFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, requestFlags("ask `PROVIDER/MODEL`, or an alias"), []cli.Flag{
		answer.OptionFlag(), answer.ReasoningFlag(), &cli.BoolFlag{Name: "usage", Usage: "write the tokens and the cost to stderr"},
	})
}

func choice(name, usual, usage string, choices ...string) cli.Flag {
	list := strings.Join(choices[:len(choices)-1], ", ") + " or " + choices[len(choices)-1]
	return &cli.StringFlag{Name: name, Value: usual, Usage: usage + ": " + list, Validator: tool.OneOf(choices...)}
}

func framesFlag(usual int) cli.Flag {
	return &cli.IntFlag{Name: "frames", Value: usual, Usage: "show a GIF or a video as up to `N` frames", Validator: tool.Between(1, 100)}
}

func jobsFlag() cli.Flag {
	return &cli.IntFlag{Name: "jobs", Aliases: []string{"j"}, Value: 4, Usage: "have `N` requests under way at once", Validator: tool.Between(1, 64)}
}

func pagesFlag() cli.Flag {
	return &cli.StringFlag{Name: "pages", Usage: "read only the pages, slides, sheets or chapters in `RANGE`, such as 1-3,7 or all", Validator: func(text string) error {
		_, err := convert.ParseRange(cmp.Or(pageRange(text), "1-"))
		return err
	}}
}

func charsetFlag() cli.Flag {
	return &cli.StringFlag{Name: "charset", Usage: "read text as `ENCODING`, such as windows-1252"}
}
