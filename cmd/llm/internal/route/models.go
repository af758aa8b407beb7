package route

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"kumi/cmd/llm/internal/catalogue"
	"kumi/lib/config"
	"kumi/lib/keys"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// How long a provider may take over its list, and one that may not be there at all.
const (
	listPatience  = 20 * time.Second
	probePatience = 3 * time.Second
)

// Source is a provider to list the models of.
type Source struct {
	config.Provider
	// IfRunning is set where the user has not asked for it, so that its absence is no failure.
	IfRunning bool
}

func (s Source) isRemembered() bool { return catalogue.Listed(s.Provider).Fresh() }

// Sources returns the providers that the user can call; or only one, if word is its name and a slash.
func (r *Router) Sources(word string) []Source {
	name, _, slashed := strings.Cut(word, "/")
	if provider, known := r.Settings.Provider(name); known && slashed {
		return []Source{{Provider: provider}}
	}
	var sources []Source
	for _, name := range r.Settings.ProviderNames() {
		provider, _ := r.Settings.Provider(name)
		chosen := r.Settings.Providers[name] != nil || strings.HasPrefix(r.Settings.Model, name+"/")
		switch {
		case r.check(provider) != nil:
		case name == "ollama", name == "local":
			sources = append(sources, Source{provider, !chosen})
		case keys.Has(provider), chosen && provider.KeyOptional:
			sources = append(sources, Source{Provider: provider})
		}
	}
	return sources
}

// Models asks the sources side by side, unless a recent list will do. Where
// one fails, it returns what is remembered of it, and the failure.
func (r *Router) Models(ctx context.Context, sources []Source, recentWillDo bool) (models []wire.Model, failures []error) {
	lists := make([][]wire.Model, len(sources))
	failures = make([]error, len(sources))
	var asking sync.WaitGroup
	for i, source := range sources {
		asking.Go(func() { lists[i], failures[i] = r.list(ctx, source, recentWillDo) })
	}
	asking.Wait()
	for i, source := range sources {
		slices.SortFunc(lists[i], func(a, b wire.Model) int { return strings.Compare(a.ID, b.ID) })
		lists[i] = slices.CompactFunc(lists[i], func(a, b wire.Model) bool { return a.ID == b.ID })
		models = append(models, catalogue.DescribeAll(r.Settings, source.Provider, lists[i])...)
	}
	return models, slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}

func (r *Router) list(ctx context.Context, source Source, recentWillDo bool) ([]wire.Model, error) {
	shelf := catalogue.Listed(source.Provider)
	if recentWillDo && shelf.Fresh() {
		return shelf.All(), nil
	}
	models, err := r.ask(ctx, source)
	if err == nil {
		if err := shelf.Keep(models); err != nil {
			term.Warn("the models of %s were not remembered: %v", source.Name, err)
		}
		return models, nil
	}
	if source.IfRunning {
		return nil, nil
	}
	if models = shelf.All(); len(models) == 0 {
		models = catalogue.Public(source.Provider).All()
	}
	return models, err
}

func (r *Router) ask(ctx context.Context, source Source) ([]wire.Model, error) {
	if err := r.check(source.Provider); err != nil {
		return nil, err
	}
	way, err := r.Open(ctx, source.Provider)
	if err != nil {
		return nil, err
	}
	patience := listPatience
	if source.IfRunning {
		patience = probePatience
	}
	patience = min(patience, tool.Seconds(r.Settings.IdleTimeout))
	ctx, cancel := context.WithTimeoutCause(ctx, patience, wire.Failf(wire.KindNetwork, "no list of models came in %v; try again later", patience))
	defer cancel()
	models, err := way.Models(ctx)
	if err != nil {
		return nil, way.Explain(err)
	}
	return slices.DeleteFunc(models, func(m wire.Model) bool { return m.ID == "" }), nil
}
