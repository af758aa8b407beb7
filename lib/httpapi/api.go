package httpapi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/version"
	"kumi/lib/wire"
)

const (
	// drainPatience is how long a response may stay open after its end marker.
	drainPatience = 100 * time.Millisecond
	// maxDocument leaves room for a batch of vectors, or a catalogue of models.
	maxDocument = 256 << 20
)

// API is one provider's JSON API, over connections that it keeps.
type API struct {
	Client *http.Client
	// Base is the address, and Query what followed its question mark.
	Base, Query string
	// Header goes with each request.
	Header http.Header
	// Sign, if set, has the last word on each request.
	Sign func(request *http.Request, body []byte) error
}

// New returns the API at baseURL. Later headers win over earlier ones, and an empty one is left out.
func New(baseURL string, headers ...map[string]string) *API {
	base, query, _ := strings.Cut(baseURL, "?")
	api := &API{
		Client: NewClient(baseURL, ""), Base: strings.TrimRight(base, "/"), Query: query,
		Header: http.Header{"User-Agent": {"kumi/" + version.Number}, "Content-Type": {"application/json"}},
	}
	for _, set := range headers {
		for name, value := range set {
			if value != "" {
				api.Header.Set(name, value)
			}
		}
	}
	return api
}

// Bearer returns the header that carries key, if there is one.
func Bearer(key string) map[string]string {
	if key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + key}
}

// Do posts body to path, which may have a query, or with a nil body gets it.
// The response may have any status.
func (a *API) Do(ctx context.Context, path string, body []byte) (*http.Response, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, a.Base+path, bytes.NewReader(body))
	if err != nil || a.Base == "" {
		return nil, wire.Failf(wire.KindConfig, "the provider's address is not a URL; check base_url and the model's name")
	}
	request.URL.RawQuery = strings.Trim(request.URL.RawQuery+"&"+a.Query, "&")
	request.Header = a.Header.Clone()
	if a.Sign != nil {
		if err := a.Sign(request, body); err != nil {
			return nil, err
		}
	}
	response, err := a.Client.Do(request)
	if err != nil {
		return nil, Unreachable(ctx, err)
	}
	return response, nil
}

// Send is Do for which a status other than 2xx is a failure.
func (a *API) Send(ctx context.Context, path string, body []byte) (*http.Response, error) {
	response, err := a.Do(ctx, path, body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		return nil, Rejected(response)
	}
	return response, err
}

// Ask is Send for a path that answers with one JSON document.
func (a *API) Ask(ctx context.Context, path string, body []byte) (gjson.Result, error) {
	response, err := a.Send(ctx, path, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	return Document(ctx, response.Body)
}

// Document reads a response that is one JSON document.
func Document(ctx context.Context, body io.Reader) (gjson.Result, error) {
	content, err := wire.ReadAll(body, 0, maxDocument)
	if errors.Is(err, wire.ErrTooLarge) {
		return gjson.Result{}, wire.Failf(wire.KindOther, "the reply is larger than the limit of %d MB; ask for less at once", maxDocument>>20)
	} else if err != nil {
		return gjson.Result{}, Broken(ctx, err)
	}
	if !gjson.ValidBytes(content) {
		return gjson.Result{}, wire.Failf(wire.KindConfig, "the reply is not JSON; check base_url")
	}
	return gjson.ParseBytes(content), nil
}

// Drain reads what follows a stream's end marker: only a response that is read
// to its end leaves its connection for the next.
func Drain(body io.ReadCloser) {
	defer time.AfterFunc(drainPatience, func() { _ = body.Close() }).Stop()
	_, _ = io.Copy(io.Discard, body)
}
