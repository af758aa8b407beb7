package server

import (
	"cmp"
	"net/http"

	"kumi/cmd/web/internal/explorer"
	"kumi/cmd/web/internal/settings"
	"kumi/lib/wire"
)

func (s *Server) routeSettings(routes *http.ServeMux) {
	routes.Handle("GET /api/start", api(func(*http.Request, none) (any, error) {
		return struct {
			settings.Choices
			Workspace explorer.Place `json:"workspace"`
		}{settings.BuiltIn(), s.home}, nil
	}))
	routes.Handle("GET /api/defaults", api(func(r *http.Request, _ none) (any, error) {
		workspace := r.FormValue("workspace")
		if workspace == "" {
			return settings.DefaultsIn(r.Context(), s.home.Path, false)
		}
		_, gone := explorer.Find(workspace)
		if err := cmp.Or(s.workspaces.Check(workspace), gone); err != nil {
			return nil, err
		}
		return settings.DefaultsIn(r.Context(), workspace, true)
	}))
	routes.Handle("POST /api/run/{command}", api(func(r *http.Request, request settings.Request) (any, error) {
		outcome, err := settings.Run(r.Context(), s.home.Path, r.PathValue("command"), request)
		if outcome.Changed {
			s.hub.Outdate()
		}
		return outcome, err
	}))
	routes.Handle("POST /api/test", api(func(r *http.Request, request wire.Resolve) (any, error) {
		return settings.Test(r.Context(), s.home.Path, request.Model)
	}))
	routes.Handle("GET /api/instructions", api(func(*http.Request, none) (any, error) {
		text, err := settings.Instructions()
		return wire.Text{Text: text}, err
	}))
	routes.Handle("POST /api/instructions", api(func(_ *http.Request, edit struct {
		Old  string `json:"old"`
		Text string `json:"text"`
	}) (any, error) {
		defer s.hub.Outdate()
		return none{}, settings.SetInstructions(edit.Old, edit.Text)
	}))
}
