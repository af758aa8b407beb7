// Package route turns a model's name into a provider, its key and a way to reach it.
package route

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/driver"
	"kumi/cmd/llm/internal/openai"
	"kumi/lib/config"
	"kumi/lib/httpapi"
	"kumi/lib/keys"
	"kumi/lib/wire"
)

// ollamaPatience is how long to look for a running Ollama when no model is set.
const ollamaPatience = 3 * time.Second

// Router keeps one route to each provider, so that its connections and its key are made once.
type Router struct {
	Settings *config.Settings

	mu     sync.Mutex
	routes map[string]*Route
}

// Route is the way to one provider.
type Route struct {
	backend.Backend
	Provider config.Provider
	Key      keys.Key
}

// Resolve returns the provider of a model or alias, and its own name for the
// model. With no name, that is the default model.
func (r *Router) Resolve(ctx context.Context, name string) (provider config.Provider, model string, err error) {
	if name = cmp.Or(name, r.Settings.Model); name == "" {
		if name, err = r.findDefault(ctx); err != nil {
			return provider, "", err
		}
	}
	name = cmp.Or(r.Settings.Aliases[name], name)
	providerName, model, _ := strings.Cut(name, "/")
	provider, known := r.Settings.Provider(providerName)
	switch {
	case !known || model == "":
		err = wire.Failf(wire.KindConfig, "unknown model %q; write PROVIDER/MODEL, where PROVIDER is one of: %s",
			name, strings.Join(r.Settings.ProviderNames(), ", "))
	case !provider.HasDriver() && provider.BaseURL == "":
		err = wire.Failf(wire.KindConfig, "%s has no address; run kumi config set providers.%[1]s.base_url URL", provider.Name)
	case !r.mayReach(provider):
		err = wire.Failf(wire.KindConfig, "%s is not on this machine, and offline is set; choose a local model, or unset offline and KUMI_OFFLINE", provider.Name)
	}
	return provider, model, err
}

// mayReach trusts only llm-local to keep offline by itself: any other driver
// with no base_url goes to its vendor's host.
func (r *Router) mayReach(provider config.Provider) bool {
	return !r.Settings.Offline || provider.API == "local" || httpapi.IsLoopback(provider.BaseURL)
}

func (r *Router) findDefault(ctx context.Context) (string, error) {
	for _, builtIn := range config.BuiltIn {
		provider, _ := r.Settings.Provider(builtIn.Name)
		hasKey := strings.TrimSpace(os.Getenv(provider.KeyEnv)) != "" || provider.KeyCommand != ""
		if provider.DefaultModel != "" && hasKey && r.mayReach(provider) {
			return provider.Name + "/" + provider.DefaultModel, nil
		}
	}
	if model := r.ollamaModel(ctx); model != "" {
		return "ollama/" + model, nil
	}
	return "", cmp.Or(context.Cause(ctx), error(wire.Failf(wire.KindConfig,
		"no model is set; export a key such as OPENAI_API_KEY or OPENROUTER_API_KEY, or, with no account, run: llm-local setup && kumi config set model local/default")))
}

func (r *Router) ollamaModel(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, ollamaPatience)
	defer cancel()
	provider, _ := r.Settings.Provider("ollama")
	if !r.mayReach(provider) || !provider.HasDriver() {
		return ""
	}
	route, err := r.Open(ctx, provider)
	if err != nil {
		return ""
	}
	models, err := route.Backend.(*driver.Driver).Models(ctx)
	if err != nil || len(models) == 0 {
		return ""
	}
	return models[0].ID
}

// Open returns the route to provider.
func (r *Router) Open(ctx context.Context, provider config.Provider) (*Route, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if route := r.routes[provider.Name]; route != nil {
		return route, nil
	}
	key, err := keys.Find(ctx, provider)
	if err != nil {
		return nil, err
	}
	route := &Route{Provider: provider, Key: key}
	if !provider.HasDriver() {
		route.Backend = openai.New(provider, key.Value, "")
	} else {
		route.Backend = driver.New(provider, key.Value, r.Settings.Offline)
	}
	if r.routes == nil {
		r.routes = map[string]*Route{}
	}
	r.routes[provider.Name] = route
	return route, nil
}

// Close ends the drivers.
func (r *Router) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, route := range r.routes {
		if closer, ok := route.Backend.(io.Closer); ok {
			_ = closer.Close()
		}
	}
}
