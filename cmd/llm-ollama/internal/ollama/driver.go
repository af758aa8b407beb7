// Package ollama speaks Ollama's native API.
//
// Ollama's OpenAI-style endpoint would need no driver, but there the context
// cannot be set, and whatever does not fit in it is dropped without a word.
package ollama

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Driver serves llm's requests from one Ollama server.
type Driver struct {
	settings wire.Init
	client   *http.Client
}

// Init says which server that is.
func (d *Driver) Init(_ context.Context, settings wire.Init, _ rpc.Emit) (struct{}, error) {
	settings.BaseURL = strings.TrimSuffix(settings.BaseURL, "/")
	d.settings, d.client = settings, httpapi.NewClient(settings.BaseURL, "")
	return struct{}{}, nil
}

// send posts body, or with a nil body gets path. The response may have any status.
func (d *Driver) send(ctx context.Context, path string, body any) (*http.Response, error) {
	if d.settings.BaseURL == "" {
		return nil, exit.Errorf(exit.Usage, "no server is set; send an init request with base_url first")
	}
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		encoded, err := wire.Encode(body)
		if err != nil {
			return nil, err
		}
		method, content = http.MethodPost, encoded
	}
	request, err := http.NewRequestWithContext(ctx, method, d.settings.BaseURL+path, bytes.NewReader(content))
	if err != nil {
		return nil, wire.Failf(wire.KindConfig, "Ollama's address is not a URL; check OLLAMA_HOST and base_url")
	}
	request.Header.Set("Content-Type", "application/json")
	if d.settings.Key != "" {
		request.Header.Set("Authorization", "Bearer "+d.settings.Key)
	}
	for name, value := range d.settings.Headers {
		request.Header.Set(name, value)
	}
	response, err := d.client.Do(request)
	if err != nil {
		return nil, unreachable(ctx, request.URL.Host, err)
	}
	return response, nil
}

// ask returns the JSON that path answers with. A failure is worded for model.
func (d *Driver) ask(ctx context.Context, path string, body any, model string) (gjson.Result, error) {
	response, err := d.send(ctx, path, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return gjson.Result{}, rejected(response, model)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, wire.MaxEvent))
	if err != nil {
		return gjson.Result{}, httpapi.Broken(ctx, err)
	}
	if !gjson.ValidBytes(content) {
		return gjson.Result{}, notOllama(content)
	}
	return gjson.ParseBytes(content), nil
}
