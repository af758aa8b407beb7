// Package broker takes requests that name a server to that server.
//
// Definitions are read and expanded here, in the caller's directory and
// environment, so the keeper needs neither.
package broker

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"kumi/cmd/mcp-bridge/internal/inbox"
	"kumi/cmd/mcp-bridge/internal/keeper"
	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/config"
	"kumi/lib/exit"
	"kumi/lib/parent"
	"kumi/lib/rpc"
	"kumi/lib/term"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// stopPatience is longer than the keeper waits before it kills a server.
const stopPatience = 3 * time.Second

// Broker is safe for concurrent use.
type Broker interface {
	Do(ctx context.Context, kind string, request wire.MCP, onEvent func(rpc.Line) error) (wire.MCPResult, error)
	Close()
}

// Open returns the way to the servers, which in the agent's shell is through the agent.
func Open() (Broker, error) {
	if term.InAgent() {
		agent, err := parent.Dial()
		return throughAgent{agent}, err
	}
	return OpenDirect()
}

type throughAgent struct{ agent *parent.Agent }

func (t throughAgent) Do(ctx context.Context, kind string, request wire.MCP, onEvent func(rpc.Line) error) (result wire.MCPResult, err error) {
	err = t.agent.Do(ctx, kind, request, &result, onEvent)
	return result, err
}

func (t throughAgent) Close() { _ = t.agent.Close() }

// Direct is the Broker that has the user's own rights.
type Direct struct {
	// Settings is asked at each request, so one that lasts can see a change of trust.
	Settings func() (*config.Settings, error)
	keeper   keeper.Client

	mu      sync.Mutex
	session map[string]wire.JSON
}

// OpenDirect returns one for a single command, which reads the settings once.
func OpenDirect() (*Direct, error) {
	d := &Direct{Settings: sync.OnceValues(config.Load)}
	_, err := d.Settings()
	return d, err
}

func (d *Direct) catalogue(session map[string]wire.JSON) (*servers.Catalogue, error) {
	settings, err := d.Settings()
	if err != nil {
		return nil, err
	}
	return servers.Load(settings, session)
}

// Close cancels the requests under way, and ends the session's own servers.
func (d *Direct) Close() {
	d.keeper.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.session != nil {
		ctx, stop := context.WithTimeout(context.Background(), stopPatience)
		defer stop()
		_, _ = keeper.StopChosen(ctx, keeper.Choice{Owner: os.Getpid()}) // else they end once idle
	}
}

// Define gives it a session's own servers, unless one of them is wrong.
func (d *Direct) Define(entries map[string]wire.JSON) error {
	catalogue, err := d.catalogue(entries)
	if err != nil {
		return err
	}
	for _, server := range catalogue.All() {
		if server.Source == "" && server.Err != nil {
			return server.Err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.session = entries
	return nil
}

// Do reads the definitions anew, so that a long session never goes back to one that has been changed.
func (d *Direct) Do(ctx context.Context, kind string, request wire.MCP, onEvent func(rpc.Line) error) (none wire.MCPResult, _ error) {
	if kind == wire.MCPAck {
		return none, inbox.Remove(request.Name)
	}
	d.mu.Lock()
	session := d.session
	d.mu.Unlock()
	catalogue, err := d.catalogue(session)
	if err != nil {
		return none, err
	}
	switch {
	case kind == wire.MCPIntroduce:
		return d.list(ctx, catalogue.All(), request.Timeout)
	case kind == wire.MCPServers:
		return d.list(ctx, catalogue.All(), 0)
	case kind == wire.MCPListen && request.Server == "":
		return none, d.keeper.Listen(ctx, catalogue.All(), onEvent)
	}
	server, err := catalogue.Find(request.Server)
	if err != nil {
		return none, err
	}
	if kind == wire.MCPListen {
		return none, d.keeper.Listen(ctx, []servers.Server{server}, onEvent)
	}
	if (kind == wire.MCPCall || kind == wire.MCPDescribe) && !server.Offers(request.Name) {
		return none, exit.Errorf(exit.Config, "the entry for %s turns the tool %.60q off; see mcp-bridge tools %[1]s for those that are on", server.Name, request.Name)
	}
	result, err := d.keeper.Do(ctx, kind, server, request, onEvent)
	if err == nil && kind == wire.MCPTools && (server.Only != nil || server.Except != nil) {
		result.Result = offered(server, result.Result)
	}
	return result, err
}

// offered returns a list of tools without those that the server's entry turns off.
func offered(server servers.Server, tools wire.JSON) wire.JSON {
	var kept []string
	for _, tool := range gjson.ParseBytes(tools).Array() {
		if server.Offers(tool.Get("name").Str) {
			kept = append(kept, tool.Raw)
		}
	}
	return wire.JSON("[" + strings.Join(kept, ",") + "]")
}

// list first gives the servers that have never been seen some seconds to greet. The keeper goes on with those that take longer.
func (d *Direct) list(ctx context.Context, all []servers.Server, patience float64) (wire.MCPResult, error) {
	waiting, stop := context.WithTimeout(ctx, tool.Seconds(patience))
	defer stop()
	var greetings sync.WaitGroup
	listed := make([]wire.MCPServer, len(all))
	for i, server := range all {
		if listed[i] = server.Shown; server.Err != nil {
			listed[i].Error = server.Err.Error()
			continue
		}
		var seen bool
		if listed[i].Greeting, seen = keeper.Remembered(server); !seen && patience > 0 {
			greetings.Go(func() {
				_, err := d.keeper.Do(waiting, wire.MCPIntroduce, server, wire.MCP{}, nil)
				listed[i].Greeting, _ = keeper.Remembered(server)
				if err != nil && waiting.Err() == nil {
					listed[i].Error = err.Error()
				}
			})
		}
	}
	greetings.Wait()
	for i, running := range d.keeper.Running(ctx, all) {
		listed[i].Running = running
	}
	encoded, err := wire.Encode(listed)
	return wire.MCPResult{Result: encoded}, err
}
