// Package driver reaches a model through an executable llm-NAME.
package driver

import (
	"cmp"
	"context"
	"os/exec"
	"strings"
	"sync"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/openai"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Driver is one provider's driver, started on first use and again if it dies.
type Driver struct {
	provider config.Provider
	init     wire.Init

	mu        sync.Mutex
	process   *process
	forwarded map[string]*openai.Client
}

type process struct {
	*sibling.Coprocess
	// ready is closed once init has ended, with initErr.
	ready   chan struct{}
	initErr error
}

// New returns the driver for provider.
func New(provider config.Provider, key string, offline bool) *Driver {
	return &Driver{
		provider: provider,
		init: wire.Init{
			BaseURL: provider.BaseURL, Key: key, Headers: provider.Headers, Context: provider.Context,
			Region: provider.Region, Project: provider.Project, Offline: offline,
		},
		forwarded: map[string]*openai.Client{},
	}
}

// Name returns the name of the executable that speaks api.
func Name(api string) string { return "llm-" + api }

func (d *Driver) start() (*process, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process != nil {
		if !d.process.Ended() {
			return d.process, nil
		}
		_ = d.process.Close()
		d.process = nil
	}
	name := Name(d.provider.API)
	path, err := sibling.Path(name)
	if err != nil {
		if path, err = exec.LookPath(name); err != nil || strings.Contains(name, "/") {
			return nil, exit.Errorf(exit.Missing, "there is no driver %s beside llm or on PATH; install it, or mend providers.%s.api", name, d.provider.Name)
		}
	}
	coprocess, err := sibling.StartCommand(exec.Command(path))
	if err != nil {
		return nil, err
	}
	started := &process{Coprocess: coprocess, ready: make(chan struct{})}
	init := coprocess.Start("init", d.init)
	go func() {
		defer close(started.ready)
		started.initErr = init.Wait(context.Background(), nil, nil)
	}()
	d.process = started
	return started, nil
}

// do sends a request without waiting for init to end, which saves a round trip.
func (d *Driver) do(ctx context.Context, kind string, body, result any, onEvent func(rpc.Line) error) error {
	running, err := d.start()
	if err != nil {
		return err
	}
	err = running.Do(ctx, kind, body, result, onEvent)
	select {
	case <-running.ready:
		if err != nil && ctx.Err() == nil && running.initErr != nil {
			return running.initErr
		}
	default:
	}
	return err
}

// Generate implements backend.Backend.
func (d *Driver) Generate(ctx context.Context, request backend.Request, stream backend.Stream) (backend.Result, error) {
	var result backend.Result
	var answer wire.Answer
	streamed := false
	err := d.do(ctx, "generate", request, &answer, rpc.Relay(func(kind string, body any) error {
		var delta backend.Delta
		switch kind {
		case "text":
			delta.Text, streamed = body.(wire.Text).Text, true
		case "reasoning":
			delta.Reasoning, streamed = body.(wire.Text).Text, true
		case "usage":
			result.Usage = new(body.(wire.Usage))
		}
		return stream(delta)
	}))
	switch {
	case err != nil:
		return result, err
	case answer.Forward != nil:
		return d.forward(answer.Forward.Socket).Generate(ctx, request, stream)
	case answer.Finish != wire.FinishStop && answer.Finish != wire.FinishToolCalls && answer.Finish != wire.FinishLength:
		return result, wire.Failf(wire.KindCut, "%s ended the answer with finish %q; a driver must say stop, tool_calls or length", Name(d.provider.API), answer.Finish)
	case !streamed:
		err = stream(backend.Delta{Reasoning: answer.Message.Reasoning, Text: answer.Message.Content})
	}
	if result.Opaque = answer.Message.Opaque; result.Opaque != nil {
		result.Opaque.Provider = d.provider.Name // a driver knows only its API
	}
	result.Calls, result.Cut = answer.Message.ToolCalls, answer.Finish == wire.FinishLength
	return result, err
}

func (d *Driver) forward(socket string) *openai.Client {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.forwarded[socket] == nil {
		d.forwarded[socket] = openai.New(config.Provider{Name: d.provider.Name}, "", socket)
	}
	return d.forwarded[socket]
}

// Count implements backend.Service.
func (d *Driver) Count(ctx context.Context, request backend.Request) (int, error) {
	var count wire.Count
	err := d.do(ctx, "count", request, &count, nil)
	if err != nil && strings.HasPrefix(err.Error(), "unknown request") {
		err = backend.ErrNoCounter
	}
	return count.InputTokens, err
}

// Embed implements backend.Service.
func (d *Driver) Embed(ctx context.Context, request wire.Embed) (_ []wire.JSON, usage *wire.Usage, err error) {
	var embedded wire.Embedded
	err = d.do(ctx, "embed", request, &embedded, rpc.Relay(func(_ string, body any) error {
		if used, ok := body.(wire.Usage); ok {
			usage = new(used.Plus(*cmp.Or(usage, &wire.Usage{})))
		}
		return nil
	}))
	if err == nil && embedded.Forward != nil {
		return d.forward(embedded.Forward.Socket).Embed(ctx, request)
	}
	return embedded.Vectors, usage, err
}

// Models implements backend.Service.
func (d *Driver) Models(ctx context.Context) ([]wire.Model, error) {
	var listed wire.Models
	err := d.do(ctx, "models", nil, &listed, nil)
	return listed.Models, err
}

// Close ends the driver's process.
func (d *Driver) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.process == nil {
		return nil
	}
	return d.process.Close()
}
