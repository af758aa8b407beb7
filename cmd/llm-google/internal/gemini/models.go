package gemini

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Models lists the models that answer or embed.
func (d *Driver) Models(ctx context.Context, _ struct{}, _ rpc.Emit) (wire.Models, error) {
	if d.unusable != nil {
		return wire.Models{}, d.unusable
	}
	first, member, describe := "/models?pageSize=1000", "models", describeGemini
	if d.vertex != nil {
		first, member, describe = "/publishers/google/models?pageSize=100", "publisherModels", describeVertex
	}
	var listed wire.Models
	for next, seen := first, map[string]bool{}; !seen[next]; {
		seen[next] = true
		page, err := d.ask(ctx, next, nil)
		if err != nil {
			return wire.Models{}, err
		}
		for _, entry := range page.Get(member).Array() {
			if model, usable := describe(entry); usable {
				listed.Models = append(listed.Models, model)
			}
		}
		token := page.Get("nextPageToken").Str
		if token == "" {
			return listed, nil
		}
		next = first + "&pageToken=" + url.QueryEscape(token)
	}
	return wire.Models{}, wire.Failf(wire.KindOther, "the list of models repeats a page and has no end; check base_url")
}

func describeGemini(entry gjson.Result) (_ wire.Model, usable bool) {
	methods := entry.Get("supportedGenerationMethods").Array()
	serves := func(method string) bool {
		return slices.ContainsFunc(methods, func(listed gjson.Result) bool { return listed.Str == method })
	}
	model := wire.Model{ID: strings.TrimPrefix(entry.Get("name").Str, "models/"), Context: int(entry.Get("inputTokenLimit").Int())}
	// A gateway may list no methods.
	if len(methods) == 0 || serves("generateContent") {
		model.MaxOutput = int(entry.Get("outputTokenLimit").Int())
		return model, true
	}
	model.Embeds = true
	return model, serves("embedContent")
}

// describeVertex goes by the name: Vertex lists all of Google's models, and says nothing of their use or their limits.
func describeVertex(entry gjson.Result) (_ wire.Model, usable bool) {
	name := path.Base(entry.Get("name").Str)
	embeds := strings.Contains(name, "embedding") && (strings.HasPrefix(name, "gemini-") || strings.HasPrefix(name, "text-"))
	return wire.Model{ID: name, Embeds: embeds}, embeds || strings.HasPrefix(name, "gemini-")
}
