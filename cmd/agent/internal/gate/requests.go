package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// free reports whether a utility's requests need no answer of their own.
func (from Origin) free(utility string) bool {
	return from.Mode == wire.ModeYolo || from.Mode == wire.ModeAsk && slices.Contains(from.Covered, utility)
}

// Model judges a call, by utility, of a model. The session's own provider has seen all that could be sent already.
func (g *Gate) Model(ctx context.Context, from Origin, utility, model, sessionModel string) error {
	provider, _, _ := strings.Cut(model, "/")
	settled := func() bool {
		g.mu.Lock()
		defer g.mu.Unlock()
		return from.Mode != wire.ModeRead && slices.Contains(g.providers, provider)
	}
	if strings.HasPrefix(sessionModel, provider+"/") || from.free(utility) || settled() {
		return g.Refused(wire.AboutModel, model)
	}
	question := wire.Approval{
		About: wire.AboutModel, Subject: model, Question: fmt.Sprintf("Let %s send this project's data to %s, which is not this session's provider?", utility, provider),
		Choices: []wire.Choice{{Answer: wire.Always, Label: "every call to " + provider + ", for this session"}},
	}
	_, err := g.ask(ctx, from, question, settled, func(answer wire.Approve) {
		if g.mu.Lock(); answer.Answer == wire.Always {
			g.providers = append(g.providers, provider)
		}
		g.mu.Unlock()
	})
	return err
}

// Options judges members of a request that the agent does not know. Some have the provider fetch a URL, which is a way out.
func (g *Gate) Options(ctx context.Context, from Origin, options string) error {
	if from.free("llm") {
		return g.Refused(wire.AboutModel, options)
	}
	_, err := g.ask(ctx, from, wire.Approval{About: wire.AboutModel, Subject: options, Question: "Let llm send these options to the provider?"}, nil, nil)
	return err
}

// Subagent judges the start of one.
func (g *Gate) Subagent(ctx context.Context, from Origin, task string) error {
	if from.Mode != wire.ModeAsk || from.free("agent") {
		return g.Refused(wire.AboutSubagent, task)
	}
	_, err := g.ask(ctx, from, wire.Approval{About: wire.AboutSubagent, Subject: task, Question: "Start a subagent on this task?"}, nil, nil)
	return err
}

// save keeps a choice for this workspace in the user's settings, whose one writer is kumi.
func (g *Gate) save(ctx context.Context, verb, setting, value string) {
	key := config.Key{"projects", g.Workspace, setting}
	if err := (sibling.Call{}).Ask(context.WithoutCancel(ctx), nil, "kumi", "config", verb, "--", key.String(), value); err != nil {
		_ = g.Desk.emit("notice", wire.Text{Text: fmt.Sprintf("that holds for this session only, since it could not be saved: %v", err)})
	}
}
