package config

import (
	"reflect"
	"testing"

	"kumi/lib/wire"
)

func TestPrice(t *testing.T) {
	listed := &wire.Price{Input: 1, Output: 2, Cached: 0.5}
	for _, c := range []struct {
		set         string
		known, want *wire.Price
	}{
		{"", nil, nil},
		{"", listed, listed},
		{"input = 3", nil, nil},
		{"output = 3", nil, nil},
		{"cached = 0", nil, nil},
		{"input = 0", listed, &wire.Price{}},
		{"input = 3", listed, &wire.Price{Input: 3, Output: 2, Cached: 0.5}},
		{"input = 3, output = 0", nil, &wire.Price{Input: 3}},
		{"input = 3, output = 0", listed, &wire.Price{Input: 3, Cached: 0.5}},
	} {
		s := defaults()
		if err := s.read(SettingsFile, []byte(`prices."p/m" = {`+c.set+"}")); err != nil {
			t.Fatal(err)
		}
		if got := s.Price("p/m", c.known); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s over %v gives %v, not %v", c.set, c.known, got, c.want)
		}
	}
}
