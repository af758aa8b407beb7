package cases

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"kumi/lib/wire"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

var (
	drivers      = dialects("drivers", "an answer of 20 chunks in each dialect", 100, 0, 20)
	driversUsual = dialects("drivers-usual", "a prompt of 200 KB and an answer of 2,000 chunks in each dialect", 50, 200_000, 2000)
	driversLarge = dialects("drivers-large", "a prompt of 2 MB and an answer of 20,000 chunks in each dialect", 15, 2_000_000, 20_000)
)

// dialects compares each API with the chat API, which needs no driver.
func dialects(name, title string, rounds, promptSize, chunks int) measure.Case {
	c := measure.Case{Name: name, Title: title, Rounds: rounds}
	apis := []string{"openai", "responses", "anthropic", "google", "bedrock"}
	c.Setup = func(_ context.Context, r *rig.Rig) error {
		settings := ""
		for _, api := range apis {
			settings += fmt.Sprintf("[providers.via-%s]\napi = %[1]q\nbase_url = %q\n", api, r.Provider.BaseURL)
		}
		// Bedrock's comes last. Without an API key it takes its slower way, and signs.
		return cmp.Or(r.Write(".config/kumi/config.toml", settings+`region = "us-east-1"`),
			r.Write(".aws/credentials", "[default]\naws_access_key_id = bench\naws_secret_access_key = bench\n"))
	}
	prompt := sync.OnceValue(func() string { return prose.New().Text(promptSize) + question })
	answer := sync.OnceValue(func() *provider.Answer { return provider.NewAnswer(prose.New().Tokens(chunks)) })
	for _, api := range apis {
		script := sync.OnceValue(func() provider.Script { return answer().In(api) })
		c.Entrants = append(c.Entrants, measure.Entrant{
			Name: api, Client: rig.Kumi("llm", "--model", "via-"+api+"/m"),
			Job: func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
				outcome, err := r.Run(ctx, client, prompt(), script())
				if err == nil && !bytes.Contains(outcome.LastRequest, wire.String(prompt())) {
					err = errors.New("the request lacks the prompt, or has it changed")
				}
				return outcome.Sample, cmp.Or(err, checkRequests(outcome, 1), checkPrinted(outcome, []byte(answer().Text)))
			},
		})
		if api != apis[0] {
			c.Targets = append(c.Targets, measure.Excess(api, apis[0]).AtMost(10))
		}
	}
	return c
}
