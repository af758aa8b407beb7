package settings

import (
	"slices"

	"kumi/lib/config"
)

// InForce keeps the strongest value of each key, in the order of the keys. Lists add up, so each of those is kept.
func InForce(weakestFirst []config.Value) []config.Value {
	values := slices.Clone(weakestFirst)
	slices.Reverse(values)
	slices.SortStableFunc(values, func(a, b config.Value) int { return slices.Compare(a.Key, b.Key) })
	return slices.CompactFunc(values, func(a, b config.Value) bool { return slices.Equal(a.Key, b.Key) && !IsList(a.Key) })
}

// Lookup returns the value that is in force for key, or nil.
func Lookup(weakestFirst []config.Value, key config.Key) *config.Value {
	var found *config.Value
	for _, value := range InForce(weakestFirst) {
		if shared := value.Key.Shared(key); shared == len(value.Key) {
			if found != nil { // only a list is in force twice
				value.Value = slices.Concat(value.Value.([]any), found.Value.([]any))
			}
			if value.Value = At(value.Value, key[shared:]); value.Value != nil {
				found = &value
			}
		}
	}
	return found
}
