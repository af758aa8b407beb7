package server

import (
	"net/http"
	"path/filepath"

	"kumi/cmd/web/internal/explorer"
	"kumi/lib/exit"
)

func (s *Server) routeFiles(routes *http.ServeMux) {
	inWorkspace := func(route string, serve func(http.ResponseWriter, *http.Request, explorer.Workspace, string) error) {
		routes.Handle("GET /api/files/"+route, raw(func(w http.ResponseWriter, r *http.Request) error {
			workspace, err := s.workspaces.Open(r.FormValue("workspace"))
			if err != nil {
				return err
			}
			defer workspace.Close()
			return serve(w, r, workspace, r.FormValue("path"))
		}))
	}
	inWorkspace("list", func(w http.ResponseWriter, _ *http.Request, workspace explorer.Workspace, path string) error {
		listing, err := workspace.List(path)
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, listing)
	})
	inWorkspace("preview", func(w http.ResponseWriter, r *http.Request, workspace explorer.Workspace, path string) error {
		preview, err := workspace.Preview(r.Context(), path, s.source.Markdown.HTML)
		if err != nil {
			return err
		}
		return reply(w, http.StatusOK, preview)
	})
	inWorkspace("raw", func(w http.ResponseWriter, r *http.Request, workspace explorer.Workspace, path string) error {
		return workspace.Serve(w, r, path, path)
	})
	inWorkspace("page", func(w http.ResponseWriter, _ *http.Request, workspace explorer.Workspace, path string) error {
		return workspace.ServePage(w, path)
	})
	routes.Handle("GET /api/attachment", raw(s.serveAttachment))
	routes.Handle("GET /api/folders", api(listFolders))
	routes.Handle("POST /api/workspaces", api(func(_ *http.Request, chosen explorer.Place) (any, error) {
		place, err := explorer.Find(chosen.Path)
		if err == nil {
			s.workspaces.Add(place.Path)
		}
		return place, err
	}))
}

func (s *Server) serveAttachment(w http.ResponseWriter, r *http.Request) error {
	path, known := s.source.Attachments.Path(r.FormValue("file"))
	if !known {
		return exit.Errorf(exit.Usage, "no conversation that has been opened has that attachment")
	}
	folder, err := explorer.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Serve(w, r, path, r.FormValue("name"))
}

func listFolders(r *http.Request, _ none) (any, error) {
	place, err := explorer.Find(r.FormValue("path"))
	if err != nil {
		return nil, err
	}
	listing, err := place.Folders()
	return struct {
		explorer.Place
		explorer.Listing
	}{place, listing}, err
}
