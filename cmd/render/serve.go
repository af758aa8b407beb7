package main

import (
	"cmp"
	"context"
	"os"

	"github.com/urfave/cli/v3"
	xterm "golang.org/x/term"

	"kumi/cmd/render/internal/inert"
	"kumi/cmd/render/internal/inline"
	"kumi/cmd/render/internal/page"
	"kumi/cmd/render/internal/screen"
	"kumi/lib/draw"
	"kumi/lib/rpc"
	"kumi/lib/tool"
)

// terminalDescriptor is where serve draws, since stdout carries the events.
const terminalDescriptor = 3

func serve(ctx context.Context, cmd *cli.Command) error {
	if cmd.Args().Present() {
		return tool.Usagef(cmd, "--rpc takes no FILE")
	}
	var to *screen.Screen
	if xterm.IsTerminal(terminalDescriptor) { // if none was given, the number may be the runtime's own
		terminal := os.NewFile(terminalDescriptor, "the terminal")
		to = screen.Live(terminal, options(cmd, terminal))
	}
	var document page.Page
	err := tool.Serve(ctx, rpc.Server{InOrder: []string{"draw", "rows", "html"}, Handlers: map[string]rpc.Handler{
		"rows": rpc.Handle(func(_ context.Context, request draw.Layout, _ rpc.Emit) (draw.Rows, error) {
			if err := checkWidth(request.Width); err != nil {
				return draw.Rows{}, tool.Usagef(cmd, "width: %v", err)
			}
			return layOut(&document, request), nil
		}),
		"draw": rpc.Handle(func(_ context.Context, request draw.Request, _ rpc.Emit) (any, error) {
			if to == nil {
				return nil, tool.Usagef(cmd, "--rpc draws on descriptor 3: add 3>/dev/tty")
			}
			if err := to.Write(request.Text); err != nil || !request.End {
				return nil, err
			}
			return nil, to.End()
		}),
		"html": rpc.Handle(func(_ context.Context, request draw.Markdown, _ rpc.Emit) (converted draw.HTML, err error) {
			if request.Rich {
				return inert.Rich(request.Text, request.Growing)
			}
			converted.Text, err = inert.HTML(request.Text)
			return converted, err
		}),
	}})
	if to == nil {
		return err
	}
	return cmp.Or(err, to.End())
}

func layOut(document *page.Page, request draw.Layout) draw.Rows {
	document.Width, document.Styler = request.Width, inline.Styler{Marks: request.Marks}
	if document.Write(request.Text); !request.End {
		return draw.Rows{Final: document.Take(), Preview: document.Preview()}
	}
	document.End()
	defer func() { *document = page.Page{} }()
	return draw.Rows{Final: document.Take()}
}
