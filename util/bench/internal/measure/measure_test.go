package measure

import (
	"context"
	"errors"
	"slices"
	"testing"

	"kumi/util/bench/internal/rig"
)

// taking returns an entrant whose runs report these times, and then fail.
func taking(name string, times ...rig.Milliseconds) Entrant {
	return Entrant{Name: name, Job: func(context.Context, *rig.Rig, rig.Client) (rig.Sample, error) {
		if len(times) == 0 {
			return rig.Sample{}, errors.New("half an answer")
		}
		sample := rig.Sample{Time: times[0]}
		times = times[1:]
		return sample, nil
	}}
}

func TestRun(t *testing.T) {
	result, err := Case{
		Rounds: 3,
		Entrants: []Entrant{
			taking("fast", 900, 30, 10, 20),
			taking("judged", 9000, 5000, 4000, 6000),
			taking("aside", 1500, 1000, 2000),
			taking("slow", 40_000),
			taking("broken", 1, 1),
		},
		Targets: []Target{
			Speed("fast", "judged").AtLeast(250), Time("fast").Under(20), Time("fast"), Speed("broken", "fast").AtLeast(1),
		},
	}.Run(t.Context(), rig.Folders{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct {
		time    rig.Milliseconds
		rounds  int
		failure string
	}{{20, 3, ""}, {5000, 3, ""}, {1500, 2, ""}, {40_000, 1, ""}, {0, 0, "half an answer"}} {
		if row := result.Rows[i]; row.Time != want.time || row.Rounds != want.rounds || row.Failure != want.failure {
			t.Errorf("got %+v, want %+v", row, want)
		}
	}
	want := []Verdict{
		{"speed against judged", "250.00x", "at least 250.00x", "ok"},
		{"time", "20.0 ms", "under 20.0 ms", "MISS"},
		{"time", "20.0 ms", "", ""},
		{"speed against fast", "not measured", "at least 1.00x", ""},
	}
	if !slices.Equal(result.Verdicts, want) {
		t.Errorf("got %v, want %v", result.Verdicts, want)
	}
}
