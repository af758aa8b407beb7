package engine

import (
	"context"
	"maps"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/request"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// prepare checks a request, and fits it to its provider.
func (e *Engine) prepare(ctx context.Context, r backend.Request) (config.Provider, backend.Request, error) {
	if err := request.Complete(ctx, r.Messages, e.router.Settings.Offline); err != nil {
		return config.Provider{}, r, err
	}
	provider, model, err := e.router.Resolve(ctx, r.Model)
	if err != nil {
		return provider, r, err
	}
	r.Model = model
	for i, message := range r.Messages {
		if message.Opaque != nil && message.Opaque.Provider != provider.Name {
			r.Messages[i].Opaque = nil
		}
	}
	params := map[string]wire.JSON{}
	for name, value := range provider.Params {
		if params[name], err = wire.Encode(value); err != nil {
			return provider, r, exit.Errorf(exit.Config, "providers.%s.params.%s cannot be sent as JSON; mend it", provider.Name, name)
		}
	}
	maps.Copy(params, r.Params)
	r.Params = params
	for _, own := range []string{"model", "messages", "tools", "stream", "n"} {
		if value, set := params[own]; set && (own != "n" || string(value) != "1") {
			return provider, r, exit.Errorf(exit.Usage, "the option %s is llm's own to set; leave it out", own)
		}
	}
	return provider, r, nil
}
