package ollama

import (
	"net/url"
	"strings"

	"kumi/lib/wire"
)

// reworded gives a failure the next step that suits Ollama.
func (d *Driver) reworded(err error, model string) error {
	switch cause := wire.Cause(err.Error()); {
	case strings.HasPrefix(cause, "no connection") && strings.HasSuffix(cause, "connection refused"):
		address, _ := url.Parse(d.api.Base) // it was just dialled
		return wire.Failf(wire.KindNetwork, "no Ollama answers at %s; start it with `ollama serve`, or set OLLAMA_HOST", address.Host).Transient()
	// A wrong path is a 404 too, but its words are "page not found".
	case strings.HasPrefix(cause, "HTTP 404") && model != "" && strings.Contains(cause, "model"):
		return wire.Failf(wire.KindConfig, "Ollama has no model %s; get it with `ollama pull %[1]s`", model)
	case strings.Contains(cause, "requires more system memory"):
		return wire.Failf(wire.KindOther, "%s; send less, or choose a smaller model", cause)
	case strings.Contains(cause, "does not support thinking"):
		return wire.Failf(wire.KindOther, "%s cannot think; leave out --reasoning, or choose a model that can", model)
	case strings.Contains(cause, "does not support embeddings"):
		return wire.Failf(wire.KindConfig, "%s makes no vectors; choose an embedding model", model)
	default:
		return err
	}
}

func notOllama(content []byte) error {
	return wire.Failf(wire.KindOther, "the server sent %d bytes that are not Ollama's JSON; check OLLAMA_HOST and base_url", len(content))
}
