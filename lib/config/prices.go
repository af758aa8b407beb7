package config

import (
	"maps"
	"slices"

	"kumi/lib/wire"
)

// Price returns what the settings say of a model's price, over the one that is known, if any.
// Half a price is none, since the other half would pass for free. One of nothing but 0 says that the model is.
func (s *Settings) Price(model string, known *wire.Price) *wire.Price {
	set := s.prices[model]
	if set == nil {
		return known
	}
	_, hasInput := set["input"]
	_, hasOutput := set["output"]
	var price wire.Price
	switch {
	case (hasInput || hasOutput) && slices.Max(slices.Collect(maps.Values(set))) == 0:
		return &wire.Price{}
	case known != nil:
		price = *known
	case !hasInput || !hasOutput:
		return nil
	}
	for name, part := range map[string]*float64{"input": &price.Input, "output": &price.Output, "cached": &price.Cached, "cache_write": &price.CacheWrite} {
		if dollars, isSet := set[name]; isSet {
			*part = dollars
		}
	}
	return &price
}

func price(part string) Setting {
	return number("prices.*."+part, "US dollars for a million tokens, 0 or more", func(s *Settings, key Key, value float64) bool {
		if s.prices[key[1]] == nil {
			s.prices[key[1]] = map[string]float64{}
		}
		s.prices[key[1]][part] = value
		return value >= 0
	})
}
