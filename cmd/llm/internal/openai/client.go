// Package openai speaks the OpenAI-style chat API, and the Responses API.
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
	"maps"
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
	"kumi/lib/wire"
)

// Client reaches one provider, over connections that it keeps.
type Client struct {
	provider config.Provider
	api      *httpapi.API
	llamaCpp bool

	mu         sync.Mutex
	takesTools map[string]bool
	quirks     map[string]quirks
}

// New returns a client. Socket, if set, is the Unix socket of a llama-server.
func New(provider config.Provider, key, socket string) *Client {
	credential := httpapi.Bearer(key)
	// A token from Entra ID, which is a JWT, is a bearer token at Azure too.
	if provider.Name == "azure" && !strings.HasPrefix(key, "eyJ") {
		credential = map[string]string{"api-key": key}
	}
	api := httpapi.New(provider.BaseURL, credential, provider.Headers)
	if socket != "" {
		api.Base, api.Client = "http://localhost/v1", httpapi.NewClient("", socket)
	}
	return &Client{
		provider: provider, api: api, llamaCpp: socket != "" || provider.Name == "llama.cpp",
		takesTools: map[string]bool{}, quirks: map[string]quirks{},
	}
}

// Generate implements backend.Backend.
func (c *Client) Generate(ctx context.Context, request backend.Request, stream backend.Stream) (backend.Result, error) {
	if len(request.Tools) > 0 && c.llamaCpp && !c.templateTakesTools(ctx, request.Model) {
		return backend.Result{}, backend.ErrNoTools
	}
	c.mu.Lock()
	learnt := c.quirks[request.Model]
	c.mu.Unlock()
	for {
		result, err := c.generate(ctx, request, learnt, stream)
		rejection, rejected := errors.AsType[rejection](err)
		if !rejected {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.quirks[request.Model] = learnt
			return result, err
		}
		before := learnt
		if rejection.Kind == wire.KindOther {
			learnt = learnt.learn(request, rejection.Text)
		}
		if learnt == before {
			return result, rejection.Failure
		}
	}
}

// rejection is the failure of a request that got no answer at all, and so may be sent again.
type rejection struct{ *wire.Failure }

// gatherer reads the response of one API.
type gatherer interface {
	read(ctx context.Context, body io.Reader) error
	result() (backend.Result, error)
}

func (c *Client) generate(ctx context.Context, request backend.Request, learnt quirks, stream backend.Stream) (backend.Result, error) {
	var incoming *http.Response
	err := c.post(ctx, request, learnt, func(outgoing *http.Request) (_ *http.Response, err error) {
		incoming, err = c.api.Client.Do(outgoing) //nolint:bodyclose // closed below, or by Rejected
		if err != nil {
			return nil, httpapi.Unreachable(ctx, err)
		}
		if incoming.StatusCode >= http.StatusMultipleChoices {
			return nil, rejection{httpapi.Rejected(incoming)}
		}
		return incoming, nil
	})
	if err != nil {
		return backend.Result{}, err
	}
	defer incoming.Body.Close()
	var answer gatherer = &reply{provider: c.provider.Name, pending: pending{stream: stream}}
	if c.usesResponses(request) {
		answer = &response{provider: c.provider.Name, model: request.Model, limit: limitOf(request), pending: pending{stream: stream}}
	}
	if err := answer.read(ctx, incoming.Body); err != nil {
		return backend.Result{}, err
	}
	httpapi.Drain(incoming.Body)
	return answer.result()
}

// usesResponses leaves to the chat API, where the provider is known to have
// both, what only that can carry: audio, a stop list and a seed.
func (c *Client) usesResponses(request backend.Request) bool {
	if c.provider.API != config.Responses || !slices.Contains([]string{"openai", "xai", "azure"}, c.provider.Name) {
		return c.provider.API == config.Responses
	}
	isAudio := func(attachment wire.Attachment) bool { return strings.HasPrefix(attachment.MIME, "audio/") }
	return request.Params["stop"] == nil && request.Params["seed"] == nil &&
		!slices.ContainsFunc(request.Messages, func(m backend.Message) bool { return slices.ContainsFunc(m.Attachments, isAudio) })
}

type doer func(*http.Request) (*http.Response, error)

func (do doer) Do(request *http.Request) (*http.Response, error) { return do(request) }

// post builds the HTTP request, and hands it to send.
func (c *Client) post(ctx context.Context, request backend.Request, learnt quirks, send doer) (err error) {
	request.Messages = fitted(c.provider.Name, request)
	var pieces [][]byte
	settings := goopenai.DefaultConfig("")
	settings.BaseURL = c.api.Base
	settings.HTTPClient = doer(func(outgoing *http.Request) (*http.Response, error) {
		outgoing.URL.RawQuery = c.api.Query
		maps.Copy(outgoing.Header, c.api.Header)
		setBody(outgoing, pieces)
		return send(outgoing)
	})
	library := goopenai.NewClientWithConfig(settings)
	if c.usesResponses(request) {
		if pieces, err = responsesBody(request, responsesParams(request, learnt), learnt); err == nil {
			_, err = library.CreateResponseStream(ctx, goopenai.CreateResponseRequest{})
		}
	} else if pieces, err = chatBody(c.provider.Name, request, learnt); err == nil {
		_, err = library.CreateChatCompletionStream(ctx, goopenai.ChatCompletionRequest{})
	}
	return err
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

// Preview returns the request that Generate would send first.
func (c *Client) Preview(ctx context.Context, request backend.Request) (preview *http.Request, err error) {
	err = c.post(ctx, request, quirks{}, func(outgoing *http.Request) (*http.Response, error) {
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
	root := *c.api
	root.Base = strings.TrimSuffix(root.Base, "/v1")
	props, err := root.Ask(ctx, "/props", nil)
	if err != nil {
		return true // the request itself will report the fault
	}
	c.takesTools[model] = props.Get("chat_template_caps.supports_tools").Type != gjson.False
	return c.takesTools[model]
}
