package socket

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"kumi/cmd/agent/internal/mask"
	"kumi/lib/config"
	"kumi/lib/wire"
)

func TestSlowReaderGetsAllOutput(t *testing.T) {
	dir := t.TempDir()
	outside := Outside{Env: os.Environ(), Secrets: mask.Gather(t.Context(), &config.Settings{}, nil)}
	request := wire.Outside{Dir: dir, Argv: []string{"sh", "-c", "echo 1; until [ -e busy ]; do sleep 0.01; done; echo 2"}}
	var got string
	ended, err := outside.Run(t.Context(), request, func(_ string, body any) error {
		if got += string(body.(wire.OutsideOutput).Data); got != "1\n" {
			return nil
		}
		defer time.Sleep(lateOutput + 300*time.Millisecond)
		return os.WriteFile(filepath.Join(dir, "busy"), nil, 0o600)
	})
	if err != nil || ended.Status != 0 || got != "1\n2\n" {
		t.Errorf("the output is %q, with status %d and the error %v", got, ended.Status, err)
	}
}
