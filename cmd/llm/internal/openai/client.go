// Package openai speaks the OpenAI-style chat API.
//
// go-openai makes the request, and its HTTPDoer hook takes over both bodies.
// Left to itself the library drops a temperature of 0 and unknown fields,
// copies a large prompt three times, and cannot tell a cut stream from a whole one.
package openai

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	goopenai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/backend"
	"kumi/lib/config"
	"kumi/lib/httpapi"
	"kumi/lib/version"
	"kumi/lib/wire"
)

// Client reaches one provider, over connections that it keeps.
type Client struct {
	provider config.Provider
	key      string
	http     *http.Client
	llamaCpp bool

	mu         sync.Mutex
	takesTools map[string]bool
}

// New returns a client. Socket, if set, is the Unix socket of a llama-server.
func New(provider config.Provider, key, socket string) *Client {
	if socket != "" {
		provider.BaseURL = "http://localhost/v1"
	}
	provider.BaseURL = strings.TrimRight(provider.BaseURL, "/")
	return &Client{
		provider: provider, key: key, http: httpapi.NewClient(provider.BaseURL, socket),
		llamaCpp: socket != "" || provider.Name == "llama.cpp", takesTools: map[string]bool{},
	}
}

// Generate implements backend.Backend.
func (c *Client) Generate(ctx context.Context, request backend.Request, stream backend.Stream) (backend.Result, error) {
	if len(request.Tools) > 0 && c.llamaCpp && !c.templateTakesTools(ctx, request.Model) {
		return backend.Result{}, backend.ErrNoTools
	}
	for {
		result, err := c.generate(ctx, request, stream)
		rejection, rejected := errors.AsType[rejection](err)
		if !rejected {
			return result, err
		}
		if request.Params = amended(request.Params, rejection.Text); request.Params == nil {
			return result, rejection.Failure
		}
	}
}

// rejection is the failure of a request that got no answer at all, and so may be sent again.
type rejection struct{ *wire.Failure }

func (c *Client) generate(ctx context.Context, request backend.Request, stream backend.Stream) (backend.Result, error) {
	var response *http.Response
	err := c.post(ctx, request, func(outgoing *http.Request) (_ *http.Response, err error) {
		response, err = c.http.Do(outgoing) //nolint:bodyclose // closed below, or by Rejected
		if err != nil {
			return nil, httpapi.Unreachable(ctx, err)
		}
		if response.StatusCode >= http.StatusMultipleChoices {
			return nil, rejection{httpapi.Rejected(response)}
		}
		return response, nil
	})
	if err != nil {
		return backend.Result{}, err
	}
	defer response.Body.Close()
	reply := &reply{provider: c.provider.Name, stream: stream}
	if err := reply.read(ctx, response.Body); err != nil {
		return backend.Result{}, err
	}
	httpapi.Drain(response.Body)
	return reply.result()
}

type doer func(*http.Request) (*http.Response, error)

func (do doer) Do(request *http.Request) (*http.Response, error) { return do(request) }

// post builds the HTTP request, and hands it to send.
func (c *Client) post(ctx context.Context, request backend.Request, send doer) error {
	pieces, err := encodeBody(c.provider.Name, request)
	if err != nil {
		return err
	}
	settings := goopenai.DefaultConfig(c.key)
	base, query, _ := strings.Cut(c.provider.BaseURL, "?")
	settings.BaseURL = base
	settings.HTTPClient = doer(func(outgoing *http.Request) (*http.Response, error) {
		outgoing.URL.RawQuery = query
		c.addHeaders(outgoing)
		setBody(outgoing, pieces)
		return send(outgoing)
	})
	_, err = goopenai.NewClientWithConfig(settings).CreateChatCompletionStream(ctx, goopenai.ChatCompletionRequest{})
	return err
}

func (c *Client) addHeaders(request *http.Request) {
	request.Header.Set("User-Agent", "kumi/"+version.Number)
	for name, value := range c.provider.Headers {
		request.Header.Set(name, value)
	}
}

func setBody(request *http.Request, pieces [][]byte) {
	request.ContentLength = 0
	for _, piece := range pieces {
		request.ContentLength += int64(len(piece))
	}
	request.GetBody = func() (io.ReadCloser, error) {
		if len(pieces) == 1 {
			return io.NopCloser(bytes.NewReader(pieces[0])), nil // net/http sends this with the headers
		}
		return io.NopCloser(new(net.Buffers(slices.Clone(pieces)))), nil
	}
	request.Body, _ = request.GetBody()
}

var errNotSent = errors.New("not sent")

// Preview returns the request that Generate would send.
func (c *Client) Preview(ctx context.Context, request backend.Request) (preview *http.Request, err error) {
	err = c.post(ctx, request, func(outgoing *http.Request) (*http.Response, error) {
		preview = outgoing
		return nil, errNotSent
	})
	if errors.Is(err, errNotSent) {
		err = nil
	}
	return preview, err
}

// templateTakesTools asks llama-server about the model's chat template: if
// that has no place for tools, the server drops them and says nothing.
func (c *Client) templateTakesTools(ctx context.Context, model string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if takes, known := c.takesTools[model]; known {
		return takes
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.provider.BaseURL, "/v1")+"/props", nil)
	if err != nil {
		return true
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	c.addHeaders(request)
	response, err := c.http.Do(request)
	if err != nil {
		return true // the request itself will report the fault
	}
	defer response.Body.Close()
	props, _ := io.ReadAll(io.LimitReader(response.Body, wire.MaxEvent))
	takes := gjson.GetBytes(props, "chat_template_caps.supports_tools").Type != gjson.False
	if response.StatusCode == http.StatusOK {
		c.takesTools[model] = takes
	}
	return takes
}
