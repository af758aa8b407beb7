// Package catalogue remembers models' limits and prices: what each provider
// lists, and what a public catalogue adds.
//
// An ordinary call only reads what is there. The network is used when the user
// asks for a list, a short name or a cost.
package catalogue

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/fnv"
	"net/url"
	"os"
	"slices"
	"time"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/dirs"
	"kumi/lib/files"
	"kumi/lib/wire"
)

// freshFor is how long a list is used before it is asked for again.
const freshFor = 24 * time.Hour

// Shelf is the path of one list of models, a line each. With no path nothing is kept.
type Shelf string

// Listed returns the shelf for what provider lists. A server on this machine
// has none, as each start may bring another model or context.
func Listed(provider config.Provider) Shelf {
	isLocalServer := slices.ContainsFunc(config.BuiltIn, func(p config.Provider) bool { return p.Name == provider.Name && confine.IsLoopbackURL(p.BaseURL) })
	if isLocalServer || provider.API == "ollama" || provider.API == "local" {
		return ""
	}
	address := fnv.New32a()
	_, _ = address.Write([]byte(provider.BaseURL + provider.Region))
	path, _ := dirs.Cache("catalogue", fmt.Sprintf("%s.%08x.jsonl", url.PathEscape(provider.Name), address.Sum32()))
	return Shelf(path)
}

// Fresh reports whether the list is recent.
func (s Shelf) Fresh() bool {
	info, err := os.Stat(string(s))
	return err == nil && time.Since(info.ModTime()).Abs() < freshFor
}

// All returns the models on the shelf, less any line that is damaged.
func (s Shelf) All() []wire.Model {
	content, _ := os.ReadFile(string(s))
	var models []wire.Model
	for line := range bytes.Lines(content) {
		var model wire.Model
		if wire.Decode(line, &model) == nil {
			models = append(models, model)
		}
	}
	return models
}

// find decodes one line only, since it is part of every call.
func (s Shelf) find(id string) (model wire.Model) {
	if s == "" {
		return model
	}
	content, _ := os.ReadFile(string(s))
	if at := bytes.Index(content, wire.AppendString([]byte(`{"id":`), id)); at >= 0 {
		line, _, _ := bytes.Cut(content[at:], []byte("\n"))
		_ = wire.Decode(line, &model)
	}
	return model
}

// Keep replaces the list.
func (s Shelf) Keep(models []wire.Model) error {
	if s == "" {
		return nil
	}
	var content []byte
	for _, model := range models {
		line, err := wire.Encode(model)
		if err != nil {
			return err
		}
		content = append(append(content, line...), '\n')
	}
	return files.Replace(string(s), content)
}

// Describe returns all that is known of one model, under its full name.
func Describe(settings *config.Settings, provider config.Provider, id string) wire.Model {
	listed := Listed(provider).find(id)
	listed.ID = id
	return complete(settings, provider, listed, Public(provider).find(id))
}

// DescribeAll is Describe for a provider's list.
func DescribeAll(settings *config.Settings, provider config.Provider, listed []wire.Model) []wire.Model {
	public := map[string]wire.Model{}
	for _, model := range Public(provider).All() {
		public[model.ID] = model
	}
	described := make([]wire.Model, len(listed))
	for i, model := range listed {
		described[i] = complete(settings, provider, model, public[model.ID])
	}
	return described
}

// complete believes the user first, then the provider, then the catalogue.
func complete(settings *config.Settings, provider config.Provider, listed, public wire.Model) wire.Model {
	name := provider.Name + "/" + listed.ID
	return wire.Model{
		ID:        name,
		Context:   cmp.Or(provider.Context, listed.Context, public.Context),
		MaxOutput: cmp.Or(listed.MaxOutput, public.MaxOutput),
		Price:     settings.Price(name, cmp.Or(listed.Price, public.Price)),
		Embeds:    listed.Embeds || public.Embeds,
		NoPDF:     listed.NoPDF || public.NoPDF,
	}
}
