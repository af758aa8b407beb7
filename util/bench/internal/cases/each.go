package cases

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"kumi/util/bench/internal/measure"
	"kumi/util/bench/internal/peers"
	"kumi/util/bench/internal/prose"
	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

const (
	eachLines = 10_000
	// peerShare is the part of the lines that aichat is given, and what its time is multiplied by.
	peerShare = 10
	// answerKinds is how many answers there are. It is a prime, so that no order but the right one fits.
	answerKinds = 1009
	lineMark    = "ticket #"
)

var eachLine = measure.Case{
	Name: "each", Title: "10,000 lines, 32 at once; aichat's time is that of 1,000 lines, times ten", Rounds: 3,
	Entrants: []measure.Entrant{
		{Name: "kumi", Client: rig.Kumi("llm", "--each", "-j", "32"), Job: askEach(eachLines, 1)},
		{Name: "kumi, 200,000", Client: rig.Kumi("llm", "--each", "-j", "32"), Job: askEach(20*eachLines, 1)},
		{Name: "xargs aichat", Client: rig.Peer(peers.Aichat, "{}").Under("xargs", "-P", "32", "-I", "{}"), Job: askEach(eachLines/peerShare, peerShare)},
	},
	Targets: []measure.Target{
		measure.Speed("kumi", "xargs aichat").AtLeast(20), measure.Memory("kumi"), measure.Growth("kumi, 200,000", "kumi").AtMost(5), measure.Connections("kumi"),
	},
}

var lineAnswers = sync.OnceValue(func() (answers []*provider.Answer) {
	words := prose.New()
	for i := range answerKinds {
		tokens := append(words.Tokens(19), " #"+strconv.Itoa(i))
		for i, token := range tokens {
			tokens[i] = strings.NewReplacer("\n", " ", `\`, "/").Replace(token)
		}
		answers = append(answers, provider.NewAnswer(tokens))
	}
	return answers
})

func answerLine(w http.ResponseWriter, _ *http.Request, body []byte) {
	_, rest, _ := bytes.Cut(body, []byte(lineMark))
	digits, _, _ := bytes.Cut(rest, []byte(" "))
	number, _ := strconv.Atoi(string(digits))
	_, _ = w.Write(lineAnswers()[number%answerKinds].Body)
}

func askEach(lines int, scale float64) measure.Job {
	return func(ctx context.Context, r *rig.Rig, client rig.Client) (rig.Sample, error) {
		var input, answers bytes.Buffer
		for i := range lines {
			fmt.Fprintf(&input, "Say what %s%d is about: the export stops halfway and no error is shown\n", lineMark, i)
			answers.WriteString(lineAnswers()[i%answerKinds].Text + "\n")
		}
		outcome, err := r.Run(ctx, client, input.String(), answerLine)
		if outcome.Time *= scale; err != nil {
			return rig.Sample{}, err
		}
		if client.Peer == nil {
			err = checkPrinted(outcome, answers.Bytes())
		} else if printed := bytes.Count(outcome.Stdout, []byte("#")); printed != bytes.Count(answers.Bytes(), []byte("#")) {
			err = fmt.Errorf("it printed %d answers, not %d", printed, lines)
		}
		return outcome.Sample, cmp.Or(checkRequests(outcome, lines), err)
	}
}
