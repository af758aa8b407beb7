// Package ollama speaks Ollama's native API.
//
// Ollama's OpenAI-style endpoint would need no driver, but there the context
// cannot be set, and whatever does not fit in it is dropped without a word.
package ollama

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Driver serves llm's requests from one Ollama server.
type Driver struct {
	settings wire.Init
	api      *httpapi.API
}

// Init says which server that is.
func (d *Driver) Init(_ context.Context, settings wire.Init, _ rpc.Emit) (struct{}, error) {
	d.settings, d.api = settings, httpapi.New(settings.BaseURL, httpapi.Bearer(settings.Key), settings.Headers)
	return struct{}{}, nil
}

// send posts body, or with a nil body gets path. A failure is worded for model.
func (d *Driver) send(ctx context.Context, path string, body driver.Object, model string) (*http.Response, error) {
	if d.settings.BaseURL == "" {
		return nil, exit.Errorf(exit.Usage, "no server is set; send an init request with base_url first")
	}
	encoded, err := body.Encode()
	if err != nil {
		return nil, err
	}
	response, err := d.api.Send(ctx, path, encoded)
	if err != nil {
		return nil, d.reworded(err, model)
	}
	return response, nil
}

// ask returns the JSON that path answers with.
func (d *Driver) ask(ctx context.Context, path string, body driver.Object, model string) (gjson.Result, error) {
	response, err := d.send(ctx, path, body, model)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	return httpapi.Document(ctx, response.Body)
}
