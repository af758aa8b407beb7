package cases

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/rig"
)

var render = measure.Case{
	Name: "render", Title: "Markdown drawn in colour, from one line to 100 usual answers", Rounds: 15,
	Entrants: []measure.Entrant{
		{Name: "one line", Client: renderer, Job: drawAnswers(0)},
		{Name: "1 answer", Client: renderer, Job: drawAnswers(1)},
		{Name: "10 answers", Client: renderer, Job: drawAnswers(10)},
		{Name: "100 answers", Client: renderer, Job: drawAnswers(100)},
	},
	Targets: []measure.Target{measure.Cost("100 answers", "10 answers").AtMost(10)},
}

var renderer = rig.Kumi("render", "--color", "--width", "100")

// usualAnswer is about 4 KB.
func usualAnswer() string {
	return "## Answer\n\n" + prose.New().Text(2000) + "\n\n" +
		strings.Repeat("- **Read** the `master` end\n  - and [wait](https://example.com/pty)\n", 8) +
		"\n```go\n" + strings.Repeat("if n, err := tty.Read(buffer); err != nil {\n\treturn 0, fmt.Errorf(\"read: %w\", err) // closed\n}\n", 10) +
		"```\n\n| call | returns | note |\n|---|--:|---|\n" + strings.Repeat("| `read` | 4096 | waits until a line is *whole* |\n", 10) + "\n"
}

func drawAnswers(count int) measure.Job {
	return func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
		outcome, err := r.Run(ctx, client, strings.Repeat(usualAnswer(), count)+"The *end*\n", nil)
		if tables := bytes.Count(outcome.Stdout, []byte("─┼─")) / 2; err == nil && (tables != count || !bytes.HasSuffix(outcome.Stdout, []byte("end\x1b[0m\n"))) {
			err = fmt.Errorf("it drew %d tables of %d, or not the last line", tables, count)
		}
		return outcome.Sample, err
	}
}
