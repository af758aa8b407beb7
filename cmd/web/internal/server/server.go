// Package server answers the requests of web's pages. docs/web.md lists what they can do.
package server

import (
	"context"
	"errors"
	"net/http"
	"sync"

	"kumi/cmd/web/internal/explorer"
	"kumi/cmd/web/internal/pages"
	"kumi/cmd/web/internal/room"
	"kumi/cmd/web/internal/transcript"
	"kumi/lib/crash"
	"kumi/lib/exit"
	"kumi/lib/wire"
)

// mostBody has room for the largest attachment in base64, beside some text.
const mostBody = wire.MaxAttachment*4/3 + 1<<20

// Server keeps nothing on disk.
type Server struct {
	ctx        context.Context
	home       explorer.Place
	hub        *room.Hub
	source     transcript.Source
	workspaces explorer.Choices
	// background has the sockets, which http.Server does not wait for.
	background sync.WaitGroup
}

// New returns a server whose turns last as long as ctx. Close must follow its end.
func New(ctx context.Context, home explorer.Place) *Server {
	s := &Server{ctx: ctx, home: home, hub: room.NewHub(ctx, home.Path)}
	s.workspaces.Add(home.Path)
	s.source.Seen = s.workspaces.Add
	s.source.Markdown.Open()
	return s
}

// Close waits until what was under way is stored, and every program has ended.
func (s *Server) Close() error {
	s.hub.Close()
	s.background.Wait()
	return s.source.Markdown.Close()
}

// Handler has no guard of its own.
func (s *Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /", pages.Handler())
	s.routeSessions(routes)
	s.routeFiles(routes)
	s.routeSettings(routes)
	return routes
}

// raw makes a handler of a function that writes its own answer, unless it fails.
func raw(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := func() (err error) {
			defer crash.Recover(&err)
			return serve(w, r)
		}()
		if err == nil {
			return
		}
		failure, status := wire.AsFailure(err), http.StatusUnprocessableEntity
		if failure.Kind == wire.KindBusy {
			status = http.StatusConflict
		}
		_ = reply(w, status, failure) // the page may have gone
	}
}

func reply(w http.ResponseWriter, status int, body any) error {
	encoded, err := wire.Encode(body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encoded)
	return nil
}

// none is the body of a request that has none.
type none struct{}

// api makes a handler of a function from a request's JSON to the answer's.
func api[Body any](serve func(*http.Request, Body) (any, error)) http.HandlerFunc {
	return raw(func(w http.ResponseWriter, r *http.Request) error {
		content, err := wire.ReadAll(r.Body, r.ContentLength, mostBody)
		if errors.Is(err, wire.ErrTooLarge) {
			return exit.Errorf(exit.Usage, "a message may have %d MB with its attachments; send less", wire.MaxAttachment>>20)
		} else if err != nil {
			return err
		}
		var body Body
		if len(content) > 0 && wire.Decode(content, &body) != nil { // whose words could quote a key
			return exit.Errorf(exit.Usage, "the request is not the JSON that %s takes", r.Pattern)
		}
		result, err := serve(r, body)
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, result)
	})
}
