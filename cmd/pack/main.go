// Command pack writes files as one prompt.
package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v3"

	"kumi/cmd/pack/internal/content"
	"kumi/cmd/pack/internal/notes"
	"kumi/cmd/pack/internal/prompt"
	"kumi/cmd/pack/internal/walk"
	"kumi/cmd/pack/internal/weigh"
	"kumi/lib/exit"
	"kumi/lib/tool"
)

func main() {
	debug.SetGCPercent(40) // most of the heap is the list of files, which lasts
	var afterChanged string
	os.Args, afterChanged = completeChanged(os.Args)
	tool.Filter(&cli.Command{
		Name:      "pack",
		Usage:     "write files as one prompt",
		ArgsUsage: "[PATH…]",
		Description: tool.Examples(
			"A PATH is a file, a folder or a quoted glob; with none it is the working directory.\n"+
				"A walk leaves out what git or .kumiignore ignores, binary files and secrets.\n"+
				"A file that is named is packed, or is an error. A PDF, Office file or EPUB that is named is packed as Markdown.",
			`pack main.go docs | llm "what do the docs leave out?"`,
			`pack 'src/**/*.{ts,tsx}' --exclude '*.test.ts' --budget 100000`,
			`pack --changed main | llm -t review`,
			`rg -l Mutex | pack --stdin --lines`,
			`pack --tokens`,
		),
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "include", Usage: "take only what matches `GLOB`; may be repeated"},
			&cli.StringSliceFlag{Name: "exclude", Usage: "leave out what matches `GLOB`; may be repeated"},
			&cli.StringFlag{Name: "changed", Usage: "take only untracked files and those that differ from `REF`, or with no REF from HEAD"},
			&cli.BoolFlag{Name: "stdin", Usage: "read names from stdin, one on each line"},
			&cli.BoolFlag{Name: "null", Aliases: []string{"0"}, Usage: "read names from stdin, each ended by a NUL"},
			&cli.StringFlag{Name: "format", Value: prompt.Tags, Usage: "write `FORMAT`: tags, markdown or json", Validator: tool.OneOf(prompt.Tags, prompt.Markdown, prompt.JSON)},
			&cli.BoolFlag{Name: "no-fences", Aliases: []string{"n"}, Usage: "leave out the fence around the tags"},
			&cli.BoolFlag{Name: "lines", Usage: "number the lines"},
			&cli.BoolFlag{Name: "tokens", Usage: "print a tree of estimated tokens, and not the prompt"},
			&cli.IntFlag{Name: "budget", Usage: "fail if the prompt is estimated at more than `N` tokens", HideDefault: true, Validator: tool.Positive[int]},
			&cli.IntFlag{Name: "max-size", Usage: "fail if the files have more than `N` MB", HideDefault: true, Validator: tool.Positive[int]},
		},
		Action:   func(ctx context.Context, cmd *cli.Command) error { return run(ctx, cmd, afterChanged) },
		Metadata: tool.Offer{Effect: tool.Reads, Takes: "path:path include exclude changed format lines tokens budget"}.Metadata(),
	})
}

func run(ctx context.Context, cmd *cli.Command, afterChanged string) error {
	style := prompt.Style{Format: cmd.String("format"), NoFence: cmd.Bool("no-fences"), Lines: cmd.Bool("lines")}
	if style.NoFence && style.Format != prompt.Tags {
		return tool.Usagef(cmd, "--no-fences works only with --format tags")
	}
	choice, err := choose(ctx, cmd, afterChanged)
	if err != nil {
		return err
	}
	var noted notes.Notes
	chosen, err := walk.Files(ctx, choice, &noted)
	if err != nil {
		return err
	}
	markers := prompt.NewMarkers(chosen)
	files, err := (&content.Inspection{Notes: &noted, Look: markers.Look}).Run(ctx, chosen)
	if err != nil {
		return err
	}
	warnOfUnreadNames(cmd)
	tool.SetData(ctx, "notes", noted.Tell())
	if len(files) == 0 {
		return nothingToPack(choice)
	}
	if err := checkSize(files, cmd.Int("max-size")); err != nil {
		return err
	}
	if cmd.Bool("json") {
		tool.SetData(ctx, "files", paths(files))
	}
	packed := prompt.New(files, markers, style)
	if cmd.Bool("tokens") || cmd.IsSet("budget") {
		if err := weighUp(ctx, cmd, packed, files); err != nil || cmd.Bool("tokens") {
			return err
		}
	}
	widenPipe()
	return packed.Write(ctx, cmd.Writer)
}

func nothingToPack(choice walk.Choice) error {
	if choice.Changed != "" {
		return errors.New("there is nothing to pack: no file to take differs from " + choice.Changed)
	}
	return errors.New("there is nothing to pack: any file there is ignored or left out; name a file to pack it all the same")
}

// checkSize takes 0 for no limit.
func checkSize(files []content.File, megabytes int) error {
	var total int64
	largest := &files[0]
	for i := range files {
		if total += files[i].Size(); files[i].Size() > largest.Size() {
			largest = &files[i]
		}
	}
	if megabytes == 0 || (total-1)>>20 < int64(megabytes) {
		return nil
	}
	return exit.Errorf(exit.Usage, "the files are larger than the limit of %d MB; leave some out, such as %s", megabytes, notes.Name(largest.Path))
}

func paths(files []content.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func weighUp(ctx context.Context, cmd *cli.Command, packed *prompt.Prompt, files []content.File) error {
	ofFiles, ofRest, err := packed.Tokens(ctx)
	if err != nil {
		return err
	}
	weights := weigh.Prompt{Total: ofRest}
	for i, tokens := range ofFiles {
		weights.Files = append(weights.Files, weigh.Weight{Path: files[i].Path, Tokens: tokens})
		weights.Total += tokens
	}
	tool.SetData(ctx, "tokens", weights.Total)
	tool.SetData(ctx, "file_tokens", weights.Files)
	if cmd.IsSet("budget") {
		if err := weights.Check(cmd.Int("budget")); err != nil {
			return err
		}
	}
	if cmd.Bool("tokens") {
		return weights.WriteTree(cmd.Writer)
	}
	return nil
}
