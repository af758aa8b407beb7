// Package keeper is the way to mcp-keeper, which holds connections to MCP servers open between calls.
//
// Each request has a connection of its own. So a large result or a slow reader
// holds up no other request, and a caller that lives long does not keep the
// keeper alive. Nothing here needs the SDK.
package keeper

import (
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"kumi/cmd/mcp-bridge/internal/servers"
	"kumi/lib/daemon"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Client reaches the keeper, and starts it when it is first needed or has gone. The zero value is ready, and safe for concurrent use.
type Client struct {
	open sync.Map
}

// Do makes one request of a server. Its events are of the type progress.
func (c *Client) Do(ctx context.Context, kind string, server servers.Server, request wire.MCP, onEvent func(rpc.Line) error) (result wire.MCPResult, err error) {
	err = c.send(ctx, kind, Request{Define(server), request}, &result, onEvent)
	return result, err
}

// Listen has the events channel and notification, of those servers that are channels, until ctx ends.
func (c *Client) Listen(ctx context.Context, all []servers.Server, onEvent func(rpc.Line) error) error {
	return c.send(ctx, wire.MCPListen, defineAll(all), nil, onEvent)
}

func (c *Client) send(ctx context.Context, kind string, body, result any, onEvent func(rpc.Line) error) error {
	conn, err := dial(ctx)
	if err != nil {
		return err
	}
	c.open.Store(conn, nil)
	defer c.open.Delete(conn)
	return exchange(ctx, conn, kind, body, result, onEvent)
}

func exchange(ctx context.Context, conn net.Conn, kind string, body, result any, onEvent func(rpc.Line) error) error {
	defer conn.Close()
	return rpc.NewClient(Program, conn, conn).Do(ctx, kind, body, result, onEvent)
}

// ask makes a request that every version of the keeper takes, if one is running.
func ask(ctx context.Context, kind string, body, result any) error {
	d, err := locate()
	if err != nil {
		return err
	}
	conn, err := d.DialAny()
	if err != nil {
		return err
	}
	return exchange(ctx, conn, kind, body, result, nil)
}

// Running reports for each server whether it is connected. It starts nothing.
func (c *Client) Running(ctx context.Context, all []servers.Server) []bool {
	ctx, stop := context.WithTimeout(ctx, time.Second)
	defer stop()
	var answer Answer
	if len(all) == 0 || ask(ctx, Status, defineAll(all), &answer) != nil || len(answer.Running) != len(all) {
		return make([]bool, len(all))
	}
	return answer.Running
}

// Close lets go of the keeper, which cancels the requests under way.
func (c *Client) Close() {
	for conn := range c.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

// Stop ends the servers of that name, or with no name the keeper and all its servers. It reports whether there was any.
func Stop(ctx context.Context, name string) (bool, error) {
	if name != "" {
		return StopChosen(ctx, Choice{Server: name})
	}
	d, err := locate()
	if err == nil {
		err = d.Stop(ctx)
	}
	return err == nil, unlessGone(err)
}

// StopChosen ends those servers, and reports whether there was any.
func StopChosen(ctx context.Context, choice Choice) (bool, error) {
	var answer Answer
	err := ask(ctx, StopServer, choice, &answer)
	return answer.Stopped, unlessGone(err)
}

func unlessGone(err error) error {
	if errors.Is(err, daemon.ErrNotRunning) {
		return nil
	}
	return err
}
