package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"kumi/lib/keys"
	"kumi/lib/sibling"
	"kumi/prompts"
)

// checkModels makes one small request of the default model, and one of the embedding model if that is set.
func (d *Doctor) checkModels(ctx context.Context) []Finding {
	const answers, vectors = "model", "embedding_model"
	wanted := []string{answers}
	if d.settings.EmbeddingModel != "" {
		wanted = append(wanted, vectors)
	}
	nameOf := func(setting string) string {
		name := map[string]string{answers: d.settings.Model, vectors: d.settings.EmbeddingModel}[setting]
		return cmp.Or(d.settings.Aliases[name], name)
	}
	asks := func(setting string) bool { return d.mayRunKeyCommand(nameOf(setting)) }
	return d.tryEach(ctx, wanted, asks, func(ctx context.Context, setting string) Finding {
		name, option := nameOf(setting), "--allow-cut"
		if setting == vectors {
			option = "--embed"
		}
		if awaitsDownload(ctx, name) {
			return Finding{Subject: name, Status: Warning, Detail: "is not downloaded yet, so it was not asked", Fix: "run kumi llm-local pull " + strings.TrimPrefix(name, "local/")}
		}
		var answer struct {
			Model string `json:"model"`
		}
		started := time.Now()
		err := sibling.Call{Stdin: strings.NewReader(prompts.Notice("test-call"))}.Ask(ctx, &answer, "llm", d.timeoutFlag(), option)
		finding := fine("answered in %.1f s", time.Since(started).Seconds())
		const another = "choose another model with kumi configure"
		if err != nil {
			finding = faultOf(err, "check the provider's address and status, or "+another)
		}
		switch finding.Subject = cmp.Or(answer.Model, name, "default"); {
		case err == nil:
		case strings.HasPrefix(err.Error(), "no model is set"):
			finding.Fix = "run kumi configure"
		case strings.Contains(finding.Fix, "prompt"): // which is not the user's here
			finding.Fix = another
		}
		return finding
	})
}

// mayRunKeyCommand counts every provider for a model that llm has yet to choose.
func (d *Doctor) mayRunKeyCommand(model string) bool {
	candidates := d.settings.ProviderNames()
	if name, _, _ := strings.Cut(model, "/"); slices.Contains(candidates, name) {
		candidates = []string{name}
	}
	return slices.ContainsFunc(candidates, func(name string) bool {
		provider, _ := d.settings.Provider(name)
		return keys.Locate(provider) == keys.Command
	})
}

// awaitsDownload keeps a check from fetching gigabytes.
func awaitsDownload(ctx context.Context, name string) bool {
	type model struct {
		Name  string `json:"name"`
		State string `json:"state"`
	}
	var listed struct {
		Models []model `json:"models"`
	}
	return strings.HasPrefix(name, "local/") && sibling.Call{}.Ask(ctx, &listed, "llm-local", "list") == nil && slices.Contains(listed.Models, model{name, "available"})
}
