// Fetch prints web pages as Markdown.
package main

import (
	"context"
	"errors"
	"net/url"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/reach"
	"kumi/lib/source"
	"kumi/lib/term"
	"kumi/lib/tool"
)

const (
	defaultSeconds = 30
	// parallel is as many connections as a browser makes to one host.
	parallel = 6
)

func main() {
	tool.Filter(&cli.Command{
		Name: "fetch", ArgsUsage: "URL…", Usage: "print a web page's main content, or a document at a URL, as Markdown",
		Description: tool.Examples("Text, Markdown and JSON are printed as they are. A URL with no scheme is https.",
			`fetch go.dev/doc/effective_go --max 20000`, `fetch go.dev/doc/effective_go --max 20000 --offset 20000`,
			`fetch example.com --select body`, `fetch example.com --links | cut -f1`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "select", Usage: "print what `CSS` selects; body gives the whole page"},
			&cli.BoolFlag{Name: "links", Usage: "print the page's links, each as its URL, a tab and its text"},
			&cli.BoolFlag{Name: "raw", Usage: "print what the server sent, unconverted"},
			&cli.IntFlag{Name: "max", Usage: "print at most `N` characters of each page", Validator: tool.Positive[int], HideDefault: true},
			&cli.IntFlag{Name: "offset", Usage: "start after the first `N` characters", HideDefault: true, Validator: tool.NotNegative},
			&cli.BoolFlag{Name: "render", Usage: "load the page in a browser, so that its JavaScript runs"},
			tool.TimeoutFlag("give up on a URL after `SECONDS` (default: 30)"),
		},
		Metadata: tool.Offer{Effect: tool.Reads, Online: true, Takes: "url! select links raw max offset timeout", Risky: "render"}.Metadata(),
		Action:   run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	job, addresses, err := asked(cmd)
	if err != nil {
		return err
	}
	settings, err := config.Load()
	if err != nil {
		return err
	}
	if job.web, err = source.NewWeb(settings.Offline); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	out := printer{to: cmd.Writer, offset: cmd.Int("offset"), limit: cmd.Int("max"), several: len(addresses) > 1, endsLine: term.Is(os.Stdout) && !job.exact}
	failed := 0
	var pages []*page
	for _, loading := range job.start(ctx, addresses) {
		next := <-loading
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := out.print(next); err != nil {
			return err
		}
		pages = append(pages, next)
		tool.SetData(ctx, "pages", pages)
		if next.err != nil && !out.several {
			return next.err
		} else if next.err != nil {
			term.Warn("%v", next.err)
			failed++
		}
	}
	if failed > 0 {
		return exit.Errorf(exit.Failed, "%d of %d URLs failed; see the error of each", failed, len(addresses))
	}
	return nil
}

// asked checks the flags and every URL before any is loaded.
func asked(cmd *cli.Command) (*job, []*url.URL, error) {
	j := &job{raw: cmd.Bool("raw"), links: cmd.Bool("links"), render: cmd.Bool("render"), selector: cmd.String("select"), seconds: defaultSeconds}
	if cmd.IsSet("timeout") {
		j.seconds = cmd.Float("timeout")
	}
	var err error
	switch {
	case j.raw && (j.links || cmd.IsSet("select")):
		err = errors.New("--raw takes neither --links nor --select")
	case cmd.IsSet("select") && j.selector == "":
		err = errors.New("--select is empty")
	}
	addresses := make([]*url.URL, cmd.NArg())
	for i := 0; i < len(addresses) && err == nil; i++ {
		addresses[i], err = parseAddress(cmd.Args().Get(i))
	}
	if err != nil {
		return nil, nil, tool.Usagef(cmd, "%v", err)
	}
	j.exact = j.raw && len(addresses) == 1 && !cmd.IsSet("max") && !cmd.IsSet("offset") && !cmd.Bool("json") && takesBytes()
	return j, addresses, nil
}

// takesBytes reports whether stdout leads to no reader's eyes. A model's pipe may end in its context.
func takesBytes() bool {
	if reach.ForModel() {
		info, err := os.Stdout.Stat()
		return err == nil && info.Mode().IsRegular()
	}
	return !term.Is(os.Stdout)
}
