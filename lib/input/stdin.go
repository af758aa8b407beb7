package input

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"kumi/lib/crash"
	"kumi/lib/exit"
	"kumi/lib/term"
)

// patience is how long stdin may stay silent before the user is told why nothing happens.
const patience = 2 * time.Second

// NoStdinFlag returns -n.
func NoStdinFlag() cli.Flag {
	return &cli.BoolFlag{Name: "no-stdin", Aliases: []string{"n"}, Usage: "leave stdin alone"}
}

// Prompt is text from stdin, from the arguments, or from both: then stdin
// comes first, and a blank line stands between them.
type Prompt struct {
	// Words is what the arguments say.
	Words   string
	NoStdin bool
	// MayBeEmpty allows for no text at all, as in the output of a command.
	MayBeEmpty bool
	// Optional says that other text is at hand, so stdin is read only as it is beside arguments.
	Optional bool
	// NeedsData refuses an empty pipe, where the arguments are only a remark on what should have come through it.
	NeedsData bool
}

// Read returns the whole prompt.
func (p Prompt) Read(ctx context.Context) (string, error) {
	var pieces []string // a buffer that grows would take several times the memory
	if err := p.Copy(ctx, func(piece []byte) { pieces = append(pieces, string(piece)) }); err != nil {
		return "", err
	}
	return strings.Join(pieces, ""), nil
}

// Copy passes the prompt to each, in pieces of valid UTF-8. An empty prompt is an error.
func (p Prompt) Copy(ctx context.Context, each func([]byte)) error {
	if err := checkText("the prompt", []byte(p.Words), 0); err != nil {
		return err
	}
	hasWords := strings.TrimSpace(p.Words) != ""
	read, err := p.wantsStdin(hasWords || p.Optional)
	if err != nil {
		return err
	}
	hasData, separator := false, ""
	if read {
		err = copyStdin(ctx, hasWords || p.Optional, func(piece []byte) {
			if len(piece) == 0 {
				return
			}
			hasData = hasData || len(bytes.TrimSpace(piece)) > 0
			if separator = "\n\n"; piece[len(piece)-1] == '\n' {
				separator = "\n"
			}
			each(piece)
		})
	}
	switch {
	case err != nil, (p.MayBeEmpty || p.Optional) && !hasWords:
		return err
	case !hasData && !hasWords:
		return exit.Errorf(exit.Usage, "the input is empty; give text as an argument or on stdin")
	case read && !hasData && p.NeedsData:
		return exit.Errorf(exit.Usage, "stdin was empty; pipe the input in, or add -n if the arguments are all of it")
	case read && !hasData:
		term.Warn("stdin was empty, so only the arguments are sent; -n leaves stdin alone")
	}
	if hasWords {
		each([]byte(separator + p.Words))
	}
	return nil
}

func (p Prompt) wantsStdin(hasWords bool) (bool, error) {
	if p.NoStdin {
		return false, nil
	}
	if term.Is(os.Stdin) {
		if hasWords || term.InAgent() {
			return false, nil
		}
		term.Warn("type the text, then Ctrl-D on a line of its own")
		return true, nil
	}
	info, err := os.Stdin.Stat()
	if err != nil || !hasWords {
		return true, err
	}
	if offset, _ := os.Stdin.Seek(0, io.SeekCurrent); info.Mode().IsRegular() && offset > 0 {
		return false, exit.Errorf(exit.Usage, "stdin is a file that is partly read, as in a while read loop; add -n to leave it alone")
	}
	return info.Mode()&os.ModeCharDevice == 0, nil // /dev/null, as under cron, is no input
}

func copyStdin(ctx context.Context, hasWords bool, each func([]byte)) error {
	stdin := io.Reader(os.Stdin)
	if hasWords {
		hint := time.AfterFunc(patience, func() { term.Warn("waiting for stdin; -n leaves it alone") })
		defer hint.Stop()
		stdin = readerFunc(func(buffer []byte) (int, error) {
			defer hint.Stop()
			return os.Stdin.Read(buffer)
		})
	}
	return Cancellable(ctx, func() error { return copyText("stdin", stdin, each) })
}

// Cancellable runs read in a goroutine, because nothing ends a blocked read of stdin.
func Cancellable(ctx context.Context, read func() error) error {
	ended := make(chan error, 1)
	go func() {
		var err error
		defer func() { ended <- err }()
		defer crash.Recover(&err)
		err = read()
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(buffer []byte) (int, error) { return read(buffer) }
