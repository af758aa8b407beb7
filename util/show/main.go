// Show puts images and PDFs before the agent's model.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/attach"
	"kumi/lib/exit"
	"kumi/lib/parent"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/util/show/internal/fit"
)

// maxFiles is the most documents that Bedrock takes in one message.
const maxFiles = 5

func main() {
	tool.Main(&cli.Command{
		Name: "show", ArgsUsage: "FILE…", Usage: "look at images or PDFs: they come with this command's result",
		Description: tool.Examples("Up to 5 files: PNG, JPEG, GIF, WebP, BMP, TIFF, or PDF of up to 100 pages and 4.5 MB.\nImages are scaled down to 2000 pixels. - is stdin.",
			`show screenshot.png`, `show before.png after.png`, `dot -Tpng graph.dot | show -`),
		Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	if cmd.NArg() > maxFiles {
		return exit.Errorf(exit.Usage, "%d files are too many; show up to %d at a time", cmd.NArg(), maxFiles)
	}
	agent, err := parent.Dial()
	if err != nil {
		return err
	}
	defer agent.Close()
	// All are checked before any is sent, so that one bad file means that nothing was shown.
	attachments, abouts := make([]wire.Attachment, cmd.NArg()), make([]string, cmd.NArg())
	for i, source := range cmd.Args().Slice() {
		if attachments[i], abouts[i], err = prepare(ctx, source); err != nil {
			return err
		}
	}
	for i, attachment := range attachments {
		if err := agent.Do(ctx, wire.SocketShow, wire.Show{Attachment: attachment}, nil, nil); err != nil {
			return fmt.Errorf("%s: %w", attachment.Name, err)
		}
		if _, err := fmt.Fprintf(cmd.Writer, "showing %s: %s\n", attachment.Name, abouts[i]); err != nil {
			return err
		}
	}
	return nil
}

// prepare returns a file as every provider takes it, and a few words about it.
func prepare(ctx context.Context, source string) (file wire.Attachment, about string, err error) {
	if source == "" || source == "-" && term.Is(os.Stdin) {
		return file, "", exit.Errorf(exit.Usage, "there is nothing to show; name a file, or pipe one to show -")
	}
	if file, err = attach.Named(ctx, strings.TrimPrefix(source, "file://")); err != nil {
		return file, "", err
	}
	if strings.HasPrefix(strings.ToLower(file.URL), "http") {
		return file, "", exit.Errorf(exit.Usage, "a URL is not a file; use curl -fsSL URL | show -")
	}
	if file.Path == "" {
		file.Name = "input"
	}
	if err := attach.Load(ctx, &file, true); err != nil {
		if cause, found := strings.CutSuffix(err.Error(), "; attach an image, a PDF, audio or text"); found {
			err = exit.Errorf(exit.Usage, "%s; convert it to PNG or PDF, or to text for cat", cause)
		}
		return file, "", err
	}
	file.Name = strings.ToValidUTF8(file.Name, "?")
	about, err = fit.Attachment(&file)
	if err != nil {
		return file, "", exit.Errorf(exit.Usage, "%s %w", file.Name, err)
	}
	return file, about, nil
}
