package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/term"
	"kumi/util/job/internal/logfile"
	"kumi/util/job/internal/store"
)

const followPause = 100 * time.Millisecond

func printLog(ctx context.Context, cmd *cli.Command) error {
	_, jobs, _, err := choose(cmd)
	switch {
	case err != nil:
		return err
	case len(jobs) == 0:
		return exit.Errorf(exit.Usage, "there are no jobs; start one with job start -- COMMAND")
	case len(jobs) > 1:
		return exit.Errorf(exit.Usage, "there are several jobs; name one of: %s", namesOf(jobs))
	}
	job := jobs[0]
	printer := logPrinter{out: cmd.Writer, asText: term.Is(os.Stdout) || cmd.Bool("json")}
	for tail := cmd.Int("tail"); ; tail = 0 {
		state := job.State()
		parts, err := logfile.Read(job.Dir, printer.offset)
		if err != nil {
			return err
		}
		if tail > 0 {
			parts, printer.offset = lastLines(parts, tail)
		}
		more := cmd.Bool("follow") && state.Is == store.Running
		if err := printer.print(parts, more); err != nil {
			return err
		}
		if !more {
			return printer.verdict(standing{Job: job, State: state})
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(followPause):
		}
	}
}

type logPrinter struct {
	out         io.Writer
	asText      bool
	offset, cut int64
}

func (p *logPrinter) print(parts []logfile.Part, more bool) error {
	for _, part := range parts {
		if gap := part.Start - p.offset; gap > 0 {
			p.cut += gap
			if _, err := fmt.Fprintf(p.out, "\n[%d bytes cut]\n", gap); err != nil {
				return err
			}
		}
		if more && p.asText {
			part.Data = input.WholeRunes(part.Data)
		}
		if p.offset = part.End(); p.asText {
			part.Data = []byte(plain(part.Data))
		}
		if _, err := p.out.Write(part.Data); err != nil {
			return err
		}
	}
	return nil
}

// verdict keeps a part of the output from passing for all of it.
func (p *logPrinter) verdict(job standing) error {
	switch {
	case p.cut > 0:
		return exit.Errorf(exit.Failed, "%d bytes were cut from the middle of this log; to keep all, have the command write to a file", p.cut)
	case job.Is == store.Lost, job.LogError != "":
		return exit.Errorf(exit.Failed, "%s", strings.TrimPrefix(job.headline(), "job "))
	case job.Is == store.Running:
		term.Warn("%s is still running", job.Name)
	}
	return nil
}

// lastLines returns the parts that hold the last lines, and the offset of the first of them.
func lastLines(parts []logfile.Part, lines int) ([]logfile.Part, int64) {
	if len(parts) == 0 {
		return nil, 0
	}
	last := parts[len(parts)-1]
	before := len(last.Data) - 1
	for ; lines > 0 && before >= 0; lines-- {
		before = bytes.LastIndexByte(last.Data[:before], '\n')
	}
	if before < 0 {
		return parts, 0
	}
	last = logfile.Part{Start: last.Start + int64(before) + 1, Data: last.Data[before+1:]}
	return []logfile.Part{last}, last.Start
}

// plain drops colours, and leaves the last state of a progress bar.
func plain(output []byte) string {
	text := strings.ToValidUTF8(string(output), "\uFFFD")
	if strings.Contains(text, "\x1b") {
		text = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`).ReplaceAllString(text, "")
	}
	var shown strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		shown.WriteString(content[strings.LastIndexByte(content, '\r')+1:])
		if strings.HasSuffix(line, "\n") {
			shown.WriteByte('\n')
		}
	}
	return shown.String()
}
