package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

var agentLong = measure.Case{
	Name: "agent-long", Title: "an agent runs thousands of commands in a context of 8,000 tokens", Rounds: 3,
	Setup: addSmallModel,
	Entrants: []measure.Entrant{
		longRun("100 steps", "small/m", 100),
		longRun("1,000 steps", "small/m", 1000),
		longRun("5,000 steps", "small/m", 5000),
		longRun("1,000 steps, context unknown", "mock/m", 1000),
	},
	Targets: []measure.Target{
		measure.Step("1,000 steps", "100 steps", 900),
		measure.Step("5,000 steps", "1,000 steps", 4000),
		measure.Cost("5,000 steps", "1,000 steps").AtMost(5.5), // five, and a tenth for noise
		measure.Growth("5,000 steps", "1,000 steps").AtMost(2),
	},
}

const (
	smallWindow = 8000
	longTask    = "Count on, and never stop early."
	// Only a shell that lasts turns this into the number of the step.
	longCommand = `printf 'step-%d-ran %0500d\n' $((++step)) 0`
)

func addSmallModel(_ context.Context, r *rig.Rig) error {
	const file = ".config/kumi/config.toml"
	settings, err := os.ReadFile(r.Path(file))
	return cmp.Or(err, r.Write(file, fmt.Sprintf("%s[providers.small]\nbase_url = %q\ncontext = %d\n", settings, r.Provider.BaseURL, smallWindow)))
}

func longRun(name, model string, steps int) measure.Entrant {
	job := func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
		script := provider.Dialect{Tool: "shell", Argument: "command"}.LongTask(longCommand, steps, smallWindow, prose.New().Text(2000), finalAnswer)
		outcome, err := r.Run(ctx, client, "", script)
		if err != nil {
			return rig.Sample{}, err
		}
		for _, text := range []string{longTask, fmt.Sprintf("step-%d-ran", steps)} {
			if !bytes.Contains(outcome.LastRequest, []byte(text)) {
				return outcome.Sample, fmt.Errorf("the last request lacks %q", text)
			}
		}
		return outcome.Sample, checkPrinted(outcome, []byte(finalAnswer))
	}
	return measure.Entrant{Name: name, Client: rig.Kumi("agent", "--yolo", "--model", model, "--max-steps", "9999", "-m", longTask), Job: job}
}
