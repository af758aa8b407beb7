package tool

import (
	"context"
	"io"
	"strings"
	"time"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/wire"
)

type invocationKey struct{}

// SetData adds a member to the data of the --json envelope, beside the text
// that the action printed.
func SetData(ctx context.Context, name string, value any) {
	ctx.Value(invocationKey{}).(*invocation).data[name] = value
}

const alwaysJSON = "alwaysJSON"

// AlwaysJSON returns the Metadata of a command that prints the envelope unasked.
func AlwaysJSON() map[string]any { return map[string]any{alwaysJSON: true} }

type envelope struct {
	OK       bool           `json:"ok"`
	Tool     string         `json:"tool"`
	Data     map[string]any `json:"data"`
	Metadata struct {
		DurationMS int64 `json:"duration_ms"`
	} `json:"metadata"`
	Error *envelopeError `json:"error"`
}

type envelopeError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (call *invocation) printEnvelope(failure error) error {
	if call.data == nil {
		if failure == nil {
			return nil // --help or --version was the whole job
		}
		call.data = map[string]any{}
	}
	if _, set := call.data["text"]; !set {
		call.data["text"] = call.text.String()
	}
	result := envelope{OK: failure == nil, Tool: strings.Join(call.command.Path(), "."), Data: call.data}
	result.Metadata.DurationMS = time.Since(call.started).Milliseconds()
	if failure != nil {
		result.Error = &envelopeError{exit.Status(failure), failure.Error()}
	}
	return PrintJSON(term.Stdout, result)
}

// PrintJSON writes value as one line.
func PrintJSON(w io.Writer, value any) error {
	line, err := wire.Encode(value)
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}
