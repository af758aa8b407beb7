package cases

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/wire"
	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

var acpStart = measure.Case{
	Name: "acp-start", Title: "from the launch of acp to its answer to initialize", Rounds: 50,
	Entrants: []measure.Entrant{{Name: "acp", Client: rig.Kumi("acp"), Job: initialize}},
	Targets:  []measure.Target{measure.Time("acp").Under(20)},
}

var acpEvents = measure.Case{
	Name: "acp-events", Title: "1,000 events, each sent once the last has arrived", Rounds: 9,
	Entrants: []measure.Entrant{
		{Name: "acp", Client: rig.Kumi("acp"), Job: eventsThroughACP},
		{Name: "agent --rpc", Client: rig.Kumi("agent", "--rpc"), Job: eventsFromAgent},
	},
	Targets: []measure.Target{measure.Step("acp", "agent --rpc", events).Named("added to an event").Under(1)},
}

const events = 1000

// The first of its deltas starts the clock.
var pacedAnswer = sync.OnceValue(func() *provider.Answer { return provider.NewAnswer(prose.New().Tokens(events + 1)) })

// talk is a program that takes and gives JSON Lines.
type talk struct {
	io.Writer
	lines   *bufio.Scanner
	started time.Time
}

func talkTo(ctx context.Context, r *rig.Rig, client rig.Client, work func(talk) (time.Duration, error)) (rig.Sample, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd, err := r.Command(ctx, client)
	if err != nil {
		return rig.Sample{}, err
	}
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	started := time.Now()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return rig.Sample{}, err
	}
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, math.MaxInt)
	took, err := work(talk{stdin, lines, started})
	return rig.Sample{Time: rig.InMilliseconds(took)}, cmp.Or(err, stdin.Close(), cmd.Wait())
}

// ask sends a line, and returns what the first answer that has the path holds there. Each, if set, gets those before.
func (t talk) ask(request, path string, each func(line []byte)) (string, error) {
	if _, err := fmt.Fprintln(t, request); err != nil {
		return "", err
	}
	for t.lines.Scan() {
		if found := gjson.GetBytes(t.lines.Bytes(), path); found.Exists() {
			return found.String(), nil
		} else if failure := gjson.GetBytes(t.lines.Bytes(), "error"); failure.Exists() {
			return "", fmt.Errorf("it failed with %s", failure.Raw)
		} else if each != nil {
			each(t.lines.Bytes())
		}
	}
	return "", fmt.Errorf("it ended with no %s", path)
}

func acpRequest(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":%[1]q,"params":%s}`, method, params)
}

func (t talk) initialize() (time.Duration, error) {
	_, err := t.ask(acpRequest("initialize", `{"protocolVersion":1}`), "result.agentCapabilities", nil)
	return time.Since(t.started), err
}

func initialize(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return talkTo(ctx, r, client, talk.initialize)
}

// paced times the deltas one by one, since those that come together are joined on the way, and would hide their cost.
func (t talk) paced(r *rig.Rig, prompt, textPath, endPath string) (time.Duration, error) {
	arrived := make(chan struct{}, events+1)
	defer close(arrived)
	r.Provider.Play(pacedAnswer().Pausing(func(int) { <-arrived }))
	var text strings.Builder
	var times []time.Time
	_, err := t.ask(prompt, endPath, func(line []byte) {
		if piece := gjson.GetBytes(line, textPath); piece.Exists() {
			text.WriteString(piece.Str)
			times = append(times, time.Now())
			arrived <- struct{}{}
		}
	})
	if err != nil || len(times) != events+1 || text.String() != pacedAnswer().Text {
		return 0, cmp.Or(err, fmt.Errorf("its %d events are not the answer's %d", len(times), events+1))
	}
	return times[events].Sub(times[0]), nil
}

func eventsFromAgent(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return talkTo(ctx, r, client, func(t talk) (time.Duration, error) {
		return t.paced(r, `{"type":"prompt","id":1,"text":"talk"}`, "text", "finish")
	})
}

func eventsThroughACP(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
	return talkTo(ctx, r, client, func(t talk) (time.Duration, error) {
		_, initErr := t.initialize()
		id, err := t.ask(acpRequest("session/new", fmt.Sprintf(`{"cwd":%s,"mcpServers":[]}`, wire.String(r.Path(rig.Workspace)))), "result.sessionId", nil)
		if err := cmp.Or(initErr, err); err != nil {
			return 0, err
		}
		prompt := acpRequest("session/prompt", fmt.Sprintf(`{"sessionId":%q,"prompt":[{"type":"text","text":"talk"}]}`, id))
		return t.paced(r, prompt, "params.update.content.text", "result.stopReason")
	})
}
