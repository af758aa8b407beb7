package doctor

import (
	"context"
	"slices"

	"kumi/cmd/kumi/internal/settings"
	"kumi/lib/config"
	"kumi/lib/sibling"
	"kumi/lib/wire"
)

// checkServers leaves each to the keeper, which ends it once it is idle: another program may be using it.
func (d *Doctor) checkServers(ctx context.Context) []Finding {
	var defined struct {
		Servers []wire.MCPServer `json:"servers"`
	}
	listing, stop := d.limited(ctx)
	defer stop()
	if err := (sibling.Call{}).Ask(listing, &defined, "mcp-bridge", "servers"); err != nil {
		return []Finding{faultOf(err, "mend mcp.json")}
	}
	if len(defined.Servers) == 0 {
		return skipped("no server is defined")
	}
	var names []string
	for _, server := range defined.Servers {
		names = append(names, server.Name)
	}
	return d.tryEach(ctx, names, nil, func(ctx context.Context, name string) Finding {
		server := defined.Servers[slices.Index(names, name)]
		var listed struct {
			Tools []wire.JSON `json:"tools"`
		}
		if err := (sibling.Call{}).Ask(ctx, &listed, "mcp-bridge", "tools", d.timeoutFlag(), "--", name); err != nil {
			return faultOf(err, "try "+server.Target+" by hand, and mend its entry in "+server.Source)
		}
		// It is not started again, since that would cut off whoever is using it.
		if server.Running && server.Transport == "stdio" {
			return fine("answers; tools: %d\nit was running already; to try its start, first run kumi mcp-bridge stop %s", len(listed.Tools), name)
		}
		return fine("answers; tools: %d", len(listed.Tools))
	})
}

func (d *Doctor) checkChroma(ctx context.Context) []Finding {
	stores := slices.DeleteFunc([]string{"memory", "wiki"}, func(store string) bool { return d.settings.Chroma(store).URL == "" })
	if len(stores) == 0 {
		return skipped("no server is set")
	}
	return d.tryEach(ctx, stores, nil, func(ctx context.Context, store string) Finding {
		if err := (sibling.Call{}).Ask(ctx, &printed{}, "memory", "check-chroma", store); err != nil {
			return faultOf(err, "start the server, or mend ["+store+".chroma] with kumi config edit")
		}
		address := settings.Masked(config.Value{Key: config.Key{"url"}, Value: d.settings.Chroma(store).URL})
		if d.settings.EmbeddingModel == "" {
			return Finding{Status: Warning, Detail: "answers, but is not used while no embedding_model is set", Fix: "run kumi config set embedding_model PROVIDER/MODEL"}
		}
		return fine("%s answers", address)
	})
}
