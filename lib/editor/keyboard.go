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

// escapeGap is how much longer the rest of a sequence may take over a network.
const escapeGap = 25 * time.Millisecond

// Keyboard turns stdin into keys and pastes, and keeps what was typed ahead.
type Keyboard struct {
	// LoneEscape makes Escape a key of its own. Else, as in a shell, it waits for the key that it modifies.
	LoneEscape bool

	decoder uv.EventDecoder
	pending []byte
	// fresh is set while none of the last burst has been taken.
	fresh bool
}

// HasMore reports whether Next has something that was read before.
func (k *Keyboard) HasMore() bool { return len(k.pending) > 0 }

// takeTypedAhead reads what has been typed, without waiting. In line mode,
// Enter has become a newline, and Linux has turned Ctrl-D into a zero.
func (k *Keyboard) takeTypedAhead(ctx context.Context, fromLineMode bool) (err error) {
	if isReadable(0) {
		err = k.readBurst(ctx)
		if k.fresh = true; fromLineMode {
			k.pending = []byte(strings.NewReplacer("\x00", "\x04", "\n", "\r").Replace(string(k.pending)))
		}
	}
	return err
}

// Event is a key, a paste, or plain keys that arrived in one piece. Anything else is the zero Event.
type Event struct {
	// Key is a name such as enter, ctrl+c or a.
	Key string
	// Text is what is pasted or typed.
	Text   string
	Pasted bool

	press tea.KeyPressMsg
}

// Next returns the next event, and waits for one if need be.
func (k *Keyboard) Next(ctx context.Context) (Event, error) {
	if !k.HasMore() {
		if err := k.readBurst(ctx); err != nil {
			return Event{}, err
		}
	}
	if k.fresh {
		if k.fresh = false; isUnmarkedPaste(k.pending) {
			return k.paste(len(k.pending), 0), nil
		}
	}
	for !utf8.FullRune(k.pending) || string(k.pending) == "\x1b" && (!k.LoneEscape || isReadable(escapeGap)) {
		if err := k.readBurst(ctx); err != nil {
			return Event{}, err
		}
	}
	if plain := len(k.pending) - len(bytes.TrimLeftFunc(k.pending, isPlain)); plain > 1 {
		return Event{Text: k.paste(plain, 0).Text}, nil
	}
	size, event := k.decoder.Decode(k.pending)
	k.pending = k.pending[max(1, size):]
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return Event{Key: event.String(), Text: event.Text, press: tea.KeyPressMsg(event)}, nil
	case uv.PasteStartEvent:
		return k.readPaste(ctx)
	}
	return Event{}, nil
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

func (k *Keyboard) readPaste(ctx context.Context) (Event, error) {
	for searched := 0; ; {
		if end := bytes.Index(k.pending[searched:], []byte(ansi.BracketedPasteEnd)); end >= 0 {
			return k.paste(searched+end, len(ansi.BracketedPasteEnd)), nil
		}
		searched = max(0, len(k.pending)-len(ansi.BracketedPasteEnd))
		if err := k.read(ctx); err != nil {
			return Event{}, err
		}
	}
}

func (k *Keyboard) paste(size, mark int) Event {
	text := withNewlines(k.pending[:size])
	k.pending = k.pending[size+mark:]
	return Event{Text: text, Pasted: true}
}

// Line is for a terminal that cannot move its cursor, and so edits the line itself.
func (k *Keyboard) Line(ctx context.Context) (string, error) {
	err := k.readBurst(ctx)
	text := strings.TrimSuffix(withNewlines(k.pending), "\n")
	if k.pending = nil; err != nil {
		put("\n")
	}
	return text, err
}

// readBurst waits for input, and takes all that follows it without a pause.
func (k *Keyboard) readBurst(ctx context.Context) error {
	k.fresh = !k.HasMore()
	err := k.read(ctx)
	if first, size := utf8.DecodeRune(k.pending); size == len(k.pending) && isPlain(first) {
		return err // a letter means the same whatever follows, so it shows at once
	}
	for err == nil && isReadable(burstGap) {
		err = k.read(ctx)
	}
	return err
}

func (k *Keyboard) read(ctx context.Context) error {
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

// Ready reports whether Next or Line would return without waiting for a key.
func (k *Keyboard) Ready() bool { return k.HasMore() || isReadable(0) }

// AwaitKey returns once stdin can be read. It takes nothing, so another program may have the terminal meanwhile.
func AwaitKey() { selectStdin(nil) }

func isReadable(within time.Duration) bool {
	return selectStdin(new(unix.NsecToTimeval(within.Nanoseconds())))
}

// selectStdin does not use poll, which does not work on macOS's terminals.
func selectStdin(within *unix.Timeval) bool {
	for {
		var stdin unix.FdSet
		stdin.Set(syscall.Stdin)
		n, err := unix.Select(syscall.Stdin+1, &stdin, nil, nil, within)
		if !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}
