// Package draw has render draw Markdown on the terminal that is stdout.
//
// render redraws its last rows as text arrives, so nothing else may write to
// the terminal between a Write and the next End. From Start to Close, a write
// to term.Stderr therefore ends the document first.
package draw

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"kumi/lib/sibling"
	"kumi/lib/styled"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// Request is the body of render's draw request.
type Request struct {
	Text string `json:"text"`
	// End finishes the document, so that the next text starts another.
	End bool `json:"end,omitzero"`
}

// Layout is the body of render's rows request, for a program that draws the terminal itself.
type Layout struct {
	Request
	Width int `json:"width"`
	// Marks keeps those of headings, emphasis and code, where styles will not be shown.
	Marks bool `json:"marks,omitzero"`
}

// Rows is the body of the done event that ends it. Final rows come once, and each Preview replaces the last.
type Rows struct {
	Final   []styled.Row `json:"final"`
	Preview []styled.Row `json:"preview"`
}

// ErasePreview erases from the cursor's row down, where render keeps what is not
// final. It steps aside first: tmux copies the screen to its history before it
// erases from the top left corner.
const ErasePreview = "\r\x1b[K\x1b[C\x1b[J\r"

// Possible reports whether a person watches file, on a terminal that can move its cursor.
func Possible(file *os.File) bool { return term.Watched(file) && os.Getenv("TERM") != "dumb" }

// Wanted reports whether the Markdown that cmd prints is to be drawn.
func Wanted(cmd *cli.Command) bool {
	return cmd.Writer == term.Stdout && !cmd.Bool("raw") && Possible(os.Stdout)
}

// Writer draws one document after another. It is safe for concurrent use.
type Writer struct {
	// wake holds a token while there may be something to send.
	wake   chan struct{}
	closed chan struct{}
	ended  chan error
	// turn is held by a Write or an End.
	turn sync.Mutex
	used bool
	err  error

	mu sync.Mutex
	// document is kept until it is drawn, in case render dies.
	document strings.Builder
	ending   bool
}

// Start starts render, without waiting for it. Close must follow.
func Start() *Writer {
	w := &Writer{wake: make(chan struct{}, 1), closed: make(chan struct{}), ended: make(chan error)}
	if term.Is(os.Stderr) {
		term.Stderr = afterEnd{w}
	}
	go w.send()
	return w
}

// stderr is what term.Stderr is while nothing is drawn.
var stderr = term.Stderr

type afterEnd struct{ drawn *Writer }

func (a afterEnd) Write(text []byte) (int, error) {
	_ = a.drawn.End() // the next End returns the same failure
	return stderr.Write(text)
}

// Write adds text to the document. A failure is left for End to return.
func (w *Writer) Write(text string) error {
	w.turn.Lock()
	defer w.turn.Unlock()
	if text != "" {
		w.used = true
		w.queue(text, false)
	}
	return nil
}

// End finishes the document, and returns once all of it is on the screen.
func (w *Writer) End() error {
	w.turn.Lock()
	defer w.turn.Unlock()
	if w.used {
		w.queue("", true)
		w.used, w.err = false, <-w.ended
	}
	return w.err
}

// Close ends the document and render.
func (w *Writer) Close() error {
	err := w.End()
	close(w.wake)
	<-w.closed
	term.Stderr = stderr
	return err
}

func (w *Writer) queue(text string, ending bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.document.WriteString(text)
	w.ending = ending
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// send passes on, in one request, all that arrived during the one before.
func (w *Writer) send() {
	defer close(w.closed)
	render := startRender()
	defer render.close()
	sent := 0
	for range w.wake {
		w.mu.Lock()
		document, ending := w.document.String(), w.ending
		if ending {
			w.document.Reset()
			w.ending = false
		}
		w.mu.Unlock()
		if sent < len(document) || ending {
			render.draw(document, sent, ending)
		}
		if sent = len(document); ending {
			sent = 0
			w.ended <- render.writeErr
		}
	}
}

// renderer is render while that works, and then plain stdout.
type renderer struct {
	process           *sibling.Coprocess
	failure, writeErr error
	plain             bool
}

func startRender() *renderer {
	path, err := sibling.Path("render")
	if err != nil {
		return &renderer{failure: err}
	}
	cmd := exec.Command(path, "--rpc")
	cmd.ExtraFiles = []*os.File{os.Stdout}
	process, err := sibling.StartCommand(cmd)
	return &renderer{process: process, failure: err}
}

func (r *renderer) draw(document string, from int, end bool) {
	if r.failure == nil {
		// What arrived is drawn after Ctrl-C too.
		if r.failure = r.process.Do(context.Background(), "draw", Request{document[from:], end}, nil, nil); r.failure == nil {
			return
		}
	}
	if !r.plain {
		if r.process != nil {
			r.close()
			_, _ = os.Stdout.WriteString(ErasePreview)
		}
		r.plain, from = true, 0
		_, _ = io.WriteString(stderr, term.Program+": "+wire.Cause(r.failure.Error())+"; here is the text as it is\n")
	}
	text := document[from:]
	if end && !strings.HasSuffix(document, "\n") {
		text += "\n"
	}
	if _, err := io.WriteString(term.Stdout, text); err != nil {
		r.writeErr = err
	}
}

func (r *renderer) close() {
	if r.process != nil {
		_ = r.process.Close() // all that it was given is on the screen, or will be printed
		r.process = nil
	}
}
