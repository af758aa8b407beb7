package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/creack/pty"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var agentPrompt = measure.Case{
	Name: "agent-ui", Title: "agent starts on a terminal", Rounds: 21,
	Entrants: []measure.Entrant{
		{Name: "shows a typed key", Client: rig.Kumi("agent"), Job: typeUntil("§")},
		{Name: "names its session", Client: rig.Kumi("agent"), Job: typeUntil("ask mode")},
	},
	Targets: []measure.Target{measure.Time("shows a typed key").Under(50)},
}

// typeUntil types a key once the program has taken the terminal, whose own echo is then off, and times the start until text shows.
func typeUntil(text string) measure.Job {
	return func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
		return onTerminal(ctx, r, client, nil, []cue{{"\x1b[?2004h", "§"}, {text, ""}}, cue{"ask mode", "\x15\x04"})
	}
}

// cue is a text to wait for, and the keys to type then.
type cue struct{ text, keys string }

// onTerminal times the start until the last of the timed cues. Those that follow must end the program.
func onTerminal(ctx context.Context, r *rig.Rig, client rig.Client, env []string, timed []cue, leaving ...cue) (sample rig.Sample, err error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd, err := r.Command(ctx, client)
	if err != nil {
		return sample, err
	}
	cmd.Env = append(append(cmd.Environ(), "TERM=xterm"), env...)
	start := time.Now()
	tty, err := pty.Start(cmd)
	if err != nil {
		return sample, err
	}
	defer tty.Close()
	screen := &screen{File: tty}
	for i, cue := range slices.Concat(timed, leaving) {
		if err = cmp.Or(err, screen.answer(cue.text, cue.keys)); i < len(timed) {
			sample.Time = rig.InMilliseconds(time.Since(start))
		}
	}
	_, _ = screen.seen.ReadFrom(tty) // which ends in an error, when the program does
	return sample, cmp.Or(err, cmd.Wait())
}

type screen struct {
	*os.File
	seen bytes.Buffer
}

// answer types keys once text has shown.
func (s *screen) answer(text, keys string) error {
	for buffer, searched := make([]byte, 4096), 0; !bytes.Contains(s.seen.Bytes()[searched:], []byte(text)); {
		searched = max(0, s.seen.Len()-len(text))
		n, err := s.Read(buffer)
		if s.seen.Write(buffer[:n]); err != nil {
			return fmt.Errorf("%q never showed, and the screen ends with %q", text, ending(s.seen.Bytes()))
		}
	}
	_, err := s.WriteString(keys)
	return err
}
