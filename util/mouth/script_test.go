package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"kumi/lib/scripttest"
	"kumi/lib/wav"
)

func TestMain(m *testing.M) { os.Exit(scripttest.Main(m)) }

func TestScripts(t *testing.T) {
	scripttest.Run(t, "mouth", scripttest.Commands{"parrot": startParrot})
}

// parrot is a service whose sound is the bytes of the text, so that a file shows what is in it, and in what order.
// It adds each text to the file asked. A text with the word HOLD waits until LAST has been asked for, and one with FAIL
// fails while the file broken exists.
type parrot struct {
	folder string
	mu     sync.Mutex
}

func startParrot(ts *testscript.TestScript, _ bool, _ []string) {
	server := httptest.NewServer(&parrot{folder: ts.MkAbs(".")})
	ts.Defer(server.Close)
	ts.Check(ts.Exec("kumi", "config", "set", "providers.parrot.base_url", server.URL))
	ts.Check(ts.Exec("kumi", "config", "set", "media.speech", "parrot/p"))
}

func (p *parrot) hear(text string) (samples []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	before, _ := os.ReadFile(filepath.Join(p.folder, "asked"))
	_ = os.WriteFile(filepath.Join(p.folder, "asked"), fmt.Appendf(before, "%q\n", text), 0o600)
	return []byte("<" + text + strings.Repeat(" ", len(text)%2) + ">")
}

func (p *parrot) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/realtime" {
		p.converse(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	text := gjson.GetBytes(body, "input").Str
	samples := p.hear(text)
	for strings.Contains(text, "HOLD") && r.Context().Err() == nil {
		if asked, _ := os.ReadFile(filepath.Join(p.folder, "asked")); strings.Contains(string(asked), "LAST") {
			break
		}
		time.Sleep(time.Millisecond)
	}
	if _, err := os.Stat(filepath.Join(p.folder, "broken")); err == nil && strings.Contains(text, "FAIL") {
		http.Error(w, `{"error":{"message":"The engine stalled."}}`, http.StatusInternalServerError)
		return
	}
	_, _ = w.Write(wav.Sound{Format: wav.Format{Rate: 16000, Channels: 1}, Samples: samples}.File())
}

// converse is the Realtime API. It answers a question in place of reading it, and leaves in the middle of DROP.
func (p *parrot) converse(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // the test has what it needs
	send := func(format string, args ...any) {
		_ = socket.Write(r.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...))
	}
	if _, session, _ := socket.Read(r.Context()); gjson.GetBytes(session, "session.audio.output.voice").Str == "nobody" {
		send(`{"type":"error","error":{"message":"There is no such voice."}}`)
	} else {
		send(`{"type":"session.updated"}`)
	}
	_, response, err := socket.Read(r.Context())
	if err != nil {
		return
	}
	_, text, _ := strings.Cut(gjson.GetBytes(response, "response.instructions").Str, "\n\n")
	samples := p.hear(text)
	for _, piece := range [][]byte{samples[:4], samples[4:]} {
		send(`{"type":"response.output_audio.delta","delta":%q}`, base64.StdEncoding.EncodeToString(piece))
	}
	said, end := strings.ReplaceAll(text, "1999", "nineteen ninety-nine"), `"completed"`
	switch {
	case strings.Contains(text, "DROP"):
		return
	case strings.Contains(text, "?"):
		said = "It is Paris."
	case strings.Contains(text, "FAIL"):
		end = `"incomplete","status_details":{"reason":"content_filter"}`
	}
	send(`{"type":"response.output_audio_transcript.delta","delta":%q}`, said)
	send(`{"type":"response.done","response":{"status":%s}}`, end)
}
