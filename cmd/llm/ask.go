package main

import (
	"context"
	"fmt"
	"os"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/history"
	"kumi/cmd/llm/internal/route"
	"kumi/lib/answer"
	"kumi/lib/fence"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// ask puts one question, and prints the answer.
func ask(ctx context.Context, cmd *cli.Command, models *engine.Engine) error {
	f, wrongForm := readForm(cmd, models)
	if f.extract || f.base.Schema != nil {
		_ = cmd.Set("raw", "true") // neither code nor JSON is Markdown
	}
	return answer.Print(ctx, cmd, func(ctx context.Context, emit rpc.Emit) (wire.Answer, error) {
		if wrongForm != nil {
			return wire.Answer{}, wrongForm
		}
		follow, err := conversationToFollow(cmd)
		if err != nil {
			return wire.Answer{}, err
		}
		request, err := readQuestion(ctx, cmd, f, models.Router.Settings.Offline)
		if err != nil {
			return wire.Answer{}, err
		}
		generate := func(emit rpc.Emit) (wire.Answer, error) {
			if follow == nil {
				return askAndSave(ctx, cmd, models, request, f.extract, emit)
			}
			if request.Model != "" { // a mistyped one must not leave the question in the conversation
				_, model, err := models.Resolve(ctx, request.Model, route.Answers)
				if err != nil {
					return wire.Answer{}, err
				}
				request.Model = model.ID
			}
			reply, dir, err := history.FollowUp(ctx, *follow, request, emit)
			tool.SetData(ctx, "dir", dir)
			return reply, err
		}
		if f.extract {
			return extract(generate, emit)
		}
		return generate(emit)
	})
}

func conversationToFollow(cmd *cli.Command) (*wire.Open, error) {
	switch name := cmd.String("session"); {
	case cmd.IsSet("session") && (name == "" || cmd.Bool("continue")):
		return nil, tool.Usagef(cmd, "--session needs a name, and does not go with --continue")
	case (cmd.Bool("cache") || cmd.IsSet("save") && !cmd.Bool("save")) && (name != "" || cmd.Bool("continue")):
		return nil, tool.Usagef(cmd, "--cache and --save=false do not go with --continue or --session, which add to a conversation")
	case name != "":
		return &wire.Open{Conversation: name, Create: true}, nil
	case cmd.Bool("continue"):
		dir, err := history.Latest()
		return &wire.Open{Conversation: dir}, err
	}
	return nil, nil
}

func askAndSave(ctx context.Context, cmd *cli.Command, models *engine.Engine, request backend.Request, needsCode bool, emit rpc.Emit) (wire.Answer, error) {
	generate := models.Generate
	if cmd.Bool("cache") {
		generate = cached{models, needsCode, cmd.Bool("usage")}.generate
	}
	var usage *wire.Usage
	reply, err := generate(ctx, request, func(kind string, body any) error {
		if used, ok := body.(wire.Usage); ok {
			usage = &used
		}
		return emit(kind, body)
	})
	wanted := cmd.Bool("save")
	if !wanted && (cmd.IsSet("save") || !models.Router.Settings.History || !term.Watched(os.Stdout)) {
		return reply, err
	}
	said := reply
	if err != nil { // what was shown is what -c follows up
		partial := wire.AsFailure(err).Message
		if partial == nil || partial.Content == "" {
			return reply, err
		}
		_, model, _ := models.Resolve(ctx, request.Model, route.Answers) // as it has been already
		said = wire.Answer{Message: *partial, Model: model.ID, Finish: wire.FinishLength}
	}
	dir, saveErr := history.Save(context.WithoutCancel(ctx), request, said, usage)
	switch {
	case saveErr == nil:
		tool.SetData(ctx, "dir", dir)
	case wanted && err == nil:
		return reply, fmt.Errorf("the exchange was not saved: %w", saveErr)
	default:
		term.Warn("the exchange was not saved: %v", saveErr)
	}
	return reply, err
}

// extract holds the text back until the answer is whole: half a command must not reach a shell.
func extract(generate func(rpc.Emit) (wire.Answer, error), emit rpc.Emit) (wire.Answer, error) {
	reply, err := generate(func(kind string, body any) error {
		if kind == "text" {
			return nil
		}
		return emit(kind, body)
	})
	if err != nil || len(reply.Message.ToolCalls) > 0 {
		return reply, err
	}
	code, found := fence.First(reply.Message.Content)
	if !found {
		return wire.Answer{}, wire.WithPartial(fmt.Errorf("the answer has no code block with a clear end; ask for one, or leave out -x. It says:\n%s", reply.Message.Content), &reply.Message)
	}
	return reply, emit("text", wire.Text{Text: code})
}
