// Package chroma keeps vectors, and no text, in a Chroma server.
package chroma

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/httpapi"
	"kumi/lib/index/internal/vector"
	"kumi/lib/wire"
)

// MostRecords is what Chroma Cloud takes in one read or write.
const MostRecords = 300

const patience = 5 * time.Second

// spaceKey is the member of a collection's metadata that says whose vectors it holds.
const spaceKey = "kumi:model"

// Server is one database of a server.
type Server struct {
	settings config.Chroma
	offline  bool
	api      *httpapi.API
}

// New makes no request.
func New(settings config.Chroma, offline bool) *Server {
	return &Server{settings: settings, offline: offline}
}

func (s *Server) key() string { return strings.TrimSpace(os.Getenv(s.settings.KeyEnv)) }

// ask posts body to a path below the database, or with none gets it.
func (s *Server) ask(ctx context.Context, path string, body any) (answer gjson.Result, err error) {
	switch {
	case s.offline && !confine.IsLoopbackURL(s.settings.URL):
		return answer, errors.New("offline is set, and it is not on this machine")
	case s.settings.KeyEnv != "" && s.key() == "":
		return answer, fmt.Errorf("its key is not in %s", s.settings.KeyEnv)
	case s.api == nil:
		s.api = httpapi.New(s.settings.URL, map[string]string{"X-Chroma-Token": s.key()})
		s.api.Base = fmt.Sprintf("%s/api/v2/tenants/%s/databases/%s",
			strings.TrimSuffix(s.api.Base, "/api/v2"), url.PathEscape(s.settings.Tenant), url.PathEscape(s.settings.Database))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer in %.0f seconds", patience.Seconds()))
	defer cancel()
	if answer, err = s.send(ctx, path, body); err != nil {
		err = errors.New(config.Provider{BaseURL: s.settings.URL}.Mask(cmp.Or(context.Cause(ctx), err).Error(), s.key()))
	}
	return answer, err
}

func (s *Server) send(ctx context.Context, path string, body any) (answer gjson.Result, err error) {
	var encoded []byte
	if body != nil {
		if encoded, err = wire.Encode(body); err != nil {
			return answer, err
		}
	}
	response, err := s.api.Do(ctx, path, encoded)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "; check base_url") // which is a provider's setting
		return answer, errors.New(cause)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, wire.MaxEvent))
	switch answer = gjson.ParseBytes(content); {
	case err != nil:
		return answer, err
	case response.StatusCode/100 != 2:
		return answer, errors.New(strings.TrimSpace(fmt.Sprintf("%s %.200s", response.Status, answer.Get("message").Str)))
	case !gjson.ValidBytes(content):
		return answer, errors.New("its answer is not JSON")
	}
	return answer, nil
}

// Collection holds the vectors of one model.
type Collection struct {
	server *Server
	// ID changes if the collection is deleted and made again.
	ID string
}

const suffixBytes = 4

// Collection finds or makes the one for space: that of the settings, or if it holds anything else, one beside it.
func (s *Server) Collection(ctx context.Context, space string) (*Collection, error) {
	hash := sha256.Sum256([]byte(space))
	for _, name := range []string{s.settings.Collection, fmt.Sprintf("%s-%x", s.settings.Collection, hash[:suffixBytes])} {
		answer, err := s.ask(ctx, "/collections", map[string]any{
			"name": name, "get_or_create": true, "metadata": map[string]string{spaceKey: space},
			"configuration": map[string]any{"hnsw": map[string]string{"space": "cosine"}},
		})
		if err != nil {
			return nil, err
		}
		if spaceOf(answer) == space {
			return &Collection{s, answer.Get("id").Str}, nil
		}
	}
	return nil, fmt.Errorf("its collection %s is not for %s", s.settings.Collection, space)
}

func spaceOf(collection gjson.Result) string { return collection.Get("metadata").Map()[spaceKey].Str }

func (s *Server) collections(ctx context.Context) ([]gjson.Result, error) {
	listed, err := s.ask(ctx, "/collections", nil)
	if err == nil && !listed.IsArray() {
		err = errors.New("its answer is not a list of collections")
	}
	return listed.Array(), err
}

// Check reports why the database cannot be used, and changes nothing in it.
func (s *Server) Check(ctx context.Context) error {
	_, err := s.ask(ctx, "", nil) // one that does not exist still has a list of collections
	if err == nil {
		_, err = s.collections(ctx)
	}
	return err
}

// Delete removes records from the collections of every model, since an earlier one's may still hold them.
func (s *Server) Delete(ctx context.Context, ids []string) error {
	listed, err := s.collections(ctx)
	if err != nil {
		return err
	}
	for _, found := range listed {
		suffix, ours := strings.CutPrefix(found.Get("name").Str, s.settings.Collection)
		hash := sha256.Sum256([]byte(spaceOf(found)))
		if !ours || spaceOf(found) == "" || suffix != "" && suffix != fmt.Sprintf("-%x", hash[:suffixBytes]) {
			continue
		}
		for some := range slices.Chunk(ids, MostRecords) {
			if _, err := (&Collection{s, found.Get("id").Str}).ask(ctx, "delete", map[string]any{"ids": some}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Collection) ask(ctx context.Context, action string, body any) (gjson.Result, error) {
	return c.server.ask(ctx, "/collections/"+url.PathEscape(c.ID)+"/"+action, body)
}

// Count returns how many records there are.
func (c *Collection) Count(ctx context.Context) (int64, error) {
	answer, err := c.ask(ctx, "count", nil)
	return answer.Int(), err
}

// Has returns which of at most MostRecords distinct ids are there.
func (c *Collection) Has(ctx context.Context, ids []string) (map[string]bool, error) {
	answer, err := c.ask(ctx, "get", map[string]any{"ids": ids, "include": []string{}})
	present := map[string]bool{}
	for _, id := range answer.Get("ids").Array() {
		present[id.Str] = true
	}
	return present, err
}

// Put stores a vector under each id, with the folder by which a query may choose it.
func (c *Collection) Put(ctx context.Context, ids, folders []string, vectors []vector.Vector) error {
	metadata := make([]map[string]string, len(ids))
	for i, folder := range folders {
		metadata[i] = map[string]string{"folder": folder}
	}
	_, err := c.ask(ctx, "upsert", map[string]any{"ids": ids, "embeddings": vectors, "metadatas": metadata})
	return err
}

// Nearest returns the cosines of the nearest records, by id. Folders, unless nil, keeps to those.
func (c *Collection) Nearest(ctx context.Context, to vector.Vector, most int, folders []string) (map[string]float64, error) {
	request := map[string]any{"query_embeddings": []vector.Vector{to}, "n_results": most, "include": []string{"distances"}}
	if folders != nil {
		request["where"] = map[string]any{"folder": map[string]any{"$in": folders}}
	}
	answer, err := c.ask(ctx, "query", request)
	ids, distances := answer.Get("ids.0").Array(), answer.Get("distances.0").Array()
	nearest := map[string]float64{}
	for i := range min(len(ids), len(distances)) {
		nearest[ids[i].Str] = min(1-distances[i].Num, 1)
	}
	return nearest, err
}
