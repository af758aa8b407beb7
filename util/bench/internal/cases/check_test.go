package cases

import (
	"testing"

	"kumi/util/bench/internal/provider"
	"kumi/util/bench/internal/rig"
)

func TestExchangeRefusesPartOfTheJob(t *testing.T) {
	const request = `{"messages":[{"content":"first"},{"content":"second"}]}`
	answer := shortAnswer().Text
	for name, test := range map[string]struct {
		requests        int
		request, stdout string
		whole           bool
	}{
		"whole":        {1, request, answer + "\n", true},
		"retried":      {2, request, answer, false},
		"cut answer":   {1, request, answer[:len(answer)-1], false},
		"cut prompt":   {1, `{"messages":[{"content":"first"},{"content":"sec"}]}`, answer, false},
		"out of order": {1, `{"messages":[{"content":"second"},{"content":"first"}]}`, answer, false},
	} {
		outcome := rig.Outcome{Stdout: []byte(test.stdout), LastRequest: []byte(test.request)}
		outcome.Traffic = provider.Traffic{Requests: test.requests}
		if err := shortExchange("", "first", "second").check(outcome, rig.Kumi("llm")); (err == nil) != test.whole {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTaskWantsOutputRatherThanTheCommand(t *testing.T) {
	oneStep := task{steps: 1}
	if oneStep.checkResults([]byte(oneStep.commands()[0])) == nil {
		t.Error("a command that did not run passed")
	}
	if err := oneStep.checkResults([]byte("step-1-ran")); err != nil {
		t.Error(err)
	}
}
