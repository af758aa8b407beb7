package engine

import (
	"math"
	"testing"

	"kumi/lib/scripttest"
	"kumi/lib/tokens"
	"kumi/lib/wire"
)

func TestGlanceIsNearTheEstimate(t *testing.T) {
	random := scripttest.NewRandom()
	for _, messages := range []int{1, 3, 200} {
		var encoded []wire.JSON
		want := 0
		for range messages {
			text := "A start. " + random.Text(60_000/messages, "word ", "longer words ", "\n", "\t", `"quoted" `, "1234 ", "漢字")
			encoded, want = append(encoded, wire.String(text)), want+tokens.Estimate(text)
		}
		if got := glance(encoded...); math.Abs(float64(got-want)) > 0.1*float64(want) {
			t.Errorf("%d messages: a glance gives %d tokens, and the estimate %d", messages, got, want)
		}
	}
}
