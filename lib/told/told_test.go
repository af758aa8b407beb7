package told

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"kumi/lib/wire"
	"kumi/prompts"
)

func TestWordsAreReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := []string{"plain\n", "[exit status 7]\n", prompts.Notice(wire.Running) + "\n", "[exit \n", "é\n"}
	for range 500 {
		want := Result{ShellResult: wire.ShellResult{State: []string{wire.Exited, wire.Running, wire.Waiting}[random.IntN(3)]}}
		if want.State == wire.Exited {
			want.Status = new(random.IntN(256))
		}
		for range random.IntN(4) {
			want.Output += lines[random.IntN(len(lines))]
		}
		words := Words(&want.ShellResult)
		if random.IntN(2) == 0 {
			want.Notices = "[a job has ended]\n[and another]"
			words += "\n" + want.Notices
		}
		if got := Read(words); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q is read as %+v, not %+v", words, got, want)
		}
	}
	if got := Read(prompts.Notice("refused")); got.State != "" || got.Output != prompts.Notice("refused") {
		t.Errorf("a refusal is read as %+v", got)
	}
}
