package bedrock

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"kumi/lib/httpapi"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

const lookupPatience = 3 * time.Second

// foundation returns the id of the model that name runs: an id, a profile's id, or the ARN of either.
func (d *Driver) foundation(ctx context.Context, name string) string {
	if strings.Contains(name, ":application-inference-profile/") {
		name = cmp.Or(d.lookUp(ctx, name), name)
	}
	if strings.Contains(name, ":foundation-model/") || strings.Contains(name, ":inference-profile/") {
		name = path.Base(name)
	}
	switch place, id, _ := strings.Cut(name, "."); {
	case strings.Contains(id, ".") && (len(place) == 2 || place == "apac" || place == "global" || place == "us-gov"):
		return id
	default:
		return name
	}
}

// lookUp asks which model is behind an application profile, whose name says
// nothing. Not every role may ask, and the model works without the answer.
func (d *Driver) lookUp(ctx context.Context, profile string) string {
	ask, _ := d.behind.LoadOrStore(profile, sync.OnceValue(func() string {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookupPatience)
		defer cancel()
		control, err := d.account.api(ctx, controlService)
		if err != nil {
			return ""
		}
		described, _ := control.Ask(ctx, "/inference-profiles/"+escaped(profile), nil)
		return described.Get("models.0.modelArn").Str
	}))
	return ask.(func() string)()
}

// Models lists what can be asked for text or vectors: the models on demand, and the inference profiles.
func (d *Driver) Models(ctx context.Context, _ struct{}, _ rpc.Emit) (wire.Models, error) {
	if d.unready != nil {
		return wire.Models{}, d.unready
	}
	control, err := d.account.api(ctx, controlService)
	if err != nil {
		return wire.Models{}, err
	}
	models, err := list(ctx, control)
	return wire.Models{Models: models}, d.account.explain(err)
}

func list(ctx context.Context, control *httpapi.API) (models []wire.Model, _ error) {
	foundations, err := control.Ask(ctx, "/foundation-models", nil)
	if err != nil {
		return nil, err
	}
	if !foundations.Get("modelSummaries").IsArray() {
		return nil, wire.Failf(wire.KindConfig, "the reply has no list of models; check base_url")
	}
	outputs := map[string]string{}
	add := func(id, foundation string) {
		output, known := outputs[foundation]
		if embeds := strings.Contains(output, "EMBEDDING"); embeds || !known || strings.Contains(output, "TEXT") {
			models = append(models, wire.Model{ID: id, Embeds: embeds})
		}
	}
	for _, model := range foundations.Get("modelSummaries").Array() {
		id := model.Get("modelId").Str
		outputs[id] = cmp.Or(model.Get("outputModalities").Raw, "TEXT")
		if types := model.Get("inferenceTypesSupported"); !types.Exists() || strings.Contains(types.Raw, "ON_DEMAND") {
			add(id, id)
		}
	}
	seen := map[string]bool{}
	for next := ""; !seen[next]; {
		seen[next] = true
		page, err := control.Ask(ctx, "/inference-profiles?maxResults=1000"+next, nil)
		if err != nil {
			return nil, err
		}
		for _, profile := range page.Get("inferenceProfileSummaries").Array() {
			add(profile.Get("inferenceProfileId").Str, path.Base(profile.Get("models.0.modelArn").Str))
		}
		if page.Get("nextToken").Str == "" {
			return models, nil
		}
		next = "&nextToken=" + url.QueryEscape(page.Get("nextToken").Str)
	}
	return nil, wire.Failf(wire.KindOther, "the list of profiles repeats a page; check base_url")
}
