package cases

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/util/bench/internal/rig"
)

func checkRequests(outcome rig.Outcome, want int) error {
	if outcome.Requests != want {
		return fmt.Errorf("it made %d requests, not %d", outcome.Requests, want)
	}
	return nil
}

// checkPrinted allows for the newline that most clients add.
func checkPrinted(outcome rig.Outcome, want []byte) error {
	got, want := bytes.TrimSpace(outcome.Stdout), bytes.TrimSpace(want)
	if !bytes.Equal(got, want) {
		return fmt.Errorf("stdout is not the answer: it has %d bytes for %d, and starts %.60q", len(got), len(want), got)
	}
	return nil
}

// checkSent looks for each text, in order, in the last request's messages. Peers
// may indent or wrap a prompt, so theirs need only be large enough.
func checkSent(outcome rig.Outcome, client rig.Client, texts ...string) error {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if len(outcome.LastRequest) < size {
		return fmt.Errorf("the request has %d bytes, for %d of input", len(outcome.LastRequest), size)
	}
	if client.Peer != nil {
		return nil
	}
	missing := texts
	for _, content := range gjson.GetBytes(outcome.LastRequest, "messages.#.content").Array() {
		if len(missing) > 0 && strings.Contains(content.Str, missing[0]) {
			missing = missing[1:]
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the request lacks message %d of %d, or has it changed", len(texts)-len(missing)+1, len(texts))
	}
	return nil
}
