// Package serve offers kumi's commands as MCP tools.
//
// It knows no program by name: each says in its --describe what it offers (tool.Offer).
// The caller is a model that may have read hostile text, so every value is checked
// by its declared kind before the real program gets it.
package serve

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kumi/lib/crash"
	"kumi/lib/process"
	"kumi/lib/term"
	"kumi/lib/version"
	"kumi/lib/workspace"
)

const (
	maxRequest = 16 << 20
	// mostRunning is how many programs run at once. Other calls wait.
	mostRunning = 16
)

// Server runs tools for MCP clients.
type Server struct {
	protocol  *mcp.Server
	workspace workspace.Folder
	running   chan struct{}
	// calls is held for reading by each call, so that Close can wait for them all.
	calls sync.RWMutex
	stop  context.CancelFunc
}

// New returns a server whose tools run in dir, or with none in the working directory. Its calls end with ctx.
func New(ctx context.Context, tools []*Tool, dir string) (*Server, error) {
	folder, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	process.KeepDescriptors()
	s := &Server{workspace: folder, running: make(chan struct{}, mostRunning)}
	ctx, s.stop = context.WithCancel(ctx)
	s.protocol = mcp.NewServer(&mcp.Implementation{Name: "kumi", Version: version.Number},
		&mcp.ServerOptions{Instructions: "The workspace is " + folder.Dir, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	for _, t := range tools {
		s.protocol.AddTool(t.Definition(), s.handler(ctx, t))
	}
	return s, nil
}

// Close ends the calls that still run, and waits until their processes are gone.
func (s *Server) Close() {
	s.stop()
	s.calls.Lock()
	defer s.calls.Unlock()
}

// Stdio serves one client, until stdin ends.
func (s *Server) Stdio(ctx context.Context) error {
	if term.Is(os.Stdin) {
		term.Warn("waiting for an MCP client on stdin; --list prints the tools")
	}
	err := s.protocol.Run(ctx, &mcp.StdioTransport{MaxLineLength: maxRequest})
	if err != nil && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("the connection to the client broke: %w; send one JSON-RPC message of at most %d MB on each line", err, maxRequest>>20)
	}
	return err
}

func (s *Server) handler(serving context.Context, t *Tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.calls.RLock()
		defer s.calls.RUnlock()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(serving, cancel)()
		defer context.AfterFunc(connectionOf(request), cancel)()
		result, err := s.call(ctx, t, request)
		if err != nil {
			result = &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: t.Name + ": " + err.Error()}}}
		}
		return result, nil
	}
}

func (s *Server) call(ctx context.Context, t *Tool, request *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
	defer crash.Recover(&err)
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
	case <-ctx.Done():
		return nil, errors.New("the call was cancelled before it ran")
	}
	line, err := t.CommandLine(request.Params.Arguments, t.checkIn(s.workspace))
	if err != nil {
		return nil, err
	}
	ended, err := run(ctx, line, s.workspace.Dir, progressOf(ctx, request))
	if err != nil {
		return nil, err
	}
	return ended.result(t.Command[0], s.workspace.Dir)
}

// progressOf returns what tells the client of a line on the program's stderr, if it asked for progress.
func progressOf(ctx context.Context, request *mcp.CallToolRequest) func(line string) {
	token, count := request.Params.GetProgressToken(), 0.0
	return func(line string) {
		if count++; token != nil {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: line})
		}
	}
}
