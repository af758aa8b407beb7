// Package pages holds the front end, as plain files that need no build.
package pages

import (
	"embed"
	"io/fs"
	"net/http"
)

//go:embed site
var site embed.FS

// Handler serves them.
func Handler() http.Handler {
	files, _ := fs.Sub(site, "site") // the name is valid
	return http.FileServerFS(files)
}
