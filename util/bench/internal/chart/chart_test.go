package chart

import (
	"encoding/xml"
	"slices"
	"testing"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

func row(name string, time rig.Milliseconds) measure.Row {
	return measure.Row{Name: name, Sample: rig.Sample{Time: time}, Rounds: 1}
}

func TestDraw(t *testing.T) {
	headlines := []Headline{
		{Case: "formats", Label: "formats", Ours: "doc", Peers: []string{"other"}, Variants: []string{" a", " b"}},
		{Case: "call", Label: "<b> & co", Ours: "kumi", Peers: []string{"slow", "fast", "broken"}},
		{Case: "alone", Label: "no peer ran", Ours: "kumi", Peers: []string{"broken"}},
	}
	broken := measure.Row{Name: "broken", Failure: "half an answer"}
	results := []measure.Result{
		{Name: "call", Rows: []measure.Row{row("kumi", 10), row("bare", 5), row("slow", 9000), row("fast", 19.99), broken}},
		{Name: "formats", Rows: []measure.Row{row("doc a", 1), row("other a", 50), row("doc b", 4000), row("other b", 2000)}},
		{Name: "alone", Rows: []measure.Row{row("kumi", 10), broken}},
	}
	svg, err := Draw(headlines, results)
	var drawn struct {
		Texts []string `xml:"text"`
	}
	if err != nil || xml.Unmarshal(svg, &drawn) != nil {
		t.Fatalf("%v\n%s", err, svg)
	}
	want := []string{"<b> & co", "1.9x", "10 ms; fast 20 ms", "formats", "0.5x", "4.0 s; other 2.0 s", "goal: 2x"}
	if got := drawn.Texts[len(drawn.Texts)-len(want):]; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if _, err := Draw(headlines, results[2:]); err == nil {
		t.Error("it drew a chart of nothing")
	}
}
