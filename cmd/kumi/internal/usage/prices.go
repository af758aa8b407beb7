package usage

import (
	"context"
	"slices"
	"strings"

	"kumi/lib/config"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// UnpricedModels returns those with a call whose cost is not known, in order.
func (l *Ledger) UnpricedModels() (models []string) {
	for group, sum := range l.sums {
		if sum.Unpriced > 0 {
			models = append(models, group.Model)
		}
	}
	slices.Sort(models)
	return slices.Compact(models)
}

// Reprice costs the calls that had no price at the time, where llm knows one today. The ledger has no cost of 0, so that is how a call is found to be free.
func (l *Ledger) Reprice(ctx context.Context) error {
	models := l.UnpricedModels()
	if len(models) == 0 {
		return nil
	}
	settings, err := config.Load()
	if err != nil {
		return err
	}
	llm := sibling.Lazy{Start: func(context.Context) (*sibling.Coprocess, error) { return sibling.Start("llm", nil, "--usage") }}
	defer llm.Close()
	prices := map[string]*wire.Price{}
	for _, model := range models {
		prices[model] = priceOf(ctx, &llm, settings, model)
	}
	for group, sum := range l.sums {
		if price := prices[group.Model]; price != nil {
			if *price != (wire.Price{}) {
				sum.Repriced = sum.Unpriced
			}
			sum.Cost, sum.Unpriced = sum.Cost+price.Of(sum.unpriced), 0
		}
	}
	return context.Cause(ctx)
}

func priceOf(ctx context.Context, llm *sibling.Lazy, settings *config.Settings, model string) *wire.Price {
	name, _, _ := strings.Cut(model, "/")
	var resolved wire.Resolved
	// llm would take the model of a provider that has left the settings for a short name, and look for another.
	switch provider, known := settings.Provider(name); {
	case provider.API == config.Local:
		return settings.Price(model, &wire.Price{})
	case known && llm.Do(ctx, "resolve", wire.Resolve{Model: model}, &resolved, nil) == nil && resolved.Model.ID == model:
		return resolved.Model.Price
	default:
		return settings.Price(model, nil)
	}
}
