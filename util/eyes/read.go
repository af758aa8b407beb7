package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
	"kumi/util/eyes/internal/reading"
	"kumi/util/eyes/internal/summary"
)

func read(ctx context.Context, s *session) error {
	to := s.Writer
	if s.model.IsDry() {
		to = io.Discard
	}
	_, err := s.readTo(ctx, to)
	return err
}

func (s *session) readTo(ctx context.Context, to io.Writer) (hasText bool, _ error) {
	job := reading.Job{Model: s.model, Pages: pageRange(s.String("pages")), Extract: cmp.Or(s.String("extract"), "both"), Charset: s.String("charset"), Jobs: s.jobs(), To: to}
	err := job.Run(ctx, s.files[0])
	tool.SetData(ctx, "seen", append([]int{}, job.Seen...))
	tool.SetData(ctx, "missing", append([]int{}, job.Missing...))
	return job.HasText, err
}

// pageRange is empty for all pages.
func pageRange(typed string) string {
	if strings.EqualFold(typed, "all") {
		return ""
	}
	return typed
}

// jobs is 1 in a dry run, whose requests then come in order.
func (s *session) jobs() int {
	if s.model.IsDry() {
		return 1
	}
	return s.Int("jobs")
}

func summarize(ctx context.Context, s *session) error {
	tooLarge := exit.Errorf(exit.Usage, "the text is larger than the limit of %d MB; summarize a part of it", wire.MaxPrompt>>20)
	if file := s.files[0]; file.IsText && !file.MayBeNotebook && file.Size > wire.MaxPrompt {
		return tooLarge
	}
	var text strings.Builder
	hasText, unread := s.readTo(ctx, &text)
	switch {
	case !hasText || ctx.Err() != nil || exit.Status(unread) > exit.Failed:
		return cmp.Or(context.Cause(ctx), unread)
	case text.Len() > wire.MaxPrompt:
		return tooLarge
	}
	job := summary.Job{Model: s.model, Length: s.String("length"), Focus: s.focus, Jobs: s.jobs()}
	if unread != nil {
		job.Gaps = []error{unread}
	}
	err := s.stream(ctx, func(emit rpc.Emit) (wire.Answer, error) {
		reply, err := job.Run(ctx, text.String(), emit)
		if err == nil && len(job.Gaps) > 0 && !s.model.IsDry() {
			err = emit("text", wire.Text{Text: "\n\n(Some of the document could not be read, and is not covered.)"})
		}
		return reply, err
	})
	if err != nil || len(job.Gaps) == 0 {
		return err
	}
	last := len(job.Gaps) - 1
	for _, gap := range job.Gaps[:last] {
		term.Warn("%v", gap)
	}
	return fmt.Errorf("the summary is incomplete: %w", job.Gaps[last])
}
