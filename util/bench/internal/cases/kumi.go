package cases

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var kumiList = measure.Case{
	Name: "kumi-list", Title: "kumi alone", Rounds: 100,
	Entrants: []measure.Entrant{{Name: "kumi", Client: rig.Kumi("kumi"), Job: listPrograms}},
}

var kumiUsage = measure.Case{
	Name: "kumi-usage", Title: "kumi usage on a ledger of a million lines", Rounds: 10,
	Setup:    writeLedger,
	Entrants: []measure.Entrant{{Name: "kumi", Client: rig.Kumi("kumi", "usage", "--all", "--json"), Job: sumLedger}},
}

var kumiDoctor = measure.Case{
	Name: "kumi-doctor", Title: "kumi doctor, with a model that answers at once", Rounds: 10,
	Entrants: []measure.Entrant{
		{Name: "all checks", Client: rig.Kumi("kumi", "doctor", "--json"), Job: diagnose},
		{Name: "no browser", Client: rig.Kumi("kumi", "doctor", "--json", "settings", "keys", "path", "sandbox", "chroma", "mcp", "model"), Job: diagnose},
	},
}

func listPrograms(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", nil)
	if err == nil && (!bytes.Contains(outcome.Stdout, []byte("\n  llm ")) || !bytes.Contains(outcome.Stdout, []byte("\n  config "))) {
		err = fmt.Errorf("it listed %.200q", outcome.Stdout)
	}
	return outcome.Sample, err
}

const ledgerLines = 1_000_000

// writeLedger spreads the calls over 10 months, 7 models and 3 tools. Call i has i input tokens.
func writeLedger(_ context.Context, r *rig.Rig) error {
	const months = 10
	for month := range months {
		var lines strings.Builder
		for i := month; i < ledgerLines; i += months {
			fmt.Fprintf(&lines, `{"time":"2025-%02d-%02dT%02d:30:00Z","tool":%q,"model":"work/model-%d","input_tokens":%d,"output_tokens":%d,"cached_tokens":%d,"cost":%.9g}`+"\n",
				month+1, 1+i*28/ledgerLines, i%24, []string{"llm", "agent", "chat"}[i%3], i%7, i, i%900, i/2, float64(i+1)*3e-6)
		}
		if err := r.Write(fmt.Sprintf(".local/state/kumi/usage/2025-%02d.jsonl", month+1), lines.String()); err != nil {
			return err
		}
	}
	return nil
}

func sumLedger(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", nil)
	total := gjson.GetBytes(outcome.Stdout, "data.total")
	if err == nil && (total.Get("calls").Int() != ledgerLines || total.Get("input_tokens").Int() != ledgerLines*(ledgerLines-1)/2) {
		err = fmt.Errorf("its total is %s", total.Raw)
	}
	return outcome.Sample, err
}

func diagnose(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client, "", shortAnswer().AtOnce())
	if err != nil {
		return rig.Sample{}, err
	}
	return outcome.Sample, checkRequests(outcome, 1)
}
