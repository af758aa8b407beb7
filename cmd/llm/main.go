// Command llm asks a model and streams the answer. It exits 0 only for a whole one.
//
// It waits on the network and not on the CPU, so the runtime is spared its watch on the CPU limit.
//
//go:debug updatemaxprocs=0
//go:debug containermaxprocs=0
package main

import (
	"context"
	"runtime"
	"slices"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/request"
	"kumi/lib/answer"
	"kumi/lib/attach"
	"kumi/lib/config"
	"kumi/lib/input"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

func main() {
	tool.Filter(&cli.Command{
		Name:      "llm",
		Usage:     "ask a model, and stream the answer",
		ArgsUsage: "[PROMPT…]",
		Description: tool.Examples(
			"The prompt is stdin, the arguments, or stdin and then the arguments.\nThe exit status is 0 only for a whole answer.",
			`git diff | llm "write a commit message"`,
			`llm -n -s "Answer in one line." -o temperature=0 "what is a pty?"`,
			`echo '{"role":"user","content":"hi"}' | llm --messages --events`,
		),
		Flags: append(answer.Flags(),
			&cli.StringFlag{Name: "system", Aliases: []string{"s"}, Usage: "use `TEXT` or @FILE as the system prompt"},
			input.NoStdinFlag(),
			attach.Flag(),
			&cli.BoolFlag{Name: "messages", Usage: "read stdin as JSON Lines messages"},
			&cli.StringFlag{Name: "tools", Usage: "offer the tools in the JSON `FILE`"},
			&cli.BoolFlag{Name: "dry-run", Usage: "print the request, and send nothing"},
			tool.RPCFlag(),
		),
		Action: run,
	})
}

func run(ctx context.Context, cmd *cli.Command) error {
	settings, err := config.Load()
	models := engine.New(settings)
	defer models.Close()
	// Wrong settings are the answer to each request, so that they reach its sender.
	generate := func(ctx context.Context, r backend.Request, emit rpc.Emit) (wire.Answer, error) {
		if err != nil {
			return wire.Answer{}, err
		}
		return models.Generate(ctx, r, emit)
	}
	switch {
	case cmd.Bool("rpc"):
		runtime.GOMAXPROCS(1) // handing a request between threads costs more than its work
		return tool.Serve(ctx, rpc.Server{Handlers: map[string]rpc.Handler{"generate": rpc.Handle(generate)}})
	case cmd.Bool("dry-run") && err != nil:
		return err
	case cmd.Bool("dry-run"):
		return preview(ctx, cmd, models)
	}
	return answer.Print(ctx, cmd, func(ctx context.Context, emit rpc.Emit) (wire.Answer, error) {
		r, err := readRequest(ctx, cmd)
		if err != nil {
			return wire.Answer{}, err
		}
		return generate(ctx, r, emit)
	})
}

func preview(ctx context.Context, cmd *cli.Command, models *engine.Engine) error {
	ctx, cancel := answer.WithTimeout(ctx, cmd)
	defer cancel()
	r, err := readRequest(ctx, cmd)
	if err != nil {
		return err
	}
	shown, err := models.Preview(ctx, r)
	if err != nil {
		return err
	}
	return tool.PrintJSON(cmd.Writer, shown)
}

func readRequest(ctx context.Context, cmd *cli.Command) (r backend.Request, err error) {
	r.Model, r.AllowCut = cmd.String("model"), cmd.Bool("allow-cut")
	if r.Params, err = answer.Params(cmd); err != nil {
		return r, err
	}
	if cmd.IsSet("tools") {
		if r.Tools, err = request.Tools(cmd.String("tools")); err != nil {
			return r, err
		}
	}
	system, err := input.Text(cmd.String("system"))
	if err != nil {
		return r, err
	}
	if r.Messages, err = readMessages(ctx, cmd); system != "" {
		r.Messages = slices.Insert(r.Messages, 0, backend.Message{Role: wire.System, Content: wire.String(system)})
	}
	return r, err
}

func readMessages(ctx context.Context, cmd *cli.Command) (messages []backend.Message, err error) {
	sources := cmd.StringSlice("attach")
	prompt := input.Prompt{NoStdin: cmd.Bool("no-stdin") || slices.Contains(sources, "-"), MayBeEmpty: len(sources) > 0}
	if prompt.Words, err = tool.Words(cmd); err != nil {
		return nil, err
	}
	if cmd.Bool("messages") {
		if prompt.NoStdin {
			return nil, tool.Usagef(cmd, "--messages needs stdin, so it cannot go with -n or --attach -")
		}
		if messages, err = request.Messages(ctx); err != nil || prompt.Words == "" && len(sources) == 0 {
			return messages, err
		}
		prompt.NoStdin = true
	}
	question := backend.Message{Role: wire.User}
	for _, source := range sources {
		attachment, err := attach.Named(ctx, source)
		if err != nil {
			return nil, err
		}
		question.Attachments = append(question.Attachments, attachment)
	}
	question.Content, err = request.Prompt(ctx, prompt)
	return append(messages, question), err
}
