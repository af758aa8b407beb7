package main

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/request"
	"kumi/lib/attach"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/template"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// readQuestion reads the input of one question, and returns its request.
func readQuestion(ctx context.Context, cmd *cli.Command, f form, offline bool) (r backend.Request, err error) {
	r = f.base
	if cmd.IsSet("var") {
		for i, source := range f.attachments {
			var missing []string
			if f.attachments[i], missing = template.Fill(source, f.lookUp); len(missing) > 0 {
				return r, noValue(missing[0])
			}
		}
	}
	prompt := input.Prompt{Words: f.words, NoStdin: cmd.Bool("no-stdin") || slices.Contains(f.attachments, "-"), Optional: len(f.attachments) > 0}
	if cmd.Bool("messages") {
		if prompt.NoStdin {
			return r, tool.Usagef(cmd, "--messages needs stdin, so it cannot go with -n or --attach -")
		}
		if r.Messages, err = request.Messages(ctx); err != nil {
			return r, err
		}
		prompt.NoStdin, prompt.Optional = true, true
	}
	question := backend.Message{Role: wire.User}
	if f.templated {
		f.system, question.Content, err = f.fill(ctx, cmd, prompt)
	} else {
		question.Content, err = request.Prompt(ctx, prompt)
	}
	if err != nil {
		return r, err
	}
	// Loaded now, so that what is saved is what was sent.
	if question.Attachments, err = attach.All(ctx, f.attachments, offline); err != nil {
		return r, err
	}
	if len(question.Content) > len(`""`) || len(question.Attachments) > 0 {
		r.Messages = append(r.Messages, question)
	}
	if f.system != "" {
		r.Messages = slices.Insert(r.Messages, 0, backend.Message{Role: wire.System, Content: wire.String(f.system)})
	}
	return r, nil
}

func (f form) lookUp(name string) (string, bool) {
	value, known := f.vars[name]
	return value, known
}

func noValue(name string) error {
	return exit.Errorf(exit.Usage, "{{%s}} has no value; give it with --var %[1]s=VALUE", name)
}

// fill puts the input where the template says, or else after it. Stdin is data, and is never filled.
func (f form) fill(ctx context.Context, cmd *cli.Command, prompt input.Prompt) (system string, content wire.JSON, err error) {
	names := template.Names(f.system, f.prompt)
	if cmd.IsSet("var") {
		var missing []string
		prompt.Words, missing = template.Fill(prompt.Words, f.lookUp)
		names = append(names, missing...)
	}
	for _, name := range names {
		if _, known := f.vars[name]; !known && name != template.Input {
			return "", nil, noValue(name)
		}
	}
	_, given := f.vars[template.Input]
	placed := slices.Contains(names, template.Input) && !given
	// A prompt that stands alone reads stdin as arguments do: only if something is there.
	prompt.Optional = !placed && f.prompt != "" || prompt.Optional
	prompt.NeedsData = f.needsStdin && len(f.attachments) == 0
	text, err := prompt.Read(ctx)
	if err != nil {
		return "", nil, err
	}
	if placed {
		f.vars[template.Input], text = text, ""
	}
	system, _ = template.Fill(f.system, f.lookUp)
	filled, _ := template.Fill(f.prompt, f.lookUp)
	if filled != "" && text != "" {
		filled = strings.TrimSuffix(filled, "\n") + "\n\n"
	}
	return system, wire.String(filled + text), nil
}
