package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

var agentSteps = measure.Case{
	Name: "agent", Title: "an agent runs 50 one-line commands", Rounds: 7,
	Entrants: agents(false),
	Targets: []measure.Target{
		measure.Speed("kumi", "pi").AtLeast(8),
		measure.Step("kumi", "kumi, 1 step", steps-1).AtMost(3),
		measure.Connections("kumi").AtMost(1),
		measure.FirstRequest("kumi").Under(4000),
	},
}

var agentOutputs = measure.Case{
	Name: "agent-4k", Title: "an agent runs 50 commands that print 4 KB each", Rounds: 5,
	Setup:    writePage,
	Entrants: agents(true),
	Targets:  []measure.Target{measure.Speed("kumi", "pi"), measure.Step("kumi", "kumi, 1 step", steps-1)},
}

var agentSandboxed = measure.Case{
	Name: "agent-sandbox", Title: "an agent runs 50 one-line commands in its sandbox", Rounds: 5,
	Entrants: []measure.Entrant{
		{Name: "kumi", Client: rig.Kumi("agent", "--no-confirm", "-m"), Job: task{kumiDialect, steps, false}.run},
		{Name: "kumi, 1 step", Client: rig.Kumi("agent", "--no-confirm", "-m"), Job: task{kumiDialect, 1, false}.run},
		{Name: "codex", Client: codexIn("workspace-write"), Job: task{codexDialect, steps, false}.run},
	},
	Targets: []measure.Target{measure.Speed("kumi", "codex").AtLeast(10), measure.Step("kumi", "kumi, 1 step", steps-1).AtMost(3), measure.FirstRequest("kumi").Under(4000)},
}

var (
	kumiDialect  = provider.Dialect{Tool: "shell", Argument: "command"}
	piDialect    = provider.Dialect{Tool: "bash", Argument: "command"}
	codexDialect = provider.Dialect{Tool: "exec_command", Argument: "cmd", Responses: true}
)

func codexIn(sandbox string) rig.Client {
	return rig.Peer(peers.Codex, "exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", sandbox)
}

const (
	steps       = 50
	pageFile    = "page.txt"
	pageSize    = 4096
	pageEnd     = "end-of-page"
	finalAnswer = "All the commands have run."
)

func agents(printsPage bool) []measure.Entrant {
	var (
		kumi  = rig.Kumi("agent", "--yolo", "-m")
		codex = codexIn("danger-full-access")
	)
	return []measure.Entrant{
		{Name: "kumi", Client: kumi, Job: task{kumiDialect, steps, printsPage}.run},
		{Name: "kumi, 1 step", Client: kumi, Job: task{kumiDialect, 1, printsPage}.run},
		{Name: "pi", Client: rig.Pi, Job: task{piDialect, steps, printsPage}.run},
		{Name: "pi, 1 step", Client: rig.Pi, Job: task{piDialect, 1, printsPage}.run},
		{Name: "codex", Client: codex, Job: task{codexDialect, steps, printsPage}.run},
	}
}

func writePage(_ context.Context, r *rig.Rig) error {
	return r.Write(path.Join(rig.Workspace, pageFile), prose.New().Text(pageSize)+"\n"+pageEnd+"\n")
}

type task struct {
	dialect    provider.Dialect
	steps      int
	printsPage bool
}

func (t task) commands() []string {
	commands := make([]string, t.steps)
	for step := range commands {
		// Only a shell turns this into the text that checkResults looks for.
		commands[step] = fmt.Sprintf("echo step-$((%d+1))-ran", step)
		if t.printsPage {
			commands[step] += "; cat " + pageFile
		}
	}
	return commands
}

func (t task) run(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	outcome, err := r.Run(ctx, client.With("run the commands"), "", t.dialect.Task(t.commands(), finalAnswer))
	if err != nil {
		return rig.Sample{}, err
	}
	return outcome.Sample, cmp.Or(checkRequests(outcome, t.steps+1), t.checkResults(outcome.LastRequest), checkPrinted(outcome, []byte(finalAnswer)))
}

func (t task) checkResults(request []byte) error {
	for step := 1; step <= t.steps; step++ {
		if !bytes.Contains(request, fmt.Appendf(nil, "step-%d-ran", step)) {
			return fmt.Errorf("the last request lacks the output of command %d", step)
		}
	}
	if pages := bytes.Count(request, []byte(pageEnd)); t.printsPage && (pages != t.steps || len(request) < t.steps*pageSize) {
		return fmt.Errorf("the last request has %d of the %d long outputs, in %d bytes", pages, t.steps, len(request))
	}
	return nil
}
