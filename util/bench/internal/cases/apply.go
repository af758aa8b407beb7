package cases

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/rig"
)

var applyOne = measure.Case{
	Name: "apply", Title: "one edit to a file of 300 lines", Rounds: 100,
	Entrants: []measure.Entrant{
		editing{lines: 300, blocks: 1, dryRun: true}.entrant("--dry-run"),
		editing{lines: 300, blocks: 1}.entrant("written and synced"),
	},
	Targets: []measure.Target{measure.Time("--dry-run").Under(5)},
}

var applyMany = measure.Case{
	Name: "apply-many", Title: "1,000 blocks on a file of 100,000 lines", Rounds: 10,
	Entrants: []measure.Entrant{
		editing{lines: 100_000, blocks: 1000}.entrant("plain"),
		editing{lines: 100_000, blocks: 1000, crlf: true}.entrant("CRLF"),
		editing{lines: 100_000, blocks: 1000, shifted: true}.entrant("shifted"),
		editing{lines: 100_000, blocks: 1000, repetitive: true}.entrant("repetitive"),
		editing{lines: 100_000, blocks: 1000, refused: true}.entrant("refused"),
		editing{lines: 1_000_000, blocks: 10_000}.entrant("tenfold"),
	},
	Targets: []measure.Target{
		measure.Time("plain").Under(200), measure.Time("CRLF").Under(200), measure.Time("shifted").Under(200),
		measure.Time("repetitive").Under(200), measure.Time("refused").Under(200), measure.Cost("tenfold", "plain"),
	},
}

// editing is a file and a reply whose blocks are spread evenly over it.
type editing struct {
	lines, blocks int
	// A repetitive file has just two different lines, and targets of 48. A refused block has one line, with a wrong word.
	dryRun, crlf, shifted, repetitive, refused bool
}

type editingTexts struct{ before, reply, after string }

func (e editing) texts() editingTexts {
	random, size := rand.New(rand.NewPCG(1, 2)), 3
	lines := make([]string, e.lines)
	for i := range lines {
		if lines[i] = fmt.Sprintf("    value_%d = compute(input, %d)\n", i, i%97); e.repetitive {
			lines[i], size = []string{"    true,\n", "    false,\n"}[random.IntN(2)], 48
		}
	}
	before := strings.Join(lines, "")
	var reply strings.Builder
	for _, block := range random.Perm(e.blocks) {
		part := lines[block*e.lines/e.blocks:][:size]
		target := strings.Join(part, "")
		if e.refused {
			target = strings.Replace(part[0], "compute", "calculate", 1)
		}
		part[1] = fmt.Sprintf("    changed(%d)\n", block)
		written := "<<<<<<< TARGET\n" + target + "=======\n" + strings.Join(part, "") + ">>>>>>> REPLACE\n"
		if e.shifted {
			written = strings.ReplaceAll(written, "\n    ", "\n")
		}
		reply.WriteString("code.py\n```\n" + written + "```\n\n")
	}
	after := strings.Join(lines, "")
	if e.crlf {
		before, after = strings.ReplaceAll(before, "\n", "\r\n"), strings.ReplaceAll(after, "\n", "\r\n")
	}
	if e.dryRun || e.refused {
		after = before
	}
	return editingTexts{before, reply.String(), after}
}

func (e editing) entrant(name string) measure.Entrant {
	// The sign shows on stdout that the work was done.
	client, sign, signs := rig.Kumi("apply"), "modified code.py", 1
	switch {
	case e.dryRun:
		client, sign, signs = client.With("--dry-run"), "+    changed(", e.blocks
	case e.refused:
		client, sign, signs = client.Under("/bin/sh", "-c", `! "$0" 2>&1`), "+    value_", e.blocks
	}
	const file = rig.Workspace + "/code.py"
	texts := sync.OnceValue(e.texts)
	return measure.Entrant{Name: name, Client: client, Job: func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
		if err := r.Write(file, texts().before); err != nil {
			return rig.Sample{}, err
		}
		outcome, err := r.Run(ctx, client, texts().reply, nil)
		if err != nil {
			return outcome.Sample, err
		}
		if found := bytes.Count(outcome.Stdout, []byte(sign)); found != signs {
			return outcome.Sample, fmt.Errorf("it printed %q %d times, not %d", sign, found, signs)
		}
		content, err := os.ReadFile(r.Path(file))
		if err == nil && string(content) != texts().after {
			err = errors.New("it left the file with the wrong content")
		}
		return outcome.Sample, err
	}}
}
