package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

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
	return d.tryEach(ctx, wanted, func(ctx context.Context, setting string) Finding {
		name, option := d.settings.Model, "--allow-cut"
		if setting == vectors {
			name, option = d.settings.EmbeddingModel, "--embed"
		}
		name = cmp.Or(d.settings.Aliases[name], name)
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
