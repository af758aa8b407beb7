// Package media is what eyes, hands and mouth share: reaching a service with
// the user's key, also from the agent's shell.
package media

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kumi/lib/config"
	"kumi/lib/confine"
	"kumi/lib/httpapi"
	"kumi/lib/keys"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// longestAnswer leaves room for the largest attachment in hex.
const longestAnswer = 2*wire.MaxAttachment + 1<<20

// longestWait is the most that is waited before another try.
const longestWait = time.Minute

// Service is one provider's API, with its key. It is safe for concurrent use.
type Service struct {
	config.MediaModel
	Settings *config.Settings
	key      keys.Key
	api      *httpapi.API
}

func open(ctx context.Context, settings *config.Settings, model config.MediaModel) (s *Service, err error) {
	if s = (&Service{MediaModel: model, Settings: settings}); model.Dialect == config.Local {
		return s, nil
	}
	address, err := url.Parse(model.BaseURL)
	if err != nil || address.Host == "" {
		return nil, wire.Failf(wire.KindConfig, "%s has no address for media; set %s.base_url", model.Name, model.Table())
	}
	if settings.Offline && !confine.IsLoopback(address.Hostname()) {
		return nil, wire.Failf(wire.KindConfig, "offline is set, and %s is not on this machine; unset offline and KUMI_OFFLINE", model.Name)
	}
	if s.key, err = keys.Find(ctx, model.Provider); err != nil {
		return nil, err
	}
	header := httpapi.Bearer(s.key.Value)
	if name := map[string]string{config.Google: "x-goog-api-key", config.ElevenLabs: "xi-api-key"}[model.Dialect]; name != "" {
		header = map[string]string{name: s.key.Value}
	}
	s.api = httpapi.New(model.BaseURL, header, model.Headers)
	return s, nil
}

// Request is a POST if it has a body, and else a GET.
type Request struct {
	// Path follows the service's address. Whatever is put into it must be escaped.
	Path  string
	Query url.Values
	// JSON is encoded as the body. Without it, Body is sent as Type.
	JSON any
	Body []byte
	Type string
	// Lengthy work is paid for and silent until it is done, so only its caller's timeout ends it.
	Lengthy bool
}

// Reply is a whole response of status 2xx. With an error it has only the Status, if one came.
type Reply struct {
	Status int
	Data   []byte
	Header http.Header
}

// Send tries a GET again after a failure that may pass. A POST may cost money, so it goes again only if the service has turned it away for its rate.
func (s *Service) Send(ctx context.Context, request Request) (reply Reply, err error) {
	if request.JSON != nil {
		request.Type = "application/json"
		if request.Body, err = wire.Encode(request.JSON); err != nil {
			return reply, err
		}
	}
	for try := 0; ; try++ {
		if reply, err = s.sendOnce(ctx, request); err == nil || ctx.Err() != nil {
			return reply, cmp.Or(context.Cause(ctx), err)
		}
		failure, wait := wire.AsFailure(err), time.Second<<try
		if failure.RetryAfter != nil && *failure.RetryAfter > 0 {
			wait = tool.Seconds(*failure.RetryAfter)
		}
		if failure.RetryAfter == nil || request.Body != nil && reply.Status != http.StatusTooManyRequests || try >= s.Settings.Retries || wait > longestWait {
			return reply, s.worded(failure)
		}
		if err := Pause(ctx, wait); err != nil {
			return reply, err
		}
	}
}

// Watch ends a request when the service has sent nothing for idle_timeout.
func (s *Service) Watch(ctx context.Context) (context.Context, httpapi.Watchdog) {
	patience := tool.Seconds(s.Settings.IdleTimeout)
	return httpapi.Watch(ctx, patience, wire.Failf(wire.KindNetwork, "timed out: nothing came for %v; try again, or raise the setting idle_timeout", patience))
}

