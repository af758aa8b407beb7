package editor

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"time"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"kumi/lib/input"
)

// burstGap is the longest pause within a paste or a key's sequence; nobody types faster.
const burstGap = 10 * time.Millisecond

// keyboard turns stdin into keys and pastes, and keeps what was typed ahead.
type keyboard struct {
	decoder uv.EventDecoder
	pending []byte
	// fresh is set while none of the last burst has been taken.
	fresh bool
}

func (k *keyboard) hasMore() bool { return len(k.pending) > 0 }

// takeTypedAhead reads what has been typed, without waiting. In line mode, Linux has turned Ctrl-D into a zero.
func (k *keyboard) takeTypedAhead(ctx context.Context, fromLineMode bool) (err error) {
	if isReadable(0) {
		err = k.readBurst(ctx)
		if k.fresh = true; fromLineMode {
			k.pending = bytes.ReplaceAll(k.pending, []byte{0}, []byte{ansi.EOT})
		}
	}
	return err
}

// typing is keys that arrived in one piece, and are inserted in one step.
type typing string

// next returns a key, typing, a paste, or nil for anything else.
func (k *keyboard) next(ctx context.Context) (tea.Msg, error) {
	if !k.hasMore() {
		if err := k.readBurst(ctx); err != nil {
			return nil, err
		}
	}
	if k.fresh {
		if k.fresh = false; isUnmarkedPaste(k.pending) {
			return k.paste(len(k.pending), 0), nil
		}
	}
	// As in a shell, Escape waits for the key that it modifies.
	for !utf8.FullRune(k.pending) || string(k.pending) == "\x1b" {
		if err := k.readBurst(ctx); err != nil {
			return nil, err
		}
	}
	if plain := len(k.pending) - len(bytes.TrimLeftFunc(k.pending, isPlain)); plain > 1 {
		return typing(k.paste(plain, 0).Content), nil
	}
	size, event := k.decoder.Decode(k.pending)
	k.pending = k.pending[max(1, size):]
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return tea.KeyPressMsg(event), nil
	case uv.PasteStartEvent:
		return k.readPaste(ctx)
	}
	return nil, nil
}

func isPlain(r rune) bool { return !unicode.IsControl(r) && r != utf8.RuneError }

// isUnmarkedPaste knows a paste by lines that arrive together, since some terminals send no marks.
func isUnmarkedPaste(burst []byte) bool {
	text := strings.TrimSuffix(withNewlines(burst), "\n")
	return strings.Contains(text, "\n") && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' })
}

func withNewlines(typed []byte) string {
	return strings.ReplaceAll(strings.ReplaceAll(string(typed), "\r\n", "\n"), "\r", "\n")
}

func (k *keyboard) readPaste(ctx context.Context) (tea.Msg, error) {
	for searched := 0; ; {
		if end := bytes.Index(k.pending[searched:], []byte(ansi.BracketedPasteEnd)); end >= 0 {
			return k.paste(searched+end, len(ansi.BracketedPasteEnd)), nil
		}
		searched = max(0, len(k.pending)-len(ansi.BracketedPasteEnd))
		if err := k.read(ctx); err != nil {
			return nil, err
		}
	}
}

func (k *keyboard) paste(size, mark int) tea.PasteMsg {
	text := withNewlines(k.pending[:size])
	k.pending = k.pending[size+mark:]
	return tea.PasteMsg{Content: text}
}

// line is for a terminal that cannot move its cursor, and so edits the line itself.
func (k *keyboard) line(ctx context.Context) (string, error) {
	err := k.readBurst(ctx)
	text := strings.TrimSuffix(withNewlines(k.pending), "\n")
	if k.pending = nil; err != nil {
		put("\n")
	}
	return text, err
}

// readBurst waits for input, and takes all that follows it without a pause.
func (k *keyboard) readBurst(ctx context.Context) error {
	k.fresh = !k.hasMore()
	err := k.read(ctx)
	for err == nil && isReadable(burstGap) {
		err = k.read(ctx)
	}
	return err
}

func (k *keyboard) read(ctx context.Context) error {
	buffer := make([]byte, 4096)
	err := input.Cancellable(ctx, func() error {
		n, err := os.Stdin.Read(buffer)
		buffer = buffer[:n]
		return err
	})
	if errors.Is(err, syscall.EIO) { // the terminal has gone
		return io.EOF
	} else if err == nil {
		k.pending = append(k.pending, buffer...)
	}
	return err
}

// isReadable uses select, since poll does not work on macOS's terminals.
func isReadable(within time.Duration) bool {
	for {
		var stdin unix.FdSet
		stdin.Set(syscall.Stdin)
		n, err := unix.Select(syscall.Stdin+1, &stdin, nil, nil, new(unix.NsecToTimeval(within.Nanoseconds())))
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
