package engine

import (
	"context"
	"io"
	"net/url"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/driver"
	"kumi/cmd/llm/internal/openai"
	"kumi/cmd/llm/internal/route"
	"kumi/lib/config"
	"kumi/lib/wire"
)

// Preview is a request as it would be sent, to a provider or to its driver.
type Preview struct {
	Model   string            `json:"model"`
	Driver  string            `json:"driver,omitzero"`
	URL     string            `json:"url,omitzero"`
	Headers map[string]string `json:"headers"`
	Body    any               `json:"body"`
}

// Preview never looks up the key, so it cannot show it.
func (e *Engine) Preview(ctx context.Context, request backend.Request) (Preview, error) {
	provider, request, err := e.prepare(ctx, request)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Model: provider.Name + "/" + request.Model, URL: provider.BaseURL, Headers: map[string]string{}, Body: request}
	headers := provider.Headers
	if provider.API != config.OpenAI {
		preview.Driver = driver.Name(provider.API)
	} else {
		outgoing, err := openai.New(provider, "", "").Preview(ctx, request)
		if err != nil {
			return Preview{}, err
		}
		body, _ := io.ReadAll(outgoing.Body)
		preview.URL, preview.Body, headers = outgoing.URL.String(), wire.JSON(body), map[string]string{}
		for name := range outgoing.Header {
			headers[name] = outgoing.Header.Get(name)
		}
	}
	for name, value := range headers {
		if preview.Headers[name] = value; config.IsSecretName(name) {
			preview.Headers[name] = route.Hidden
		}
	}
	if address, err := url.Parse(preview.URL); err == nil {
		if address.RawQuery != "" {
			address.RawQuery = route.Hidden
		}
		preview.URL = address.Redacted()
	}
	return preview, nil
}
