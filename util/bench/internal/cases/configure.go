package cases

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var configureStart = measure.Case{
	Name: "configure", Title: "configure draws its first screen", Rounds: 21,
	Entrants: []measure.Entrant{
		{Name: "menu", Client: rig.Kumi("configure"), Job: openMenu},
		{Name: "first run", Client: rig.Kumi("configure"), Job: openProviders},
	},
	Targets: []measure.Target{measure.Time("menu").Under(50), measure.Time("first run").Under(50)},
}

var lastRow, leaveMenu = cue{"Esc back", ""}, cue{"Quit", "\x1b"}

func openMenu(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return onTerminal(ctx, r, client, nil, []cue{lastRow}, leaveMenu)
}

func openProviders(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	noOllama := httptest.NewServer(http.NotFoundHandler())
	defer noOllama.Close()
	env := []string{"KUMI_CONFIG=" + os.DevNull, "OLLAMA_HOST=" + noOllama.URL}
	return onTerminal(ctx, r, client, env, []cue{lastRow}, cue{"another server", "\x1b"}, leaveMenu)
}
