// Package pages holds the front end, as plain files that need no build.
package pages

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
)

var (
	//go:embed site
	embedded embed.FS
	//go:embed index.html
	index string
)

// Handler serves them. The files' path has a hash of them all, so a browser may keep them, compiled, for good.
func Handler() http.Handler {
	site, _ := fs.Sub(embedded, "site") // the name is valid
	hash := sha256.New()
	_ = fs.WalkDir(site, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(site, name)
		_, err := hash.Write(content)
		return err
	})
	prefix := fmt.Sprintf("/site-%.6x", hash.Sum(nil))
	// Found through their imports, the modules would come in five rounds.
	var preloads []string
	modules, _ := fs.Glob(site, "js/*.js")
	for _, module := range modules {
		preloads = append(preloads, fmt.Sprintf(`<link rel="modulepreload" href="%s/%s">`, prefix, module))
	}
	page := strings.NewReplacer("{{site}}", prefix, "{{modules}}", strings.Join(preloads, "\n")).Replace(index)
	routes, files := http.NewServeMux(), http.StripPrefix(prefix, http.FileServerFS(site))
	for _, route := range []string{"/{$}", "/index.html"} {
		routes.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, page)
		})
	}
	routes.HandleFunc(prefix+"/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		files.ServeHTTP(w, r)
	})
	return routes
}
