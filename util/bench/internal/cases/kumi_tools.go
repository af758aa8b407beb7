package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var kumiTools = measure.Case{
	Name: "kumi-tools", Title: "the list of every command", Rounds: 30,
	Entrants: []measure.Entrant{
		{Name: "kumi tools", Client: rig.Kumi("kumi", "tools"), Job: expecting("\nwiki_search\t")},
		{Name: "--json", Client: rig.Kumi("kumi", "tools", "--json"), Job: expecting(`{"name":"wiki_search",`)},
		{Name: "after an upgrade", Client: rig.Kumi("kumi", "tools"), Job: func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
			if err := os.RemoveAll(r.Path(".cache/kumi/described")); err != nil {
				return rig.Sample{}, err
			}
			return expecting("\nwiki_search\t")(ctx, r, client)
		}},
	},
}

var kumiCall = measure.Case{
	Name: "kumi-call", Title: "a call from JSON", Rounds: 100,
	Entrants: []measure.Entrant{
		{Name: "kumi call llm", Client: rig.Kumi("kumi", "call", "llm", "--args", fmt.Sprintf(`{"prompt":%s}`, wire.String(question))), Job: askForEnvelope},
		{Name: "llm --json", Client: rig.Kumi("llm", "--json", question), Job: askForEnvelope},
	},
}

var kumiComplete = measure.Case{
	Name: "kumi-complete", Title: "the answer to a Tab", Rounds: 50,
	Setup: func(ctx context.Context, r *rig.Rig) error {
		if err := defineCannedServer(ctx, r); err != nil {
			return err
		}
		_, err := listTools(ctx, r, bridge.With("tools", "s"))
		return err
	},
	Entrants: []measure.Entrant{
		{Name: "a program", Client: tabAfter("kumi ", "ag"), Job: expecting("\nagent\t")},
		{Name: "a flag", Client: tabAfter("kumi llm ", "--sch"), Job: expecting("\n--schema\t")},
		{Name: "a model", Client: tabAfter("kumi agent --model ", ""), Job: expecting("/")},
		{Name: "an MCP tool of 200", Client: tabAfter("kumi mcp-bridge call s ", "find_"), Job: expecting(toolName(manyTools - 1))},
	},
}

// tabAfter is what bash runs.
func tabAfter(line, word string) rig.Client {
	return rig.Kumi("kumi", "__complete", "--", "bash", line+word, word)
}

func expecting(text string) measure.Job {
	return func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
		outcome, err := r.Run(ctx, client, "", nil)
		if err == nil && !bytes.Contains(outcome.Stdout, []byte(text)) {
			err = fmt.Errorf("stdout lacks %q", text)
		}
		return outcome.Sample, err
	}
}

func askForEnvelope(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	exchange := shortExchange("", question)
	outcome, err := r.Run(ctx, client, "", exchange.script)
	outcome.Stdout = []byte(gjson.GetBytes(outcome.Stdout, "data.text").Str)
	return outcome.Sample, cmp.Or(err, exchange.check(outcome, client))
}
