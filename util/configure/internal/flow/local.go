package flow

import (
	"context"
	"fmt"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/meter"
	"kumi/util/configure/internal/call"
	"kumi/util/configure/internal/screen"
)

func (u *setup) chooseLocal() error {
	var data struct {
		Models []struct {
			Name   string `json:"name"`
			Size   int64  `json:"size"`
			Embeds bool   `json:"embeds"`
		} `json:"models"`
	}
	if err := u.do("Listing the local models", call.Of("llm-local list").Into(&data)); err != nil {
		return err
	}
	list := screen.List{Page: screen.Page{
		Title: "Model",
		Text: "Choosing one installs llama.cpp and downloads the model, which can be a few GB. The default suits a laptop. " +
			"You can also type OWNER/REPO from Hugging Face, or the path of a .gguf file.",
	}}
	for _, model := range data.Models {
		item := screen.Item{Label: strings.TrimPrefix(model.Name, local+"/"), Detail: "to download", Good: model.Size > 0}
		if item.Good {
			item.Detail = "downloaded, " + meter.Size(model.Size)
		}
		if !model.Embeds {
			list.Items = append(list.Items, item)
		}
	}
	return u.chooseFrom(list)
}

func (u *setup) download() error {
	if err := u.installRuntime("Installing llama.cpp", call.Of("llm-local setup")); err != nil {
		return err
	}
	doing, pull := "Getting "+u.model, call.Of("llm-local pull", u.model).Quietly()
	pull.Watched = true
	err := u.do(doing, pull)
	if exit.Status(err) == exit.Missing {
		if err = u.installRuntime("Installing Ollama, which converts this model", call.Of("llm-local setup --importer")); err == nil {
			err = u.do(doing, pull)
		}
	}
	return err
}

// installRuntime shows the end of the package manager's log only after a failure, whose cause stands there.
func (u *setup) installRuntime(doing string, c call.Call) error {
	return u.Wait(doing, func(ctx context.Context, progress func(string)) error {
		log, err := c.Run(ctx, progress)
		if err != nil && len(log) > 0 {
			return fmt.Errorf("%w\n%s", err, strings.Join(log[max(0, len(log)-5):], "\n"))
		}
		return err
	})
}
