// Doc prints a document as Markdown.
package main

import (
	"cmp"
	"context"
	"errors"
	"mime"
	"net/url"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/config"
	"kumi/lib/convert"
	"kumi/lib/input"
	"kumi/lib/source"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/util/doc/internal/detect"
	"kumi/util/doc/internal/document"
)

func main() {
	tool.Filter(&cli.Command{
		Name: "doc", ArgsUsage: "SOURCE", Usage: "print a document as Markdown",
		Description: tool.Examples("Reads PDF, DOCX, XLSX, PPTX, HTML, EPUB, CSV, JSON, XML, notebooks and text, told apart by content.\n"+
			"SOURCE is a path, a URL or - for stdin. "+document.PasswordVariable+" holds the password of an encrypted file.",
			`doc report.pdf --pages 1-3`, `doc budget.xlsx --extract tables`, `doc export.csv --charset windows-1252`, `doc slides.pptx | llm "summarise this"`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "pages", Usage: "print only the pages, slides, sheets, chapters or notebook cells in `RANGE`, such as 1-3,7"},
			&cli.StringFlag{Name: "extract", Value: "both", Usage: "print `WHAT`: text, tables or both", Validator: tool.OneOf("text", "tables", "both")},
			&cli.StringFlag{Name: "charset", Usage: "read text as `ENCODING`, such as windows-1252 or shift_jis"},
			&cli.StringFlag{Name: "type", Usage: "take `TYPE`, such as csv or a server's Content-Type, where text could be of several formats"},
			&cli.StringFlag{Name: "name", Usage: "call the document `NAME` in messages"},
			&cli.StringFlag{Name: "base", Usage: "make a web page's links absolute against `URL`"},
			&cli.StringFlag{Name: "select", Usage: "print only what `CSS` selects in a web page"},
			&cli.BoolFlag{Name: "main", Usage: "print only a web page's main content"},
			&cli.BoolFlag{Name: "links", Usage: "print only a web page's links"},
			&cli.BoolFlag{Name: "images", Usage: "print a PDF's pages as JPEG images in JSON Lines, in place of its text"},
		},
		Metadata: tool.Offer{Effect: tool.Reads, Online: true, Takes: "source:source pages extract charset select main links"}.Metadata(),
		Action:   run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	in, err := asked(cmd)
	if err != nil {
		return err
	}
	content, err := load(ctx, cmd)
	if err != nil {
		return err
	}
	mediaType, declared, _ := mime.ParseMediaType(cmp.Or(cmd.String("type"), content.Type))
	in.Name, in.Data = cmp.Or(cmd.String("name"), content.Name), content.Data
	in.Charset, in.Page.Base = cmp.Or(in.Charset, declared["charset"]), cmp.Or(in.Page.Base, content.URL)

	// A signal or a closed pipe ends the run at once, wherever a reader is.
	reading, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	job := conversion{in: in, mediaType: mediaType, extract: cmd.String("extract"), images: cmd.Bool("images"), to: stopping{cmd.Writer, stop}}
	err = input.Cancellable(reading, func() error { return job.run(reading) })
	if reading.Err() != nil {
		tool.SetData(ctx, "text", "")
		return context.Cause(reading)
	}
	tool.SetData(ctx, "format", job.format)
	tool.SetData(ctx, "title", in.Title)
	tool.SetData(ctx, "pages", in.Count)
	if fault, ok := errors.AsType[*document.Fault](err); ok {
		tool.SetData(ctx, "kind", fault.Kind)
		tool.SetData(ctx, "missing", append([]int{}, fault.Pages...))
	}
	return err
}

// asked checks the flags, before anything is read or downloaded.
func asked(cmd *cli.Command) (*document.Document, error) {
	in := &document.Document{Password: os.Getenv(document.PasswordVariable), Charset: cmd.String("charset")}
	in.Page = document.WebPage{Select: cmd.String("select"), Main: cmd.Bool("main"), Links: cmd.Bool("links")}
	var err error
	if cmd.IsSet("pages") {
		if in.Pages, err = convert.ParseRange(cmd.String("pages")); err != nil {
			return nil, tool.Usagef(cmd, "%v", err)
		}
	}
	if cmd.IsSet("base") {
		if in.Page.Base, err = url.Parse(cmd.String("base")); err != nil || !in.Page.Base.IsAbs() {
			return nil, tool.Usagef(cmd, "--base needs a whole URL, such as https://example.com/")
		}
	}
	switch named, _, _ := strings.Cut(strings.ToLower(cmd.String("type")), ";"); {
	case named != "" && !detect.IsType(strings.TrimSpace(named)):
		return nil, tool.Usagef(cmd, "%.40q is no type; give csv, html, json, xml, text or a Content-Type", named)
	case cmd.IsSet("charset") && document.Encoding(in.Charset) == nil:
		return nil, tool.Usagef(cmd, "%.40q is no known encoding, such as windows-1252, shift_jis or utf-16le", in.Charset)
	case cmd.IsSet("select") && in.Page.Select == "":
		return nil, tool.Usagef(cmd, "--select is empty")
	case cmd.Args().First() == "-" && term.Is(os.Stdin):
		return nil, tool.Usagef(cmd, "stdin is a terminal: pipe a document in, or name a file")
	}
	return in, nil
}

// load reads the settings only for a download, which is all that they bear on.
func load(ctx context.Context, cmd *cli.Command) (source.Content, error) {
	named, offline := cmd.Args().First(), true
	if source.IsWeb(named) {
		settings, err := config.Load()
		if err != nil {
			return source.Content{}, err
		}
		offline = settings.Offline
	}
	return source.Read(ctx, named, offline)
}
