package ollama

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"syscall"

	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

func unreachable(ctx context.Context, host string, err error) error {
	if errors.Is(err, syscall.ECONNREFUSED) {
		return wire.Failf(wire.KindNetwork, "no Ollama answers at %s; start it with `ollama serve`, or set OLLAMA_HOST", host).Transient()
	}
	return httpapi.Unreachable(ctx, err)
}

func rejected(response *http.Response, model string) error {
	failure := httpapi.Rejected(response)
	cause := wire.Cause(failure.Text)
	switch {
	// A wrong path is a 404 too, but its words are "page not found".
	case response.StatusCode == http.StatusNotFound && model != "" && strings.Contains(cause, "model"):
		return wire.Failf(wire.KindConfig, "Ollama has no model %s; get it with `ollama pull %[1]s`", model)
	case strings.Contains(cause, "requires more system memory"):
		return wire.Failf(wire.KindOther, "%s; send less, or choose a smaller model", cause)
	default:
		return failure
	}
}

func notOllama(content []byte) error {
	return wire.Failf(wire.KindOther, "the server sent %d bytes that are not Ollama's JSON; check OLLAMA_HOST and base_url", len(content))
}

func isOverflow(err error) bool {
	failure, ok := errors.AsType[*wire.Failure](err)
	return ok && failure.Kind == wire.KindOverflow
}
