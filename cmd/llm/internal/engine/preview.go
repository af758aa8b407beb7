package engine

import (
	"context"
	"io"

	"kumi/cmd/llm/internal/driver"
	"kumi/cmd/llm/internal/openai"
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
func (c *Call) Preview(ctx context.Context) (Preview, error) {
	provider, request := c.Provider, c.Request
	preview := Preview{Model: c.Model.ID, URL: provider.BaseURL, Headers: map[string]string{}, Body: request}
	headers := provider.Headers
	if provider.API == agentAPI {
		preview.Driver = agentAPI
		return preview, nil
	}
	if provider.HasDriver() {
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
		preview.Headers[name] = provider.Mask(value, "")
	}
	preview.URL = provider.Mask(preview.URL, "")
	return preview, nil
}
