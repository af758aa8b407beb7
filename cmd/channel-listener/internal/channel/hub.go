package channel

import (
	"context"
	"log/slog"
	"sync"

	"kumi/lib/config"
	"kumi/lib/rpc"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// Hub is the way to every channel server. It is safe for concurrent use.
type Hub struct {
	settings *config.Settings
	log      *slog.Logger
	bridge   sibling.Lazy

	mu      sync.Mutex
	servers map[string]wire.MCPChannel
	// updated is closed, and made anew, at each change of servers.
	updated chan struct{}
	// shared has the places in which somebody else has been heard: see noteSender.
	shared map[place]bool
	open   map[requestKey]*request
	posts  [256]post
	posted int
}

// NewHub starts nothing: mcp-bridge runs from its first use, and again if it dies. Close must follow.
func NewHub(settings *config.Settings, logger *slog.Logger) *Hub {
	return &Hub{
		settings: settings, log: logger, updated: make(chan struct{}),
		bridge:  sibling.Lazy{Start: func(context.Context) (*sibling.Coprocess, error) { return sibling.Start("mcp-bridge", nil) }},
		servers: map[string]wire.MCPChannel{}, shared: map[place]bool{}, open: map[requestKey]*request{},
	}
}

// Close ends mcp-bridge.
func (h *Hub) Close() {
	_ = h.bridge.Close() // its requests have reported any failure
}

func (h *Hub) do(ctx context.Context, kind string, request wire.MCP, onEvent func(rpc.Line) error) (wire.JSON, error) {
	var done wire.MCPResult
	err := h.bridge.Do(ctx, kind, request, &done, onEvent)
	return done.Result, err
}

func (h *Hub) server(name string) wire.MCPChannel {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.servers[name]
}
