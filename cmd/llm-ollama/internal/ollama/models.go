package ollama

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/driver"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Models lists the models that chat or embed, the newest first. Those that
// Ollama relays to its cloud come last, since llm takes the first as its default.
func (d *Driver) Models(ctx context.Context, _ struct{}, _ rpc.Emit) (wire.Models, error) {
	tags, err := d.ask(ctx, "/api/tags", nil, "")
	if err != nil {
		return wire.Models{}, err
	}
	installed := tags.Get("models").Array()
	slices.SortStableFunc(installed, func(a, b gjson.Result) int {
		return b.Get("modified_at").Time().Compare(a.Get("modified_at").Time())
	})
	var here, relayed []wire.Model
	for _, tag := range installed {
		model := wire.Model{ID: tag.Get("name").Str, Context: int(tag.Get("details.context_length").Int()), Embeds: !chats(tag)}
		switch {
		case model.Embeds && tag.Get("capabilities").IsArray() && !can(tag, "embedding"):
		case tag.Get("remote_host").Str == "":
			here = append(here, model)
		case !d.settings.Offline:
			relayed = append(relayed, model)
		}
	}
	return wire.Models{Models: append(here, relayed...)}, nil
}

// chats goes by the name where the list gives no capabilities: asking for
// them has Ollama read every model's file, on each call that names no model.
func chats(tag gjson.Result) bool {
	if tag.Get("capabilities").IsArray() {
		return can(tag, "completion")
	}
	return !strings.Contains(tag.Get("details.family").Str, "bert") && !strings.Contains(strings.ToLower(tag.Get("name").Str), "embed")
}

func can(model gjson.Result, capability string) bool {
	return slices.ContainsFunc(model.Get("capabilities").Array(), func(listed gjson.Result) bool { return listed.Str == capability })
}

func (d *Driver) show(ctx context.Context, model string) (gjson.Result, error) {
	return d.ask(ctx, "/api/show", driver.Object{"model": model}, model)
}

// checkVision is needed because Ollama ignores an image that the model cannot see.
func (d *Driver) checkVision(ctx context.Context, model string) error {
	shown, err := d.show(ctx, model)
	if err == nil && !can(shown, "vision") {
		return wire.Failf(wire.KindOther, "%s cannot see images; choose a vision model", model)
	}
	return err
}

// checkLocal is needed because an Ollama on loopback may relay a model to its cloud.
func (d *Driver) checkLocal(ctx context.Context, model string) error {
	relayed := strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud")
	if !relayed {
		shown, err := d.show(ctx, model)
		if relayed = shown.Get("remote_host").Str != ""; !relayed {
			return err
		}
	}
	return wire.Failf(wire.KindConfig, "%s runs in Ollama's cloud, and offline is set; choose a model on this machine", model)
}

// loadedContext returns the context with which model is in memory, or 0. A
// gateway may not serve /api/ps, and any other fault will show in the chat.
func (d *Driver) loadedContext(ctx context.Context, model string) int {
	running, _ := d.ask(ctx, "/api/ps", nil, "")
	for _, loaded := range running.Get("models").Array() {
		if name := loaded.Get("name").Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return int(loaded.Get("context_length").Int())
		}
	}
	return 0
}

// trainedContext returns the longest context that model takes, or 0 if Ollama does not say.
func (d *Driver) trainedContext(ctx context.Context, model string) (int, error) {
	shown, err := d.show(ctx, model)
	info := shown.Get("model_info").Map()
	return int(info[info["general.architecture"].Str+".context_length"].Int()), err
}
