package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/util/job/internal/logfile"
	"kumi/util/job/internal/store"
)

const (
	// A log of up to wholeLog is printed whole. Longer ones share that much, and each gets at least leastEnd.
	wholeLog = 14 << 10
	leastEnd = 4 << 10
	// runningEnd is enough to tell how far a job has come.
	runningEnd = 600
	// shellRoom is what the agent's shell passes on uncut, less a margin.
	shellRoom = 15 << 10
	// headlineRoom is set aside for each job.
	headlineRoom = 60
)

// report is what one wait prints.
type report struct {
	out    io.Writer
	folder store.Store
	// share is how much of a long log is printed.
	share int
	// room, if paged, is what is left for logs. The shell would cut from the
	// middle of an answer, so a log that does not fit is put off whole.
	room   int
	paged  bool
	jobs   []standing
	putOff []store.Job
}

func newReport(cmd *cli.Command, folder store.Store, count int) *report {
	return &report{
		out: cmd.Writer, folder: folder, share: max(leastEnd, wholeLog/max(count, 1)),
		room: shellRoom - count*headlineRoom, paged: term.InAgent() && term.Is(os.Stdout) && !cmd.Bool("json"),
	}
}

// add prints a job that has ended. Claimed says that this process has marked it as reported.
func (r *report) add(ctx context.Context, job standing, claimed bool) error {
	fitted, err := r.print(job, wholeLog, r.share)
	if err == nil && !fitted {
		r.putOff = append(r.putOff, job.Job)
	}
	if claimed && (err != nil || !fitted) {
		job.Unclaim()
	}
	if err == nil && mayBeRead(os.Stdout) {
		tellSeen(ctx, r.folder, job)
	}
	return err
}

// mayBeRead is false for a file and for /dev/null, of which the model sees nothing.
func mayBeRead(out *os.File) bool {
	info, err := out.Stat()
	return term.Is(out) || err == nil && info.Mode()&os.ModeNamedPipe != 0
}

func (r *report) print(job standing, whole, share int) (fitted bool, err error) {
	end, err := endOfLog(job.Job, whole, share)
	if err != nil {
		end = fmt.Sprintf("[the log cannot be read: %v]\n", err)
	}
	if fitted = !r.paged || len(end) <= r.room || len(r.jobs) == 0 || end == ""; fitted {
		job.Log, r.room = end, r.room-len(end)
	}
	r.jobs = append(r.jobs, job)
	_, err = io.WriteString(r.out, job.headline()+"\n"+job.Log)
	return fitted, err
}

// giveUp prints the jobs that had not ended in time.
func (r *report) giveUp(jobs []store.Job) error {
	for _, job := range jobs {
		if _, err := r.print(standing{Job: job, State: store.State{Is: store.Running}}, runningEnd, runningEnd); err != nil {
			return err
		}
	}
	r.sayWhatIsPutOff()
	return exit.Errorf(exit.Failed, "still running: %s; job wait again, or job stop NAME", namesOf(jobs))
}

func (r *report) sayWhatIsPutOff() {
	if len(r.putOff) > 0 {
		term.Warn("no room here for the logs of: %s; job wait prints more of them, and job log NAME one", namesOf(r.putOff))
	}
}

// verdict has the status of the first job that failed.
func (r *report) verdict() error {
	r.sayWhatIsPutOff()
	var failed []store.Job
	status := 0
	for _, job := range r.jobs {
		if own := *cmp.Or(job.Status, new(exit.Failed)); own != 0 {
			failed, status = append(failed, job.Job), cmp.Or(status, own)
		}
	}
	switch {
	case status == 0:
		return nil
	case len(r.jobs) == 1:
		return exit.Quietly(status)
	}
	return exit.Errorf(status, "%d of %d did not succeed: %s", len(failed), len(r.jobs), namesOf(failed))
}

// endOfLog returns a log of up to whole bytes, or else its last share, as plain lines.
func endOfLog(job store.Job, whole, share int) (string, error) {
	parts, err := logfile.Read(job.Dir, -int64(whole))
	if err != nil || len(parts) == 0 {
		return "", err
	}
	last := parts[len(parts)-1]
	end, note := last.Data, ""
	if last.Start > 0 {
		end = end[max(0, len(end)-share):]
		if newline := bytes.IndexByte(end[:len(end)/2], '\n'); newline >= 0 {
			end = end[newline+1:]
		}
		note = fmt.Sprintf("[%d earlier bytes left out; see job log %s]\n", last.End()-int64(len(end)), job.Name)
	}
	return note + strings.TrimSuffix(plain(end), "\n") + "\n", nil
}
