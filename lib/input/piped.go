package input

import (
	"context"
	"io"
	"os"
	"time"

	"kumi/lib/exit"
	"kumi/lib/term"
)

// Piped copies the bytes of stdin, for a command that will run elsewhere. It leaves
// alone a terminal, and a file that a while read loop is partway through.
func Piped(ctx context.Context, to io.Writer, limit int64) (size int64, err error) {
	info, err := os.Stdin.Stat()
	if offset, _ := os.Stdin.Seek(0, io.SeekCurrent); err != nil || offset > 0 || info.Mode()&os.ModeCharDevice != 0 {
		return 0, err
	}
	defer time.AfterFunc(patience, func() { term.Warn("waiting for stdin to end; --no-stdin leaves it alone") }).Stop()
	var copied int64
	if err := Cancellable(ctx, func() (err error) {
		copied, err = io.Copy(to, io.LimitReader(os.Stdin, limit+1))
		return err
	}); err != nil {
		return 0, err
	}
	if copied > limit {
		return 0, exit.Errorf(exit.Usage, "stdin is over the limit of %d MB, so nothing was run; save it in a file, and have the command read that", limit>>20)
	}
	return copied, nil
}
