package cases

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/creack/pty"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var configureStart = measure.Case{
	Name: "configure", Title: "configure draws its first screen", Rounds: 21,
	Entrants: []measure.Entrant{
		{Name: "menu", Client: rig.Kumi("configure"), Job: firstScreen("Quit")},
		{Name: "first run", Client: rig.Kumi("configure"), Job: firstScreen("another server", "KUMI_CONFIG="+os.DevNull)},
	},
	Targets: []measure.Target{measure.Time("menu").Under(50), measure.Time("first run").Under(50)},
}

// firstScreen times the start until a screen with text is whole, and then leaves by Esc.
func firstScreen(text string, env ...string) measure.Job {
	return func(ctx context.Context, r *rig.Rig, client rig.Client) (sample rig.Sample, err error) {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		defer cancel()
		cmd, err := r.Command(ctx, client)
		if err != nil {
			return sample, err
		}
		noOllama := httptest.NewServer(http.NotFoundHandler())
		defer noOllama.Close()
		cmd.Env = append(append(cmd.Environ(), "TERM=xterm", "OLLAMA_HOST="+noOllama.URL), env...)
		start := time.Now()
		tty, err := pty.Start(cmd)
		if err != nil {
			return sample, err
		}
		defer tty.Close()
		screen := &screen{File: tty}
		err = cmp.Or(screen.answer(text, ""), screen.answer("Esc back", "\x1b"))
		sample.Time = rig.InMilliseconds(time.Since(start))
		if len(env) > 0 {
			err = cmp.Or(err, screen.answer("Quit", "\x1b"))
		}
		_, _ = screen.seen.ReadFrom(tty) // which ends in an error, when the program does
		return sample, cmp.Or(err, cmd.Wait())
	}
}
