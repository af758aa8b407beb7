package rounds

import (
	"context"
	"errors"
	"io"
	"os"

	"kumi/lib/answer"
	"kumi/lib/gitdiff"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// ask shows the reply as it comes, and returns it only if it is whole.
func (j *Job) ask(ctx context.Context) (string, error) {
	shown := &answer.Lines{To: term.Stderr}
	if term.Colours(os.Stderr) {
		shown.To = faint{}
	}
	defer shown.Close()
	var reply wire.Answer
	err := j.Chat.Do(ctx, "generate", j.Turn, &reply, rpc.Relay(func(kind string, body any) error {
		switch body := body.(type) {
		case wire.Text:
			if kind == "text" {
				return shown.Write(body.Text)
			}
		case wire.Retry:
			answer.WarnOfRetry(body)
		case wire.Usage:
			j.Usage = j.Usage.Plus(body)
		}
		return nil
	}))
	if failure, ok := errors.AsType[*wire.Failure](err); ok && failure.Kind == wire.KindLength { // llm would offer --allow-cut
		failure.Text = wire.Cause(failure.Text) + "; raise it with -o max_tokens=N, or ask for less at once"
		return "", failure
	}
	return reply.Message.Content, err
}

// faint sets the reply apart from the diff, which is what counts.
type faint struct{}

func (faint) Write(text []byte) (int, error) {
	_, err := os.Stderr.WriteString("\x1b[2m" + term.Visible(string(text)) + "\x1b[m")
	return len(text), err
}

func (j *Job) show(diff string) error {
	if j.Diffs != term.Stdout || !term.Colours(os.Stdout) {
		_, err := io.WriteString(j.Diffs, diff)
		return err
	}
	_, err := os.Stdout.WriteString(gitdiff.Coloured(diff))
	return err
}