func (s *Service) sendOnce(ctx context.Context, request Request) (Reply, error) {
	arrived := io.Discard
	if !request.Lengthy {
		var stall httpapi.Watchdog
		ctx, stall = s.Watch(ctx)
		defer stall.Stop()
		arrived = stall
	}
	method := http.MethodGet
	if request.Body != nil {
		method = http.MethodPost
	}
	address, header, client := s.Endpoint(request.Path, request.Query)
	sent, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(request.Body))
	if err != nil {
		return Reply{}, err
	}
	if sent.Header = header; request.Type != "" {
		sent.Header.Set("Content-Type", request.Type)
	}
	if request.Body != nil {
		sent.GetBody = nil // with it, net/http sends a request again after some failures of a connection
	}
	response, err := client.Do(sent)
	if err != nil {
		return Reply{}, httpapi.Unreachable(ctx, err)
	}
	defer response.Body.Close()
	failed := Reply{Status: response.StatusCode}
	if response.StatusCode/100 != 2 {
		return failed, httpapi.Rejected(response)
	}
	data, err := wire.ReadAll(io.TeeReader(response.Body, arrived), response.ContentLength, longestAnswer)
	if errors.Is(err, wire.ErrTooLarge) {
		return failed, fmt.Errorf("the answer is over %d MB; ask for less at once", longestAnswer>>20)
	} else if err != nil {
		return failed, httpapi.Broken(ctx, err)
	}
	if s.Dialect == config.MiniMax {
		if failure := miniMaxFailure(data); failure != nil {
			if failure.Kind == wire.KindRate {
				failed.Status = http.StatusTooManyRequests
			}
			return failed, failure
		}
	}
	return Reply{response.StatusCode, data, response.Header}, nil
}

// miniMaxFailure finds the error that MiniMax reports with a status of 200.
func miniMaxFailure(answer []byte) *wire.Failure {
	status := gjson.GetBytes(answer, "base_resp")
	code := status.Get("status_code").Int()
	text := fmt.Sprintf("error %d: %s", code, status.Get("status_msg"))
	switch code {
	case 0:
		return nil
	case 1004, 2049:
		return wire.Failf(wire.KindAuth, "%s (a key works in one region, which MINIMAX_API_HOST chooses)", text)
	case 1008:
		return wire.Failf(wire.KindRate, "%s; check the account's credit", text)
	case 1026, 1027:
		return wire.Failf(wire.KindRefused, "%s; reword the prompt", text)
	case 1002, 1039:
		return wire.Failf(wire.KindRate, "%s; try again later", text).Transient()
	case 1000, 1001, 1024, 1033:
		return wire.Failf(wire.KindOther, "%s; try again later", text).Transient()
	}
	return wire.Failf(wire.KindOther, "%s; check the model and its options", text)
}

// Endpoint returns what a connection of another kind, such as a WebSocket, needs to reach a path with the key.
func (s *Service) Endpoint(path string, query url.Values) (address string, header http.Header, client *http.Client) {
	address = s.api.Base + path + "?" + strings.Trim(s.api.Query+"&"+query.Encode(), "&")
	return strings.TrimSuffix(address, "?"), s.api.Header.Clone(), s.api.Client
}

// Ask is Send for a path that answers in JSON.
func (s *Service) Ask(ctx context.Context, request Request) (gjson.Result, error) {
	reply, err := s.Send(ctx, request)
	if err == nil && !gjson.ValidBytes(reply.Data) {
		err = s.Failf(wire.KindOther, "the answer is not JSON; check %s.base_url", s.Table())
	}
	return gjson.ParseBytes(reply.Data), err
}

// Failf words a failure that the service has reported, with its name and without its key.
func (s *Service) Failf(kind wire.Kind, format string, args ...any) error {
	return s.worded(wire.Failf(kind, format, args...))
}

func (s *Service) worded(failure *wire.Failure) error {
	text := s.Name + ": " + s.Mask(failure.Text, s.key.Value)
	if failure.Kind == wire.KindAuth {
		text += fmt.Sprintf("; the key is from %s; %s", s.key.Source, keys.Advice(s.Provider))
	}
	return wire.Failf(failure.Kind, "%s", text)
}

// Pause waits, unless ctx ends.
func Pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
