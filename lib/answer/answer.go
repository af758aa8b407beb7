// Package answer prints a model's answer as it arrives: as text, as events or
// in the --json envelope.
package answer

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/draw"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// Print runs generate, and prints its events as the flags of cmd ask.
func Print(ctx context.Context, cmd *cli.Command, generate func(context.Context, rpc.Emit) (wire.Answer, error)) error {
	ctx, cancel := WithTimeout(ctx, cmd)
	defer cancel()
	if cmd.Bool("events") {
		emit := rpc.Events(cmd.Writer)
		return emit.Finish(generate(ctx, emit))
	}
	text, reasoning := Markdown(cmd), &Lines{To: io.Discard}
	drawn, _ := text.(*draw.Writer)
	if drawn != nil {
		defer drawn.Close()
	}
	if cmd.Bool("show-reasoning") {
		reasoning.To = term.Stderr
	}
	var used wire.Usage
	if cmd.Bool("usage") {
		defer func() { TellUsage(used) }()
	}
	answer, err := generate(ctx, func(kind string, body any) error {
		if kind != "reasoning" {
			_ = reasoning.End()
		}
		switch body := body.(type) {
		case wire.Text:
			if kind == "text" {
				return text.Write(body.Text)
			}
			_ = reasoning.Write(body.Text)
		case wire.Retry:
			WarnOfRetry(body)
		case wire.Usage:
			if drawn != nil {
				_ = drawn.End() // the text is over, and a coprocess may have a warning to write
			}
			used = used.Plus(body)
			tool.SetData(ctx, "usage", used)
		}
		return nil
	})
	_ = reasoning.End()
	if cmd.Bool("json") {
		setData(ctx, answer, err)
		return err
	}
	err = cmp.Or(err, text.End())
	calls := &Lines{To: cmd.Writer}
	for _, call := range answer.Message.ToolCalls {
		line, encodeErr := wire.Encode(call)
		err = cmp.Or(err, encodeErr, calls.Write(string(line)), calls.End())
	}
	if answer.Finish == wire.FinishLength {
		term.Warn("the answer was cut off at the token limit")
	}
	return err
}

func setData(ctx context.Context, answer wire.Answer, err error) {
	if err != nil {
		tool.SetData(ctx, "kind", wire.AsFailure(err).Kind)
		return
	}
	tool.SetData(ctx, "model", answer.Model)
	tool.SetData(ctx, "finish", answer.Finish)
	if answer.Message.Reasoning != "" {
		tool.SetData(ctx, "reasoning", answer.Message.Reasoning)
	}
	if len(answer.Message.ToolCalls) > 0 {
		tool.SetData(ctx, "tool_calls", answer.Message.ToolCalls)
	}
}

// WarnOfRetry tells the user why the answer is late.
func WarnOfRetry(retry wire.Retry) {
	term.Warn("%s; trying again in %.1f s", wire.Cause(retry.Error), retry.Wait)
}

// Text takes streamed text. End finishes what was written, so that something
// else may follow it on the terminal; Close does that for the last time.
type Text interface {
	Write(text string) error
	End() error
	Close() error
}

// Markdown returns where cmd prints Markdown: render on a terminal, and else its writer.
func Markdown(cmd *cli.Command) Text {
	if draw.Wanted(cmd) {
		return draw.Start()
	}
	return &Lines{To: cmd.Writer}
}

// Lines writes streamed text, and remembers whether its last line is open.
type Lines struct {
	To   io.Writer
	open bool
}

func (l *Lines) Write(text string) error {
	if text == "" {
		return nil
	}
	l.open = !strings.HasSuffix(text, "\n")
	_, err := io.WriteString(l.To, text)
	return err
}

// End finishes the last line, if it is open.
func (l *Lines) End() error {
	if !l.open {
		return nil
	}
	return l.Write("\n")
}

// Close is End.
func (l *Lines) Close() error { return l.End() }
