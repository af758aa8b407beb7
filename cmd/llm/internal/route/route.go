// Package route turns a model's name into a provider, its key and a way to reach it.
package route

import (
	"context"
	"fmt"
	"io"
	"sync"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/driver"
	"kumi/cmd/llm/internal/openai"
	"kumi/lib/config"
	"kumi/lib/keys"
)

// Router keeps one route to each provider, so that its connections and its key are made once.
type Router struct {
	Settings *config.Settings
	// MayBeCached puts off the refusal of a provider that cannot be reached until it is needed.
	MayBeCached bool

	mu     sync.Mutex
	routes map[string]*Route

	lookups   sync.Mutex
	completed map[wish]string
}

// Route is the way to one provider.
type Route struct {
	backend.Service
	Provider config.Provider
	Key      keys.Key
}

// Open returns the route to provider.
func (r *Router) Open(ctx context.Context, provider config.Provider) (*Route, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if route := r.routes[provider.Name]; route != nil {
		return route, nil
	}
	if err := r.check(provider); err != nil && r.MayBeCached {
		return nil, fmt.Errorf("the answer is not in the cache: %w", err)
	}
	key, err := keys.Find(ctx, provider)
	if err != nil {
		return nil, err
	}
	route := &Route{Provider: provider, Key: key}
	if !provider.HasDriver() {
		route.Service = openai.New(provider, key.Value, "")
	} else {
		route.Service = driver.New(provider, key.Value, r.Settings.Offline)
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
		if closer, ok := route.Service.(io.Closer); ok {
			_ = closer.Close()
		}
	}
}
