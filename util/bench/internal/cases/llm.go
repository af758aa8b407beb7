package cases

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

var oneShot = measure.Case{
	Name: "one-shot", Title: "an answer of 20 chunks, over HTTP", Rounds: 200,
	Entrants: modelClients(askBriefly),
	Targets:  []measure.Target{measure.Speed("kumi", "aichat").AtLeast(2.3), measure.Cost("kumi", "bare").AtMost(1.2)},
}

var oneShotHTTPS = measure.Case{
	Name: "https", Title: "an answer of 20 chunks, over HTTPS with the system's roots and a 30 ms round trip", Rounds: 30,
	RoundTrip: 30 * time.Millisecond,
	Entrants:  modelClients(askBriefly),
	Targets:   []measure.Target{measure.Speed("kumi", "aichat").AtLeast(1)},
}

var stream = measure.Case{
	Name: "stream", Title: "an answer of 100,000 chunks", Rounds: 9,
	Entrants: append(modelClients(askAtLength), measure.Entrant{Name: "kumi, 20 pauses", Client: rig.Kumi("llm"), Job: askWithPauses}),
	Targets:  []measure.Target{measure.Speed("kumi", "aichat").AtLeast(5), measure.HeldBack("kumi, 20 pauses").AtMost(0)},
}

var largeStdin = measure.Case{
	Name: "stdin", Title: "10 MB of text through a pipe", Rounds: 9,
	Entrants: modelClients(askAboutStdin),
	Targets:  []measure.Target{measure.Speed("kumi", "aichat").AtLeast(6), measure.Memory("kumi").AtMost(30)},
}

func modelClients(job measure.Job) []measure.Entrant {
	return []measure.Entrant{
		{Name: "kumi", Client: rig.Kumi("llm"), Job: job},
		{Name: "bare", Client: rig.Bare, Job: job},
		{Name: "aichat", Client: rig.Peer(peers.Aichat), Job: job},
		// Without --no-limit, mods cuts its input in silence.
		{Name: "mods", Client: rig.Peer(peers.Mods, "--quiet", "--raw", "--no-cache", "--no-limit"), Job: job},
		{Name: "simonw/llm", Client: rig.Peer(peers.LLM, "--model", "m", "--no-log"), Job: job},
	}
}

const (
	question = "what is a pty?"
	// pausePatience is far longer than passing on a delta takes, even on a busy machine.
	pausePatience = time.Second
)

var (
	shortAnswer = sync.OnceValue(func() *provider.Answer { return provider.NewAnswer(prose.New().Tokens(20)) })
	longAnswer  = sync.OnceValue(func() *provider.Answer { return provider.NewAnswer(prose.New().Tokens(100_000)) })
	longScript  = sync.OnceValue(func() provider.Script { return longAnswer().InBlocks() })
	largeText   = sync.OnceValue(func() string { return prose.New().Text(10_000_000) })
)

// exchange is one request and its answer.
type exchange struct {
	stdin string
	// sent is the text of each message that the request must hold.
	sent   []string
	answer *provider.Answer
	script provider.Script
}

func shortExchange(stdin string, sent ...string) exchange {
	return exchange{stdin, sent, shortAnswer(), shortAnswer().AtOnce()}
}

func (e exchange) run(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, e.stdin, e.script)
	if err != nil {
		return rig.Sample{}, err
	}
	return outcome.Sample, e.check(outcome, client)
}

func (e exchange) check(outcome rig.Outcome, client rig.Client) error {
	printed := e.answer.Body
	if !client.IsBare() {
		printed = []byte(e.answer.Text)
	}
	return cmp.Or(checkRequests(outcome, 1), checkSent(outcome, client, e.sent...), checkPrinted(outcome, printed))
}

func askBriefly(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return shortExchange("", question).run(ctx, r, client.With(question))
}

func askAboutStdin(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return shortExchange(largeText(), largeText()).run(ctx, r, client.With("summarize this"))
}

func askAtLength(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return exchange{sent: []string{question}, answer: longAnswer(), script: longScript()}.run(ctx, r, client.With(question))
}

func askWithPauses(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	var heldBack atomic.Int64
	paused := shortExchange("", question)
	paused.script = paused.answer.Pausing(func(sent int) {
		if heldBack.Load() == 0 {
			heldBack.Store(int64(r.AwaitOutput(sent, pausePatience)))
		}
	})
	sample, err := paused.run(ctx, r, client.With(question))
	sample.HeldBack = int(heldBack.Load())
	return sample, err
}
