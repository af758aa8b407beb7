package server

import (
	"context"
	"net/http"
	"strings"

	"kumi/cmd/web/internal/programs"
	"kumi/cmd/web/internal/room"
	"kumi/lib/wire"
)

// change is the body of each request that acts on a session.
type change struct {
	room.Message
	wire.Approve
	// ID is that of a question, a job, a pending message, or a stored one.
	ID        string `json:"id"`
	Workspace string `json:"workspace"`
	Model     string `json:"model"`
	Mode      string `json:"mode"`
	Pinned    bool   `json:"pinned"`
	// Shown is the mode that the page shows.
	Shown string `json:"shown"`
}

type named struct {
	Name string `json:"name"`
}

func (s *Server) routeSessions(routes *http.ServeMux) {
	routes.Handle("GET /api/sessions", s.socket(s.followList))
	routes.Handle("GET /api/sessions/{name}", s.socket(s.followSession))
	routes.Handle("GET /api/search", api(search))
	routes.Handle("POST /api/sessions", api(s.create))
	ask := func(route string, serve func(context.Context, *room.Room, change) (any, error)) {
		method, action, _ := strings.Cut(route, " ")
		routes.Handle(method+" /api/sessions/{name}/"+action, api(func(r *http.Request, body change) (any, error) {
			session, err := s.hub.Room(r.PathValue("name"))
			if err != nil {
				return nil, err
			}
			session.Assume(body.Shown)
			return serve(r.Context(), session, body)
		}))
	}
	ask("GET changes", func(ctx context.Context, r *room.Room, _ change) (any, error) { return r.Changed(ctx) })
	ask("POST withdraw", func(_ context.Context, r *room.Room, c change) (any, error) { return r.Withdraw(c.ID) })
	ask("POST undo", func(ctx context.Context, r *room.Room, _ change) (any, error) { return r.Undo(ctx, false) })
	ask("POST redo", func(ctx context.Context, r *room.Room, _ change) (any, error) { return r.Undo(ctx, true) })
	ask("POST stop", func(_ context.Context, r *room.Room, _ change) (any, error) { r.Stop(); return none{}, nil })
	ask("POST fork", func(ctx context.Context, r *room.Room, _ change) (any, error) {
		fork, err := r.Fork(ctx)
		if err != nil {
			return nil, err
		}
		return named{fork.Name}, nil
	})
	for action, do := range map[string]func(context.Context, *room.Room, change) error{
		"send":      func(ctx context.Context, r *room.Room, c change) error { return r.Send(ctx, c.Message) },
		"edit":      func(ctx context.Context, r *room.Room, c change) error { return r.Edit(ctx, c.ID, c.Text) },
		"retry":     func(ctx context.Context, r *room.Room, c change) error { return r.Retry(ctx, c.ID) },
		"resume":    func(ctx context.Context, r *room.Room, _ change) error { return r.Resume(ctx) },
		"answer":    func(ctx context.Context, r *room.Room, c change) error { return r.Answer(ctx, c.ID, c.Approve) },
		"choose":    func(ctx context.Context, r *room.Room, c change) error { return r.Choose(ctx, c.Model, c.Mode) },
		"stop-job":  func(ctx context.Context, r *room.Room, c change) error { return r.StopJob(ctx, c.ID) },
		"end-shell": func(_ context.Context, r *room.Room, _ change) error { return r.EndShell() },
		"rename":    func(ctx context.Context, r *room.Room, c change) error { return r.Rename(ctx, c.Text) },
		"pin":       func(ctx context.Context, r *room.Room, c change) error { return r.Pin(ctx, c.Pinned) },
		"delete":    func(ctx context.Context, r *room.Room, _ change) error { return r.Delete(ctx) },
	} {
		ask("POST "+action, func(ctx context.Context, r *room.Room, c change) (any, error) { return none{}, do(ctx, r, c) })
	}
}

// create makes a session of its first message, and leaves none behind if that cannot be sent.
func (s *Server) create(r *http.Request, first change) (any, error) {
	ctx := context.WithoutCancel(r.Context())
	if first.Workspace != "" {
		if err := s.workspaces.Check(first.Workspace); err != nil {
			return nil, err
		}
	}
	session, err := s.hub.Create(ctx, first.Workspace)
	if session == nil {
		return nil, err
	}
	if err == nil {
		err = session.Choose(ctx, first.Model, first.Mode)
	}
	if err == nil {
		err = session.Send(ctx, first.Message)
	}
	if err != nil {
		_ = session.Delete(ctx)
	}
	return named{session.Name}, err
}

func search(r *http.Request, _ none) (any, error) {
	var found struct {
		Conversations wire.JSON `json:"conversations,omitzero"`
	}
	args := append([]string{"search", "--"}, strings.Fields(r.URL.Query().Get("q"))...)
	if err := programs.In("", nil).Ask(r.Context(), &found, "chat", args...); found.Conversations == nil { // with no hit, it fails and has data
		return nil, err
	}
	return found, nil
}
