package cases

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"time"

	"kumi/lib/sibling"
	"kumi/lib/wire"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var smallCalls = measure.Case{
	Name: "calls", Title: "the small calls that scripts make in loops", Rounds: 100,
	Setup: func(ctx context.Context, r *rig.Rig) error {
		stopAtClose(ctx, r, rig.Kumi("shell", "stop", "-n", shellName))
		return nil
	},
	Entrants: []measure.Entrant{
		{Name: "shell run true", Client: rig.Kumi("shell", "run", "-n", shellName, "true"), Job: runSilently},
		{Name: "chat say", Client: rig.Kumi("chat"), Job: sayOnce},
		{Name: "llm --rpc", Client: rig.Kumi("llm", "--rpc"), Job: coprocesses{}.generate},
		{Name: "llm", Client: rig.Kumi("llm"), Job: askBriefly},
		{Name: "kumi llm", Client: rig.Kumi("kumi", "llm"), Job: askBriefly},
	},
	Targets: []measure.Target{measure.Excess("kumi llm", "llm").Under(2)},
}

const (
	shellName   = "bench"
	callTimeout = 10 * time.Second
)

func stopAtClose(ctx context.Context, r *rig.Rig, client rig.Client) {
	r.AtClose(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		defer cancel()
		if stop, err := r.Command(ctx, client); err == nil {
			stop.Stderr = os.Stderr
			_ = stop.Run()
		}
	})
}

func runSilently(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", nil)
	if err != nil {
		return rig.Sample{}, err
	}
	return outcome.Sample, checkPrinted(outcome, nil)
}

// sayOnce starts from the same conversation each time, or later rounds would do more.
func sayOnce(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	dir, texts := r.Path(conversationDir(0)), history(3)
	if err := os.RemoveAll(dir); err != nil {
		return rig.Sample{}, err
	}
	if err := writeConversation(r, 0, texts); err != nil {
		return rig.Sample{}, err
	}
	sample, err := shortExchange("", append(texts, question)...).run(ctx, r, client.With("-c", dir, "say", question))
	if stored, _ := fs.Glob(os.DirFS(dir), "*.md"); err == nil && len(stored) != len(texts)+2 {
		err = fmt.Errorf("it left %d messages in the conversation, not %d", len(stored), len(texts)+2)
	}
	return sample, err
}

// coprocesses keeps one alive for each rig, from its warm-up on.
type coprocesses map[*rig.Rig]*sibling.Coprocess

func (running coprocesses) on(ctx context.Context, r *rig.Rig, client rig.Client) (*sibling.Coprocess, error) {
	if running[r] == nil {
		cmd, err := r.Command(ctx, client)
		if err != nil {
			return nil, err
		}
		if running[r], err = sibling.StartCommand(cmd); err != nil {
			return nil, err
		}
		r.AtClose(func() { _ = running[r].Close() })
	}
	return running[r], nil
}

func (running coprocesses) generate(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	llm, err := running.on(ctx, r, client)
	if err != nil {
		return rig.Sample{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	r.Provider.Play(shortAnswer().AtOnce())
	request := wire.Generate[wire.Message]{Messages: []wire.Message{{Role: wire.User, Content: question}}}
	var answer wire.Answer
	started := time.Now()
	err = llm.Do(ctx, "generate", request, &answer, nil)
	outcome := rig.Outcome{Sample: rig.Sample{Time: rig.InMilliseconds(time.Since(started))}, Stdout: []byte(answer.Message.Content)}
	outcome.Traffic, outcome.LastRequest = r.Provider.Seen()
	return outcome.Sample, cmp.Or(err, shortExchange("", question).check(outcome, client))
}
