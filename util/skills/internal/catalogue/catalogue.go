// Package catalogue searches the public catalogue of skills, which lists where they are and holds none itself.
package catalogue

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"kumi/lib/exit"
	"kumi/lib/httpapi"
	"kumi/util/skills/internal/skill"
	"kumi/util/skills/internal/source"
)

// Default is the public catalogue's address.
const Default = "https://skills.sh"

// MaxResults is the most that one search asks for.
const MaxResults = 100

const (
	patience = 30 * time.Second
	maxReply = 4 << 20
)

// Catalogue is a catalogue at an address.
type Catalogue struct {
	Address string
	Offline bool
}

// Result is one skill in the catalogue.
type Result struct {
	Name string `json:"name"`
	// Source is OWNER/REPO@NAME. The catalogue is never believed about any other kind, such as a path.
	Source   string `json:"source"`
	Installs int64  `json:"installs"`
}

// Search returns the best matches for query, and how many more there were that are not on GitHub.
func (c Catalogue) Search(ctx context.Context, query string, limit int) (results []Result, others int, err error) {
	address, err := url.Parse(c.Address)
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, 0, exit.Errorf(exit.Config, "the catalogue's address is not an http or https URL; check --catalogue and KUMI_SKILLS_CATALOGUE")
	}
	address = address.JoinPath("api/search")
	address.RawQuery = url.Values{"q": {query}, "limit": {strconv.Itoa(limit)}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, 0, err
	}
	response, err := httpapi.Public(c.Offline, patience).Do(request)
	if err != nil {
		return nil, 0, httpapi.NotDownloaded(ctx, "the catalogue at "+address.Host, err)
	}
	defer response.Body.Close()
	document, err := httpapi.Document(ctx, io.LimitReader(response.Body, maxReply))
	if err != nil || response.StatusCode != http.StatusOK || !document.Get("skills").IsArray() {
		return nil, 0, cmp.Or(context.Cause(ctx), fmt.Errorf("%s sent no list of skills (HTTP %d); try later, or install from OWNER/REPO", address.Host, response.StatusCode))
	}
	results = []Result{}
	for _, entry := range document.Get("skills").Array() {
		name, repository := skill.Slug(entry.Get("name").Str), entry.Get("source").Str
		if parts := strings.Split(entry.Get("id").Str, "/"); repository == "" && len(parts) > 1 {
			repository = parts[0] + "/" + parts[1]
		}
		if parsed, err := source.Shorthand(repository); err != nil || name == "" || parsed.Path != "." || parsed.Skill != "" {
			others++
		} else if len(results) < limit {
			results = append(results, Result{name, repository + "@" + name, entry.Get("installs").Int()})
		}
	}
	return results, others, nil
}

// Locate returns the one skill of that name. Anyone may publish under any name, so it never picks among several.
func (c Catalogue) Locate(ctx context.Context, name string) (source.Address, error) {
	results, _, err := c.Search(ctx, name, MaxResults)
	if err != nil {
		return source.Address{}, err
	}
	var exact []Result
	var lines strings.Builder
	for _, result := range results {
		if result.Name == skill.Slug(name) {
			exact = append(exact, result)
			fmt.Fprintf(&lines, "\n  %s  (%d installs)", result.Source, result.Installs)
		}
	}
	switch len(exact) {
	case 0:
		return source.Address{}, fmt.Errorf("%.80q is neither a folder nor a name in the catalogue; look for it with skills search", name)
	case 1:
		return source.Shorthand(exact[0].Source)
	}
	return source.Address{}, exit.Errorf(exit.Usage, "the catalogue has %d skills called %s; install one of:%s", len(exact), exact[0].Name, lines.String())
}
