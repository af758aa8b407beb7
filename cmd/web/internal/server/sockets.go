package server

import (
	"context"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"kumi/cmd/web/internal/programs"
	"kumi/cmd/web/internal/room"
	"kumi/lib/crash"
	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// follower sends news until ctx ends. Asked has a value for each message from the page.
type follower func(ctx context.Context, r *http.Request, asked <-chan struct{}, send func(any) error) error

// socket serves a follower over a WebSocket. With server-sent events, a browser's six connections to a host would be gone with three tabs.
func (s *Server) socket(follow follower) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.background.Add(1)
		defer s.background.Done()
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return // it has answered
		}
		defer func() { _ = conn.CloseNow() }()
		ctx, stop := context.WithCancel(s.ctx)
		defer stop()
		asked := make(chan struct{}, 1)
		go func() {
			defer stop()
			for {
				if _, _, err := conn.Read(ctx); err != nil {
					return
				}
				select {
				case asked <- struct{}{}:
				default:
				}
			}
		}()
		send := func(news any) error {
			encoded, err := wire.Encode(news)
			if err != nil {
				return err
			}
			return conn.Write(ctx, websocket.MessageText, encoded)
		}
		err = func() (err error) {
			defer crash.Recover(&err)
			return follow(ctx, r, asked, send)
		}()
		if err != nil && ctx.Err() == nil {
			_ = send(wire.AsFailure(err))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	}
}

func (s *Server) followSession(ctx context.Context, r *http.Request, asked <-chan struct{}, send func(any) error) error {
	session, err := s.hub.Room(r.PathValue("name"))
	if err != nil {
		return err
	}
	return s.source.Follow(ctx, session, asked, send)
}

// followList passes on chat's news of the list, and says which sessions are at work.
func (s *Server) followList(ctx context.Context, _ *http.Request, _ <-chan struct{}, send func(any) error) error {
	var telling sync.WaitGroup
	defer telling.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	telling.Go(func() {
		for {
			changed := s.hub.Changes.Next()
			_ = send(map[string]any{"activity": s.hub.Activity()}) // the reader notices a page that has gone
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	})
	watch := wire.Watch{Show: []string{wire.WorkspaceKey, wire.ParentKey, room.PinnedKey}}
	return programs.Reader.Once(ctx, "watch", watch, nil, func(event rpc.Line) error { return send(wire.JSON(event.JSON)) })
}
