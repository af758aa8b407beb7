package openai

import (
	"bytes"
	"context"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/wire"
)

// Count implements backend.Service.
func (c *Client) Count(ctx context.Context, request backend.Request) (int, error) {
	if !c.usesResponses(request) {
		return 0, backend.ErrNoCounter
	}
	request.Messages = fitted(c.provider.Name, request)
	params := responsesParams(request, quirks{})
	maps.DeleteFunc(params, func(name string, _ wire.JSON) bool { return name != "text" && name != "instructions" })
	pieces, err := responsesBody(request, params, quirks{})
	if err != nil {
		return 0, err
	}
	counted, err := c.api.Ask(ctx, "/responses/input_tokens", bytes.Join(pieces, nil))
	return int(counted.Get("input_tokens").Int()), err
}

// Embed implements backend.Service.
func (c *Client) Embed(ctx context.Context, request wire.Embed) (vectors []wire.JSON, usage *wire.Usage, err error) {
	members := map[string]any{"model": request.Model, "input": request.Input}
	if c.provider.Name == "mistral" {
		rename(request.Params, "dimensions", "output_dimension")
	}
	for name, value := range request.Params {
		members[name] = value
	}
	body, err := wire.Encode(members)
	if err != nil {
		return nil, nil, err
	}
	embedded, err := c.api.Ask(ctx, "/embeddings", body)
	if used := embedded.Get("usage"); used.IsObject() {
		usage = usageOf(used)
	}
	data := embedded.Get("data").Array()
	vectors = make([]wire.JSON, len(data))
	for i, entry := range data {
		if index := entry.Get("index"); index.Exists() { // they may come in any order
			i = int(index.Int())
		}
		if i >= 0 && i < len(vectors) {
			vectors[i] = wire.JSON(entry.Get("embedding").Raw)
		}
	}
	return vectors, usage, err
}

// Models implements backend.Service.
func (c *Client) Models(ctx context.Context) ([]wire.Model, error) {
	listed, err := c.api.Ask(ctx, "/models", nil)
	if err != nil {
		return nil, err
	}
	if listed.IsObject() { // together's is a bare list
		listed = listed.Get("data")
	}
	var models []wire.Model
	for _, entry := range listed.Array() {
		id := entry.Get("id").Str
		models = append(models, wire.Model{
			ID:        id,
			Context:   firstOf(entry, "context_length", "context_window", "max_context_length", "max_model_len", "max_input_tokens", "meta.n_ctx"),
			MaxOutput: firstOf(entry, "top_provider.max_completion_tokens", "max_completion_tokens", "max_output_tokens"),
			Price:     priceOf(entry.Get("pricing")),
			Embeds:    strings.Contains(strings.ToLower(id+entry.Get("type").Str), "embed"),
		})
	}
	return models, nil
}

func firstOf(entry gjson.Result, paths ...string) int {
	for _, path := range paths {
		if value := entry.Get(path).Int(); value > 0 {
			return int(value)
		}
	}
	return 0
}

// priceOf reads OpenRouter's prices, which are for one token and negative if they vary, or together's.
func priceOf(pricing gjson.Result) *wire.Price {
	perMillion := func(name string) float64 { return pricing.Get(name).Float() * 1e6 }
	switch {
	case pricing.Get("prompt").Exists() && perMillion("prompt") >= 0:
		return &wire.Price{
			Input: perMillion("prompt"), Output: perMillion("completion"),
			Cached: perMillion("input_cache_read"), CacheWrite: perMillion("input_cache_write"),
		}
	case pricing.Get("input").Num > 0:
		return &wire.Price{Input: pricing.Get("input").Num, Output: pricing.Get("output").Num}
	}
	return nil
}
