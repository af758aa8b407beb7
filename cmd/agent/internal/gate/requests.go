package gate

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// free reports whether a utility's requests need no answer of their own.
func (from Origin) free(utility string) bool {
	return from.Mode == wire.ModeYolo || from.Mode == wire.ModeAsk && slices.Contains(from.Covered, utility)
}

// HostName spells a host with its port, where that is not the web's. A bare name stands for every port, which on loopback is all of the user's services.
func HostName(host wire.Host) string {
	if (host.Port == 80 || host.Port == 443) && !confine.IsLoopback(confine.Canonical(host.Host)) {
		return host.Host
	}
	return net.JoinHostPort(host.Host, strconv.Itoa(host.Port))
}

// Host judges a connection from the sandbox. Each host is asked about once.
func (g *Gate) Host(ctx context.Context, from Origin, host wire.Host) error {
	name := HostName(host)
	if g.Offline {
		return forbid("offline is set")
	}
	if err := confine.CheckHost(name); err != nil || strings.Contains(name, "*") || strings.EqualFold(name, confine.Registries) {
		return forbid("that is no host's name") // as a pattern, it would stand for more than it seems to
	}
	var allowed, refused bool
	settled := func() bool {
		g.mu.Lock()
		defer g.mu.Unlock()
		allowed, refused = from.Mode != wire.ModeRead && confine.Allows(g.hosts, host.Host, host.Port), slices.Contains(g.refusedHosts, name)
		return allowed || refused
	}
	if !settled() {
		question, pattern := hostQuestion(host)
		if _, err := g.ask(ctx, from, question, settled, func(answer wire.Approve) { g.grantHost(ctx, answer.Answer, name, pattern) }); err != nil {
			return err
		}
	}
	if refused {
		return refuse("refused", byUser)
	}
	return nil
}

// hostQuestion also returns the pattern that an answer of always saves.
func hostQuestion(host wire.Host) (question wire.Approval, pattern string) {
	pattern = HostName(host)
	question = wire.Approval{About: wire.AboutHost, Subject: pattern, Question: "Let commands in the sandbox reach this host, for this session?"}
	label := pattern
	if confine.Allows([]string{confine.Registries}, host.Host, host.Port) {
		pattern, label = confine.Registries, "all the usual package registries"
		question.Choices = []wire.Choice{{Answer: wire.Registries, Label: label + ", for this session"}}
	}
	question.Choices = append(question.Choices, alwaysChoice([]string{label})...)
	return question, pattern
}

func (g *Gate) grantHost(ctx context.Context, answer, name, pattern string) {
	if answer == wire.Always {
		g.save(ctx, "add", "hosts", pattern)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch answer {
	case wire.No:
		g.refusedHosts = append(g.refusedHosts, name)
	case wire.Yes:
		g.hosts = append(g.hosts, name)
	default:
		g.hosts = append(g.hosts, pattern)
	}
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
		return nil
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
		return nil
	}
	_, err := g.ask(ctx, from, wire.Approval{About: wire.AboutModel, Subject: options, Question: "Let llm send these options to the provider?"}, nil, nil)
	return err
}

// Subagent judges the start of one.
func (g *Gate) Subagent(ctx context.Context, from Origin, task string) error {
	if from.Mode != wire.ModeAsk || from.free("agent") {
		return nil
	}
	_, err := g.ask(ctx, from, wire.Approval{About: wire.AboutSubagent, Subject: task, Question: "Start a subagent on this task?"}, nil, nil)
	return err
}

// save keeps a choice for this workspace in the user's settings, whose one writer is kumi.
func (g *Gate) save(ctx context.Context, verb, setting, value string) {
	path, err := sibling.Path("kumi")
	var said []byte
	if err == nil {
		key := config.Key{"projects", g.Workspace, setting}
		said, err = exec.CommandContext(context.WithoutCancel(ctx), path, "config", verb, "--", key.String(), value).CombinedOutput()
	}
	if err != nil {
		_ = g.Desk.emit("notice", wire.Text{Text: fmt.Sprintf("that holds for this session only, since it could not be saved: %v %s", err, strings.TrimSpace(string(said)))})
	}
}
