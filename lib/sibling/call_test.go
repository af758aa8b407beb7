package sibling

import (
	"context"
	"errors"
	"os/exec"
	"testing"

	"kumi/lib/exit"
)

func TestEnvelopeGivesTheCauseOfAStop(t *testing.T) {
	late := errors.New("too late")
	ctx, stop := context.WithCancelCause(t.Context())
	run := func() error {
		var data struct {
			Text string `json:"text"`
		}
		err := Envelope(ctx, exec.Command("echo", `{"data":{"text":"half"},"error":{"code":143,"message":"interrupted"}}`), &data)
		if data.Text != "half" {
			t.Errorf("the data is %v", data)
		}
		return err
	}
	if err := run(); exit.Status(err) != 143 {
		t.Errorf("while it is wanted: %v", err)
	}
	stop(late)
	if err := run(); !errors.Is(err, late) {
		t.Errorf("once it is stopped: %v", err)
	}
}
