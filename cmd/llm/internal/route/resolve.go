package route

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/keys"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// mostMatches is how many models an ambiguous name lists.
const mostMatches = 20

// Purpose says what a model is wanted for.
type Purpose bool

// The purposes of models.
const (
	Answers Purpose = false
	Vectors Purpose = true
)

// Resolve returns the provider of a model, an alias or a part of a name, and
// its own name for the model. With no name, that is the default model.
func (r *Router) Resolve(ctx context.Context, name string, purpose Purpose) (provider config.Provider, model string, err error) {
	if name == "" {
		if name = r.Settings.Model; purpose == Vectors {
			name = r.Settings.EmbeddingModel
		}
	}
	name = cmp.Or(r.Settings.Aliases[name], name)
	providerName, model, _ := strings.Cut(name, "/")
	provider, known := r.Settings.Provider(providerName)
	if !known || model == "" {
		if name, err = r.complete(ctx, name, purpose); err != nil {
			return provider, "", err
		}
		providerName, model, _ = strings.Cut(name, "/")
		provider, _ = r.Settings.Provider(providerName)
	}
	if r.MayBeCached {
		return provider, model, nil
	}
	return provider, model, r.check(provider)
}

func (r *Router) check(provider config.Provider) error {
	switch {
	case !provider.HasDriver() && provider.BaseURL == "":
		return wire.Failf(wire.KindConfig, "%s has no address; run kumi config set providers.%[1]s.base_url URL", provider.Name)
	// Only llm-local keeps offline by itself: any other driver with no base_url goes to its vendor's host.
	case r.Settings.Offline && provider.API != "local" && !confine.IsLoopbackURL(provider.BaseURL):
		return wire.Failf(wire.KindConfig, "%s is not on this machine, and offline is set; choose a local model, or unset offline and KUMI_OFFLINE", provider.Name)
	}
	return nil
}

type wish struct {
	name    string
	purpose Purpose
}

// complete looks a name up once, so that a process stays with one model.
func (r *Router) complete(ctx context.Context, name string, purpose Purpose) (full string, err error) {
	r.lookups.Lock()
	defer r.lookups.Unlock()
	if full = r.completed[wish{name, purpose}]; full != "" {
		return full, nil
	}
	if name == "" {
		full, err = r.findDefault(ctx, purpose)
	} else {
		full, err = r.match(ctx, name, purpose)
	}
	if r.completed == nil {
		r.completed = map[wish]string{}
	}
	r.completed[wish{name, purpose}] = full
	return full, cmp.Or(context.Cause(ctx), err)
}

func (r *Router) findDefault(ctx context.Context, purpose Purpose) (string, error) {
	candidates := r.Settings.ProviderNames()
	// Someone who chose a provider has not agreed to send text to another.
	chosen, _, _ := strings.Cut(cmp.Or(r.Settings.Aliases[r.Settings.Model], r.Settings.Model), "/")
	if chosen != "" {
		candidates = []string{chosen}
	}
	for _, name := range candidates {
		provider, _ := r.Settings.Provider(name)
		model := provider.DefaultModel
		if purpose == Vectors {
			model = provider.EmbeddingModel
		}
		if model != "" && (name == chosen || provider.DefaultModel != "" && keys.Has(provider) && (r.MayBeCached || r.check(provider) == nil)) {
			return name + "/" + model, nil
		}
	}
	if ollama, _ := r.Settings.Provider("ollama"); slices.Contains(candidates, ollama.Name) && r.check(ollama) == nil {
		models, _ := r.list(ctx, Source{Provider: ollama, IfRunning: true}, false)
		if i := slices.IndexFunc(models, func(m wire.Model) bool { return Purpose(m.Embeds) == purpose }); i >= 0 {
			return "ollama/" + models[i].ID, nil
		}
	}
	if purpose == Vectors {
		return "", wire.Failf(wire.KindConfig, "no model is set for vectors; give -m PROVIDER/MODEL, or run kumi config set embedding_model PROVIDER/MODEL")
	}
	return "", wire.Failf(wire.KindConfig,
		"no model is set; run kumi configure, export a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY, or, with no account, run: kumi llm-local setup && kumi config set model local/default")
}

// match finds the one model whose name is part, or else holds it.
func (r *Router) match(ctx context.Context, part string, purpose Purpose) (string, error) {
	sources := r.Sources("")
	stale := slices.ContainsFunc(sources, Source.isRemembered)
	models, failures := r.Models(ctx, sources, true)
	matches := matching(models, part, purpose)
	if len(matches) == 0 && stale { // it may be newer than the lists
		models, failures = r.Models(ctx, sources, false)
		matches = matching(models, part, purpose)
	}
	for _, failure := range failures {
		term.Warn("%q may match more: %s", part, wire.Cause(failure.Error()))
	}
	switch count := len(matches); {
	case count == 0:
		return "", wire.Failf(wire.KindConfig, "unknown model %q; write PROVIDER/MODEL, or a part of a name in llm --list-models, where PROVIDER is one of: %s",
			part, strings.Join(r.Settings.ProviderNames(), ", "))
	case count > 1:
		if count > mostMatches {
			matches = append(matches[:mostMatches], "… (llm --list-models "+term.ShellWord(part)+" lists all)")
		}
		return "", wire.Failf(wire.KindConfig, "%q matches %d models; choose one:\n  %s", part, count, strings.Join(matches, "\n  "))
	case term.Watched(os.Stderr):
		term.Warn("%s is %s", part, matches[0])
	}
	return matches[0], nil
}

func matching(models []wire.Model, part string, purpose Purpose) []string {
	var exact, partial []string
	for _, model := range models {
		_, own, _ := strings.Cut(model.ID, "/")
		switch {
		case strings.EqualFold(strings.TrimSuffix(own, ":latest"), part):
			exact = append(exact, model.ID)
		case Purpose(model.Embeds) == purpose && strings.Contains(strings.ToLower(model.ID), strings.ToLower(part)):
			partial = append(partial, model.ID)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return partial
}
