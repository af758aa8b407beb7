package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"kumi/cmd/agent/internal/gate"
	"kumi/cmd/agent/internal/models"
	"kumi/cmd/agent/internal/socket"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// handlers serve the socket. Whatever comes on it is the model's own doing, and is trusted no more than a command.
func (s *Session) handlers() map[string]rpc.Handler {
	handlers := map[string]rpc.Handler{}
	serve := func(utility, kind string, handler rpc.Handler) {
		handlers[kind] = func(ctx context.Context, request rpc.Line, emit rpc.Emit) (any, error) {
			if err := s.offers(utility); err != nil {
				return nil, err
			}
			ctx, stop := s.inMode(ctx)
			defer stop()
			return handler(ctx, request, emit)
		}
	}
	for kind, handler := range s.relay().Handlers() {
		serve("llm", kind, handler)
	}
	for _, kind := range wire.MCPRequests() {
		serve("mcp-bridge", kind, s.mcp(kind))
	}
	for _, kind := range wire.MemoryRequests {
		serve("memory", kind, s.memory(kind))
	}
	for kind, handler := range s.wikiHandlers() {
		serve("wiki", kind, handler)
	}
	serve("outside", wire.SocketOutside, rpc.Handle(s.outside))
	serve("plan", wire.SocketPlan, rpc.Handle(s.changePlan))
	serve("apply", wire.SocketEdit, rpc.Handle(s.edited))
	serve("show", wire.SocketShow, rpc.Handle(s.show))
	serve("job", wire.SocketJob, rpc.Handle(s.job))
	serve("search", wire.SearchRun, rpc.Handle(s.search))
	serve("agent", wire.SocketSubagent, rpc.Handle(s.subagent))
	handlers[wire.HostRequest] = rpc.Handle(s.connect)
	handlers[wire.MediaResolve], handlers[wire.MediaRun] = rpc.Handle(s.resolveMedia), rpc.Handle(s.makeMedia)
	return handlers
}

func (s *Session) offers(utility string) error {
	if !slices.Contains(s.scene.Utilities, utility) {
		return fmt.Errorf("%s is turned off in the user's settings; do without it", utility)
	}
	return nil
}

func (s *Session) relay() models.Relay {
	return models.Relay{Models: s.models, Gate: s.gate, Session: func() (gate.Origin, string) { return s.requester(), s.settings().Model }}
}

func (s *Session) outside(ctx context.Context, request wire.Outside, emit rpc.Emit) (_ wire.OutsideEnded, err error) {
	if len(request.Argv) == 0 || !filepath.IsAbs(request.Dir) {
		return wire.OutsideEnded{}, exit.Errorf(exit.Usage, "outside needs a command, and the full path of a folder")
	}
	if request.Dir, err = filepath.EvalSymlinks(request.Dir); err != nil {
		return wire.OutsideEnded{}, errors.New("this folder does not exist outside the sandbox; cd to the workspace first")
	}
	if request.Argv, err = s.gate.Outside(ctx, s.requester(), request); err != nil {
		return wire.OutsideEnded{}, err
	}
	return socket.Outside{Env: s.scene.OwnEnv, Roots: slices.Concat(s.roots, s.openings.Write), Secrets: s.secrets, Links: s.scene.Links}.Run(ctx, request, emit)
}
