package main

import (
	"bytes"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/aws/smithy-go/eventstream"
	"github.com/rogpeppe/go-internal/testscript"

	"kumi/lib/scripttest"
)

func TestScripts(t *testing.T) {
	scripttest.Run(t, "llm-bedrock", map[string]func(*testscript.TestScript, bool, []string){"frames": frames, "tls": serveTLS})
}

// frames rewrites files whose lines are "TYPE JSON" as event streams.
func frames(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		var encoded bytes.Buffer
		for line := range strings.Lines(ts.ReadFile(file)) {
			name, payload, _ := strings.Cut(strings.TrimSpace(line), " ")
			kind := "event"
			if strings.HasSuffix(name, "Exception") {
				kind = "exception"
			}
			frame := eventstream.Message{Payload: []byte(payload)}
			frame.Headers.Set(":message-type", eventstream.StringValue(kind))
			frame.Headers.Set(":"+kind+"-type", eventstream.StringValue(name))
			ts.Check(eventstream.NewEncoder().Encode(&encoded, frame))
		}
		ts.Check(os.WriteFile(ts.MkAbs(file), encoded.Bytes(), 0o600))
	}
}

// serveTLS serves the script's provider at $TLS too, under the certificate in ca.pem.
func serveTLS(ts *testscript.TestScript, _ bool, _ []string) {
	provider, err := url.Parse(ts.Getenv("MOCK"))
	ts.Check(err)
	server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(provider))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // a refused handshake is part of the test
	server.StartTLS()
	ts.Defer(server.Close)
	ts.Setenv("TLS", server.URL)
	ts.Check(os.WriteFile(ts.MkAbs("ca.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
}
